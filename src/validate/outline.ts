import { Diagnostics, type Dict, EMPTY_DICT, UNKNOWN } from '../document/index.ts';
import { findType, normaliseFields, type ResourceType } from '../resources/index.ts';
import {
  type Blueprint,
  type BoundResource,
  type ResourceValues,
  type StackInputs,
  surveyBlueprint,
} from '../template/index.ts';
import { NOT_KNOWN } from '../tree/index.ts';
import { type Group, sampleOf } from './nesting.ts';
import { typeOf } from './types.ts';

/** One stack of a tree, as far as it is known with no cloud. A group has one member in place of its many. */
export interface Outline {
  readonly blueprint: Blueprint;
  /** The values that its owner gives it. */
  readonly given: Dict;
  /** Set if it stands for a group's members. */
  readonly group?: Group | undefined;
  /** By the name of the resource that owns each. */
  readonly nested: ReadonlyMap<string, Outline>;
}

const unknown = (): typeof NOT_KNOWN => NOT_KNOWN;
const NO_RESOURCES: ResourceValues = { reference: unknown, attribute: unknown, allAttributes: unknown };
const NO_OWNER = {
  identity: { name: UNKNOWN, id: UNKNOWN, projectId: UNKNOWN },
  facade: { metadata: NOT_KNOWN, deletionPolicy: UNKNOWN, updatePolicy: UNKNOWN },
};

/** It reports no mistake and keeps to no limit, so give it only inputs that `checkInputs` has passed. */
export function outlineOf(inputs: StackInputs): Outline {
  const blueprint = surveyBlueprint(inputs, new Diagnostics(), (name) => findType(name) !== undefined);
  return outline(blueprint as Blueprint, EMPTY_DICT);
}

/** Every built-in type that the tree uses. */
export function typesIn({ blueprint, nested }: Outline): Set<ResourceType> {
  const own = [...blueprint.resources.values()].flatMap((resource) => typeOf(resource) ?? []);
  return new Set([...own, ...[...nested.values()].flatMap((inner) => [...typesIn(inner)])]);
}

function outline(blueprint: Blueprint, given: Dict): Outline {
  const nested = new Map<string, Outline>();
  for (const resource of blueprint.resources.values()) {
    const inner = new Diagnostics().attempt(() => outlineNested(blueprint, resource));
    if (inner) nested.set(resource.name, inner);
  }
  return { blueprint, given, nested };
}

function outlineNested(parent: Blueprint, owner: BoundResource): Outline | undefined {
  const type = typeOf(owner);
  if (type?.kind !== 'nested') return undefined;
  const { values } = owner.properties(NO_RESOURCES, new Diagnostics());
  const isTemplate = owner.type.kind === 'template';
  const normalised = isTemplate ? values : normaliseFields(type.properties, values).values;
  const sample = sampleOf(owner, type, { values: normalised, secrecy: false });
  if (!sample || sample.group?.isEmpty) return undefined;
  const { template, parameters = { values: EMPTY_DICT, secrecy: false } } = sample;
  const blueprint = parent.nested(owner.name, { ...NO_OWNER, template, parameters });
  return { ...outline(blueprint, parameters.values), group: sample.group };
}
