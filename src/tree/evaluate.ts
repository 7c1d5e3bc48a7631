import {
  Diagnostics,
  type Dict,
  EMPTY_DICT,
  fail,
  fromPlain,
  identical,
  isTruthy,
  isUnknown,
} from '../document/index.ts';
import { findType, normalise, pathText, successorOf, suggestType } from '../resources/index.ts';
import { TEMPLATE_TYPE } from '../state/index.ts';
import { type BoundResource, type EvaluatedMap, mergeSecrecy, type Secrecy } from '../template/index.ts';
import type { Desired } from './desired.ts';
import { type DeployableType, knownProps, typeNamed } from './instance.ts';
import { checkPolicies } from './policies.ts';
import { findProperties } from './properties.ts';
import type { PropertyReader } from './property-reader.ts';
import type { Scope } from './scope.ts';
import { carrySecrecy, declaredSecrecy } from './secret-properties.ts';

const NO_PROPERTIES: EvaluatedMap = { values: EMPTY_DICT, secrecy: false };

export function typeNameOf({ type }: BoundResource): string {
  return type.kind === 'template' ? TEMPLATE_TYPE : (findType(type.name)?.sameAs ?? type.name);
}

/**
 * Evaluates and checks a resource's properties. It leaves names as written, for `Names.resolve` to turn into
 * ids.
 * @param applied Properties to take in place of the template's.
 */
export async function evaluateResource(
  scope: Scope,
  resource: BoundResource,
  reader?: PropertyReader,
  applied?: EvaluatedMap,
): Promise<Desired> {
  const typeName = typeNameOf(resource);
  const type = deployableType(resource);
  const discardsProperties = type.kind === 'object' && type.open?.properties;
  const diagnostics = new Diagnostics();
  if (!discardsProperties) {
    checkPolicies(resource, type, await scope.evaluate(() => resource.updatePolicy(scope)), diagnostics);
    diagnostics.throwIfErrors();
  }
  const externalId = await scope.evaluate(() => resource.externalId(scope));
  if (externalId !== null) {
    if (type.kind === 'nested') {
      fail('not-deployable', 'A nested stack cannot have an external_id.', { span: resource.span });
    }
    return {
      resource,
      type,
      typeName,
      properties: EMPTY_DICT,
      secrecy: false,
      names: {},
      externalId,
      warnings: [],
    };
  }

  const given = discardsProperties
    ? NO_PROPERTIES
    : (applied ?? (await scope.context.evaluator.evaluate(() => resource.properties(scope), reader)));
  const { values: properties, problems, warnings } = normalise(type, given.values);
  const secrecy = markSecrets(scope, type, given, properties);

  for (const { code, path, message, hint } of problems) {
    diagnostics.error(code, message, { span: resource.spanOf(path), hint });
  }
  diagnostics.throwIfErrors();
  for (const { code, path, message, hint } of warnings) {
    diagnostics.warn(code, message, { span: resource.spanOf(path), hint });
  }
  refuseUndeployable(resource, type, properties);
  return {
    resource,
    type,
    typeName,
    properties,
    secrecy,
    names: {},
    readings: reader?.readings,
    externalId,
    warnings: diagnostics.all,
  };
}

function deployableType(resource: BoundResource): DeployableType {
  const { type, span } = resource;
  if (type.kind === 'template') return typeNamed(TEMPLATE_TYPE);
  const found = findType(type.name);
  if (!found) {
    fail('unknown-type', `There is no resource type "${type.name}".`, { span, hint: suggestType(type.name) });
  }
  if (found.kind === 'described') {
    const successor = successorOf(type.name);
    fail('not-deployable', `Hearth cannot deploy ${type.name}.`, {
      span,
      hint: successor ?? found.doc,
      remedy: successor ? undefined : { action: 'list-types' },
    });
  }
  return found;
}

/** Finds the secrets among the normalised properties, and makes them known to the rest of the command. */
function markSecrets(scope: Scope, type: DeployableType, given: EvaluatedMap, properties: Dict): Secrecy {
  const { secrets } = scope.context;
  const carried = mergeSecrecy(
    carrySecrecy(type.properties, given.values, given.secrecy, properties),
    scope.hasSecretText && secrets.findIn(properties),
  );
  const declared = declaredSecrecy(type.properties, properties);
  secrets.addGivenInClear({ value: properties, secret: carried }, declared);
  const secrecy = mergeSecrecy(carried, declared);
  secrets.addMarked(properties, secrecy);
  return secrecy;
}

function refuseUndeployable(resource: BoundResource, type: DeployableType, properties: Dict): void {
  const refusals = findProperties(type.properties, properties, ({ undeployable }) => undeployable)
    .filter(({ property, value }) =>
      property.default === undefined
        ? isTruthy(value)
        : !isUnknown(value) && !identical(value, fromPlain(property.default)),
    )
    .map(({ property, path }) => ({ path, reason: property.undeployable }));
  const props = type.kind === 'object' && type.undeployable ? knownProps(type, properties) : undefined;
  const typeRefusal = props && type.kind === 'object' ? type.undeployable?.(props) : undefined;
  if (typeRefusal) refusals.push({ path: [typeRefusal.key], reason: typeRefusal.reason });

  const diagnostics = new Diagnostics();
  for (const { path, reason } of refusals) {
    const message = `Hearth cannot deploy this "${pathText(path)}" of ${type.type} yet.`;
    diagnostics.error('not-deployable', message, { span: resource.spanOf(path), hint: reason });
  }
  diagnostics.throwIfErrors();
}
