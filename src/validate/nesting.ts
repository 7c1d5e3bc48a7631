import { EMPTY_DICT, Failure, fail, isDict, isList, isUnknown, UNKNOWN } from '../document/index.ts';
import { type Nest, type NestedType, normaliseFields, type ResourceType } from '../resources/index.ts';
import {
  type Blueprint,
  type BoundResource,
  type EvaluatedMap,
  isTemplateName,
  type NestedBinding,
  secrecyAt,
} from '../template/index.ts';
import { knownProps, substituteProblems } from '../tree/index.ts';
import { type Adjustment, asWarning, type Findings } from './findings.ts';
import { warnIfCollection } from './lints.ts';
import { hasLostProperties } from './properties.ts';

/** The stack that stands for what a resource nests. */
export interface Sample extends Pick<Nest<unknown>, 'template' | 'parameters'> {
  /** Set if it holds one member in place of a group's many. */
  readonly group?: Group;
}

export interface Group {
  /** Heat does not look at the definition of a group with no members. */
  readonly isEmpty: boolean;
  /** How many members there are, if they are sure to be numbered from 0 with no gap. */
  readonly size: number | undefined;
}

/** `undefined` if the resource nests nothing, or if what it nests hangs on an unknown or a mistake. */
export function sampleOf(
  resource: BoundResource,
  type: ResourceType,
  properties: EvaluatedMap,
): Sample | undefined {
  const { values } = properties;
  if (resource.type.kind === 'template') {
    return { template: { kind: 'file', file: resource.type.file }, parameters: properties };
  }
  if (type.type === 'OS::Heat::AutoScalingGroup') return scalingGroupSample(resource, properties);
  if (type.kind !== 'nested' || type.reads || normaliseFields(type.properties, values).problems.length > 0)
    return undefined;
  return type.type === 'OS::Heat::ResourceGroup' ? groupSample(type, properties) : nestOf(type, properties);
}

function nestOf(type: NestedType, { values, secrecy }: EvaluatedMap): Nest<unknown> | undefined {
  const props = knownProps(type, values);
  const unbuilt = {
    data: undefined,
    existing: new Map(),
    unhealthy: new Set<string>(),
    address: '',
    stackId: UNKNOWN,
  };
  return props && type.nest({ ...unbuilt, props, values, secrecy, updatePolicy: null, purpose: 'update' });
}

function groupSample(type: NestedType, { values, secrecy }: EvaluatedMap): Sample | undefined {
  const count = values.get('count');
  const removals = values.get('removal_policies');
  const definition = values.get('resource_def');
  if (!isDict(definition)) return undefined;
  const known = [...definition].filter(([key, value]) => key !== 'metadata' || !isUnknown(value));
  const alone = new Map(values)
    .set('count', 1n)
    .set('removal_policies', [])
    .set('removal_policies_mode', 'append')
    .set('resource_def', new Map(known));
  const nest = nestOf(type, { values: alone, secrecy });
  const hasNoGaps = typeof count === 'bigint' && isList(removals) && removals.length === 0;
  return nest && { ...nest, group: { isEmpty: count === 0n, size: hasNoGaps ? Number(count) : undefined } };
}

function scalingGroupSample(group: BoundResource, { values, secrecy }: EvaluatedMap): Sample | undefined {
  const definition = values.get('resource');
  if (!isDict(definition)) return undefined;
  const type = definition.get('type');
  const properties = definition.get('properties') ?? EMPTY_DICT;
  const size = values.get('desired_capacity') ?? values.get('min_size');
  if (type === undefined && size !== 0n) {
    fail('missing-property', 'The property "resource.type" is required.', {
      span: group.spanOf(['resource']),
    });
  }
  if (typeof type !== 'string' || !isDict(properties)) return undefined;
  return {
    template: {
      kind: 'members',
      members: [{ name: '0', type, properties, secrecy: secrecyAt(secrecy, 'resource') }],
    },
    group: { isEmpty: size === 0n, size: undefined },
  };
}

/** Where OS::Heat::Stack and AWS::CloudFormation::Stack hold their parameters. */
const PARAMETER_HOLDERS = ['parameters', 'Parameters'];

/** The blueprint of the stack that `owner` nests, or `undefined` with the reason in `found`. */
export function surveyNested(
  parent: Blueprint,
  owner: BoundResource,
  binding: NestedBinding,
  found: Findings,
): Blueprint | undefined {
  try {
    const blueprint = found.adjusting(excusing(owner, found), () => parent.nested(owner.name, binding));
    for (const problem of substituteProblems(owner, blueprint)) found.add(problem);
    const within =
      owner.type.kind === 'template' ? [] : PARAMETER_HOLDERS.filter((key) => owner.nodeAt([key]));
    for (const [name, { type }] of blueprint.declarations) {
      const value = binding.parameters.values.get(name) ?? null;
      if (type === 'string') warnIfCollection(owner, [...within, name], value, found);
    }
    return blueprint;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    for (const each of error.diagnostics) found.add({ ...each, span: each.span ?? owner.span });
    return undefined;
  }
}

/**
 * A template that the registry puts in a type's place gets its extra parameters from `parameter_defaults`,
 * often in a file of passwords that is not at hand. Validating needs no values.
 */
function excusing(owner: BoundResource, found: Findings): Adjustment {
  const isMapped = owner.type.kind === 'template' && !isTemplateName(owner.declaredType);
  return (finding) => {
    if (finding.code !== 'missing-property') return finding;
    if (hasLostProperties(owner, found)) return undefined;
    const hint = 'Give it here, or under parameter_defaults in an environment.';
    return isMapped ? asWarning({ ...finding, hint }) : finding;
  };
}
