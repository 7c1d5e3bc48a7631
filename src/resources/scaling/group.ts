import {
  containsUnknown,
  type Dict,
  fail,
  fromPlain,
  type PlainObject,
  toPlain,
} from '../../document/index.ts';
import {
  type Member,
  secrecyAt,
  secrecyFromPaths,
  secrecyOfParts,
  secretPathsOf,
} from '../../template/index.ts';
import { applyEdits, editsNote } from '../heat/member-edits.ts';
import { digestsOf } from '../heat/members.ts';
import { MAX_COUNT } from '../heat/resource-group/index.ts';
import type { Nest, NestingRequest } from '../kit/index.ts';
import { type Capacity, within } from './capacity.ts';
import {
  EMPTY_GROUP,
  type GroupMember,
  type GroupState,
  inOrderOfNaming,
  planMembers,
  type RollingUpdate,
} from './group-state.ts';

/** What the three kinds of group have in common, once their properties are read. */
export interface GroupShape {
  readonly capacity: Capacity;
  readonly definition: Omit<Member, 'name'>;
  readonly rolling: RollingUpdate | undefined;
  /** A member that no rolling update reaches keeps the properties that it was launched with. */
  readonly remembersLaunches?: boolean;
}

type GroupRequest = NestingRequest<unknown, GroupState>;

export function nestGroup(request: GroupRequest, shape: GroupShape): Nest<GroupState> | undefined {
  const { purpose, address, existing, unhealthy, fromHeat, data: before = EMPTY_GROUP } = request;
  const { capacity, definition } = shape;
  if (Object.values(capacity).some(Number.isNaN) || containsUnknown(request.updatePolicy)) return undefined;
  const { digest, ofAnyFile } = digestsOf(definition.type, definition.properties);
  if (fromHeat) return adoptGroup(address, fromHeat.members, shape, ofAnyFile);
  const survivors = before.members
    .filter(({ name }) => existing.has(name) && !unhealthy.has(name))
    .map((member) => (member.digest === ofAnyFile ? { ...member, digest } : member));
  if (purpose === 'view') return viewGroup(request, shape, { ...before, members: survivors });

  const size = within(capacity, before.order?.size ?? capacity.desired ?? survivors.length);
  if (size > MAX_COUNT) fail('too-many-resources', `A group has at most ${MAX_COUNT} members.`);
  const rolling = purpose === 'update' ? shape.rolling : undefined;
  const { members, named, batches } = planMembers(address, before.named, survivors, {
    size,
    digest,
    rolling,
  });

  const isChanged = JSON.stringify(members) !== JSON.stringify(before.members);
  const state: GroupState = {
    ...before,
    members,
    named,
    launches: shape.remembersLaunches ? launchesOf(members, before, digest, shape) : undefined,
    order: undefined,
    cooling: isChanged ? (before.order?.cooldown ?? capacity.cooldown) : before.cooling,
  };
  const outdated = members.filter((member) => member.digest !== digest).length;
  const defined = members.map((member) => defineMember(member, state, shape, digest));
  const edited = applyEdits(defined, before.edits);
  return {
    template: { kind: 'members', members: edited.members },
    data: { ...state, edits: edited.edits },
    batches,
    change: request.data && sizeNote(before.members.length, survivors.length, size),
    note:
      outdated > 0
        ? `with no rolling update, ${outdated} of its members stay as they were launched`
        : editsNote(edited.edits),
  };
}

/**
 * Opens the group for reading. Attributes count only the members in `state`; the others are included
 * because their guests may ask for metadata.
 */
function viewGroup({ existing }: GroupRequest, shape: GroupShape, state: GroupState): Nest<GroupState> {
  const defined = [...existing.keys()].map((name) => ({ ...shape.definition, name }));
  const { members, edits } = applyEdits(defined, state.edits);
  return { template: { kind: 'members', members }, data: { ...state, edits } };
}

function defineMember(
  { name, digest }: GroupMember,
  state: GroupState,
  shape: GroupShape,
  newest: string,
): Member {
  const launch = digest === newest ? undefined : state.launches?.[digest];
  if (!launch) return { ...shape.definition, name };
  const { properties, secret } = launch;
  const secrecy = secrecyOfParts([
    ['properties', typeof secret === 'boolean' ? secret : secrecyFromPaths(secret)],
    ['metadata', secrecyAt(shape.definition.secrecy, 'metadata')],
  ]);
  return { ...shape.definition, name, properties: fromPlain(properties) as Dict, secrecy };
}

function launchesOf(
  members: readonly GroupMember[],
  before: GroupState,
  digest: string,
  { definition }: GroupShape,
): GroupState['launches'] {
  const secret = secretPathsOf(secrecyAt(definition.secrecy, 'properties'));
  const known = {
    ...before.launches,
    [digest]: { properties: toPlain(definition.properties) as PlainObject, secret },
  };
  const used = new Set(members.map((member) => member.digest));
  return Object.fromEntries(Object.entries(known).filter(([key]) => used.has(key)));
}

function sizeNote(total: number, healthy: number, size: number): string | undefined {
  if (healthy < total)
    return `${total - healthy} of its ${total} members are unhealthy, and its size becomes ${size}`;
  return size === total ? undefined : `its size goes from ${total} to ${size}`;
}

/** The names that a group's attributes list: its healthy members, oldest first. */
export function membersOf(state: GroupState | undefined): string[] {
  return state?.members.map(({ name }) => name) ?? [];
}

/**
 * Adopts a group from Heat, which does not say what each member was launched with, so all count as up to
 * date.
 */
function adoptGroup(
  address: string,
  given: readonly string[],
  shape: GroupShape,
  digest: string,
): Nest<GroupState> {
  const { names, named } = inOrderOfNaming(address, given);
  const members = names.map((name) => ({ name, digest }));
  const launches = shape.remembersLaunches ? launchesOf(members, EMPTY_GROUP, digest, shape) : undefined;
  return {
    template: { kind: 'members', members: names.map((name) => ({ ...shape.definition, name })) },
    data: { members, named, launches },
  };
}
