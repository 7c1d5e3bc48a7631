import { createHash } from 'node:crypto';
import type { PlainObject } from '../../document/index.ts';
import type { SecretPath } from '../../template/index.ts';
import type { WithMemberEdits } from '../heat/member-edits.ts';
import { inBatches } from '../heat/resource-group/batches.ts';
import type { Nest } from '../kit/index.ts';

/** The data that a scaling group stores from one run to the next. */
export interface GroupState extends WithMemberEdits {
  /** The members, oldest first. */
  readonly members: readonly GroupMember[];
  /** How many names have been given out. None is given twice. */
  readonly named: number;
  /** The earlier definitions that members still have, by digest. */
  readonly launches?: Readonly<Record<string, Launch>> | undefined;
  /** The size that a policy has asked for, kept until the group reaches it. */
  readonly order?: { readonly size: number; readonly cooldown: number } | undefined;
  readonly lastSignal?: number | undefined;
  /** The seconds of cooldown that begin once the members are complete. */
  readonly cooling?: number | undefined;
  readonly cooldownEnd?: number | undefined;
}

export interface GroupMember {
  readonly name: string;
  /** The digest of the definition that the member was made from. */
  readonly digest: string;
}

export interface Launch {
  readonly properties: PlainObject;
  /** Where in the properties the secrets are, or whether all are secret. */
  readonly secret: readonly SecretPath[] | boolean;
}

export interface RollingUpdate {
  readonly minInService: number;
  readonly batchSize: number;
  readonly pauseSeconds: number;
}

export interface GroupTarget {
  readonly size: number;
  readonly digest: string;
  /** Without a rolling update, members keep the definitions that they have. */
  readonly rolling: RollingUpdate | undefined;
}

const NAME_LETTERS = 'abcdefghijklmnopqrstuvwxyz234567';

/** How many names in a row may be of members that are gone, before the search for more ends. */
const MOST_NAMES_SKIPPED = 10_000;

export const EMPTY_GROUP: GroupState = { members: [], named: 0 };

/**
 * Chooses the group's members for `target`. The oldest members leave first, and stay in service until the
 * run cleans up, so a rolling update that needs spare members makes them early and keeps them.
 * @param survivors The members that may stay, oldest first.
 */
export function planMembers(
  address: string,
  named: number,
  survivors: readonly GroupMember[],
  { size, digest, rolling }: GroupTarget,
): Pick<GroupState, 'members' | 'named'> & Pick<Nest<never>, 'batches'> {
  const staying = survivors.slice(Math.max(0, survivors.length - size));
  const outdated = staying.filter((member) => member.digest !== digest);
  const spares = rolling ? sparesNeeded(rolling, size, survivors.length, outdated.length) : 0;
  const displaced = new Set(outdated.slice(0, spares));
  const kept = staying.filter((member) => !displaced.has(member));
  const added = Array.from({ length: size - kept.length }, (_, index) => memberName(address, named + index));

  const members = [
    ...kept.map((member) => (rolling ? { ...member, digest } : member)),
    ...added.map((name) => ({ name, digest })),
  ];
  const keptNames = kept.map(({ name }) => name);
  const batches = rolling && {
    members: [...inBatches(added, added.length), ...inBatches(keptNames, rolling.batchSize)],
    pauseSeconds: rolling.pauseSeconds,
  };
  return { members, named: named + added.length, batches };
}

/**
 * Puts members that Hearth has named in the order of their age, and counts the names given out so far. Members with
 * other names, such as Heat's, come first.
 */
export function inOrderOfNaming(
  address: string,
  given: readonly string[],
): { names: string[]; named: number } {
  const others = new Set(given);
  const own: string[] = [];
  let named = 0;
  for (let serial = 0; others.size > 0 && serial < named + MOST_NAMES_SKIPPED; serial++) {
    const name = memberName(address, serial);
    if (!others.delete(name)) continue;
    own.push(name);
    named = serial + 1;
  }
  return { names: [...others, ...own], named };
}

function sparesNeeded(
  { minInService, batchSize }: RollingUpdate,
  size: number,
  before: number,
  outdated: number,
): number {
  const wanted = Math.min(minInService, size) + Math.min(batchSize, outdated);
  return Math.max(0, wanted - Math.max(size, before));
}

/**
 * A member's name. It looks as random as Heat's, but the plan, the run and a run after a crash all compute
 * the same one.
 */
function memberName(address: string, serial: number): string {
  const bytes = createHash('sha256').update(`${address} ${serial}`).digest().subarray(0, 12);
  return [...bytes].map((byte) => NAME_LETTERS[byte % NAME_LETTERS.length]).join('');
}
