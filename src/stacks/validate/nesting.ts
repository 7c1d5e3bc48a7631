import { type Dict, EMPTY_DICT, isDict, isList, isUnknown } from '../../document/index.ts';
import { knownProps } from '../../plan/index.ts';
import type { Nest, NestedType, ResourceType } from '../../resources/index.ts';
import type { BoundResource } from '../../template/index.ts';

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

/** `undefined` if the resource nests nothing, or if what it nests hangs on an unknown. */
export function sampleOf(resource: BoundResource, type: ResourceType, values: Dict): Sample | undefined {
  if (resource.type.kind === 'template') {
    return { template: { kind: 'file', file: resource.type.file }, parameters: values };
  }
  if (type.type === 'OS::Heat::AutoScalingGroup') return scalingGroupSample(values);
  if (type.kind !== 'nested') return undefined;
  return type.type === 'OS::Heat::ResourceGroup' ? groupSample(type, values) : nestOf(type, values);
}

function nestOf(type: NestedType, values: Dict): Nest<unknown> | undefined {
  const props = knownProps(type, values);
  return props && type.nest({ props, values, updatePolicy: null, data: undefined, existing: new Map() });
}

function groupSample(type: NestedType, values: Dict): Sample | undefined {
  const count = values.get('count');
  const removals = values.get('removal_policies');
  const definition = values.get('resource_def');
  if (!isDict(definition)) return undefined;
  const nest = nestOf(
    type,
    new Map([
      ...values,
      ['count', 1n],
      ['removal_policies', []],
      ['removal_policies_mode', 'append'],
      [
        'resource_def',
        new Map([...definition].filter(([key, value]) => key !== 'metadata' || !isUnknown(value))),
      ],
    ]),
  );
  const hasNoGaps = typeof count === 'bigint' && isList(removals) && removals.length === 0;
  return nest && { ...nest, group: { isEmpty: count === 0n, size: hasNoGaps ? Number(count) : undefined } };
}

function scalingGroupSample(values: Dict): Sample | undefined {
  const definition = values.get('resource');
  if (!isDict(definition)) return undefined;
  const type = definition.get('type');
  const properties = definition.get('properties') ?? EMPTY_DICT;
  if (typeof type !== 'string' || !isDict(properties)) return undefined;
  const size = values.get('desired_capacity') ?? values.get('min_size');
  return {
    template: { kind: 'members', members: [{ name: '0', type, properties }] },
    group: { isEmpty: size === 0n, size: undefined },
  };
}
