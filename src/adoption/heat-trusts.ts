import { groupBy } from '../graph/index.ts';
import { type Reference, type Service, unlessMissing } from '../openstack/index.ts';
import type { Session } from '../operations/index.ts';
import type { Trust } from '../state/index.ts';
import type { HeatStack } from './heat-reader.ts';

interface KeystoneTrust {
  readonly id: string;
  readonly project_id: string;
  readonly trustor_user_id: string;
}

/**
 * Finds a trust of Heat's for each stack that is to be adopted, by the stack's id. Heat makes one for each stack
 * and does not say which is whose. Any that the same user made in the same project gives the same access.
 * @param trustee The user that Heat's trusts are made out to.
 * @param inHeat All of Heat's stacks.
 */
export async function findTrusts(
  { cloud, store }: Session,
  trustee: Reference,
  adopting: readonly HeatStack[],
  inHeat: readonly HeatStack[],
): Promise<Map<string, Trust>> {
  const { keystone } = cloud;
  const users =
    'id' in trustee
      ? [trustee]
      : await keystone.list<{ id: string }>(['users'], 'users', { query: { name: trustee.name } });
  const all: KeystoneTrust[] = [];
  for (const { id: trustee_user_id } of users)
    all.push(
      ...(await keystone.list<KeystoneTrust>(['OS-TRUST', 'trusts'], 'trusts', {
        query: { trustee_user_id },
      })),
    );

  const trustsIn = new Map(
    groupBy(all, ({ project_id }) => project_id).map((some) => [some[0].project_id, some]),
  );
  const stacksOf = new Map(groupBy(inHeat, ownerKey).map((some) => [ownerKey(some[0]), some]));
  const earlier = await store.stateReader.stacks({});
  const taken = new Set(earlier.flatMap(({ trust }) => (trust && !trust.isBorrowed ? trust.id : [])));
  const inHearth = new Set([...earlier.map(({ record }) => record.id), ...adopting.map(({ id }) => id)]);

  const found = new Map<string, Trust>();
  for (const stacks of groupBy(adopting, ownerKey)) {
    const [{ project = '', stack_owner }] = stacks;
    const owners = await madeBy(keystone, stack_owner, trustsIn.get(project) ?? []);
    const siblings = stacksOf.get(ownerKey(stacks[0])) ?? [];
    // A trust too many may be that of another region's Heat, and a stack that stays behind needs its own.
    const isBorrowed = owners.length > siblings.length || siblings.some(({ id }) => !inHearth.has(id));
    const free = owners.filter(({ id }) => !taken.has(id));
    for (const [index, { id }] of stacks.entries()) {
      const trust = free[index];
      if (trust) found.set(id, { id: trust.id, userId: trust.trustor_user_id, isBorrowed });
    }
  }
  return found;
}

function ownerKey({ project, stack_owner }: HeatStack): string {
  return `${project} ${stack_owner}`;
}

/** The trusts of the user with this name. Another user's might give the stack rights that its owner lacks. */
async function madeBy(
  keystone: Service,
  name: string | null,
  trusts: readonly KeystoneTrust[],
): Promise<KeystoneTrust[]> {
  const matching: KeystoneTrust[][] = [];
  for (const own of groupBy(trusts, ({ trustor_user_id }) => trustor_user_id)) {
    const found = await unlessMissing(
      keystone.get<{ user: { name: string } }>(['users', own[0].trustor_user_id]),
    );
    if (name === null || found?.user.name === name) matching.push(own);
  }
  return matching.length === 1 ? matching.flat() : [];
}
