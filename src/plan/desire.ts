import {
  type Diagnostic,
  Diagnostics,
  type Dict,
  EMPTY_DICT,
  fail,
  fromPlain,
  identical,
  isTruthy,
  isUnknown,
  type Value,
} from '../document/index.ts';
import {
  findType,
  normalise,
  pathText,
  propertyAt,
  successorOf,
  suggestType,
  TEMPLATE_TYPE,
} from '../resources/index.ts';
import type { BoundResource, EvaluatedMap } from '../template/index.ts';
import { type DeployableType, knownProps, typeNamed } from './instance.ts';
import { checkPolicies } from './policies.ts';
import { findProperties } from './properties.ts';
import type { Scope } from './scope.ts';

/** What a resource should be. */
export interface Desired {
  readonly resource: BoundResource;
  readonly type: DeployableType;
  readonly typeName: string;
  readonly properties: Dict;
  readonly secretKeys: ReadonlySet<string>;
  /** The id that each name in the properties came to. */
  readonly names: Readonly<Record<string, string>>;
  /** Null unless it stands for an object that the stack does not own. */
  readonly externalId: Value;
  readonly warnings: readonly Diagnostic[];
}

const NO_PROPERTIES: EvaluatedMap = { values: EMPTY_DICT, secretKeys: new Set() };

export function typeNameOf({ type }: BoundResource): string {
  return type.kind === 'template' ? TEMPLATE_TYPE : (findType(type.name)?.sameAs ?? type.name);
}

/** Evaluates and checks a resource's properties. Names are still as written. */
export async function desire(scope: Scope, resource: BoundResource): Promise<Desired> {
  const typeName = typeNameOf(resource);
  const type = deployableType(resource);
  const ignored = type.kind === 'object' && type.open?.properties;
  const diagnostics = new Diagnostics();
  if (!ignored) {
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
      secretKeys: new Set(),
      names: {},
      externalId,
      warnings: [],
    };
  }

  const given = ignored ? NO_PROPERTIES : await scope.evaluate(() => resource.properties(scope));
  const { values: properties, problems, warnings } = normalise(type, given.values);
  const secretKeys = secretKeysOf(type, given, properties);
  scope.surroundings.secrets.addFrom({ values: properties, secretKeys });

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
    secretKeys,
    names: {},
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
    fail('not-deployable', `Hearth cannot deploy ${type.name}.`, {
      span,
      hint: successorOf(type.name) ?? `${found.doc} "hearth types" shows which types can be deployed.`,
    });
  }
  return found;
}

function secretKeysOf(type: DeployableType, given: EvaluatedMap, properties: Dict): Set<string> {
  const derived = [...given.secretKeys].map((key) => propertyAt(type.properties, key)?.renamedTo ?? key);
  const declared = findProperties(type.properties, properties, ({ secret }) => secret);
  return new Set([...derived, ...declared.map(({ path }) => String(path[0]))]);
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
  const whole = props && type.kind === 'object' ? type.undeployable?.(props) : undefined;
  if (whole) refusals.push({ path: [whole.key], reason: whole.reason });

  const diagnostics = new Diagnostics();
  for (const { path, reason } of refusals) {
    const message = `Hearth cannot deploy this "${pathText(path)}" of ${type.type} yet.`;
    diagnostics.error('not-deployable', message, { span: resource.spanOf(path), hint: reason });
  }
  diagnostics.throwIfErrors();
}
