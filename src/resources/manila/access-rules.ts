import { fail } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import { type Context, type Deviation, deviations } from '../kit/index.ts';
import { shares } from './api.ts';

export interface AccessRule {
  readonly access_to: string;
  readonly access_type: string;
  readonly access_level?: string | undefined;
}

interface LiveRule extends AccessRule {
  readonly id: string;
  readonly state: string;
}

const DEFAULT_LEVEL = 'rw';

/** A share that lists no rules leaves them to others, as one whose clients get their own keys does. */
export async function ruleDrift(
  cloud: Cloud,
  share: string,
  wanted: readonly AccessRule[],
): Promise<Deviation[]> {
  if (wanted.length === 0) return [];
  const present = (await rulesOf(cloud, share)).filter(({ state }) => state !== 'error');
  return deviations({ access_rules: wanted.map(inFull) }, { access_rules: present.map(inFull) });
}

/** @param removable The rules that may be taken away. Any other is someone else's. */
export async function setRules(
  context: Context,
  share: string,
  wanted: readonly AccessRule[],
  removable: readonly AccessRule[],
): Promise<void> {
  const { cloud } = context;
  // A client has at most one rule, so one with another level must be gone before the new one is added.
  for (const rule of await settledRules(context, share)) {
    const isRight = rule.state !== 'error' && wanted.some((other) => isSame(rule, other));
    if (!isRight && [...wanted, ...removable].some((other) => isSameClient(rule, other)))
      await act(cloud, share, { deny_access: { access_id: rule.id } });
  }

  const present: AccessRule[] = await settledRules(context, share);
  for (const rule of wanted) {
    if (present.some((other) => isSame(rule, other))) continue;
    await act(cloud, share, { allow_access: inFull(rule) });
    present.push(rule);
  }

  const failed = (await settledRules(context, share)).find(
    (rule) => rule.state === 'error' && [...wanted, ...removable].some((other) => isSameClient(rule, other)),
  );
  if (failed) {
    fail(
      'resource-in-error',
      `The back end of the share ${share} refused the rule for ${failed.access_to}.`,
      {
        hint: `Check that it takes rules of the type "${failed.access_type}".`,
      },
    );
  }
}

function settledRules(context: Context, share: string): Promise<LiveRule[]> {
  return context.waitFor(`the access rules of the share ${share} to be applied`, async () => {
    const rules = await rulesOf(context.cloud, share);
    return rules.every(({ state }) => state === 'active' || state === 'error') && rules;
  });
}

async function rulesOf(cloud: Cloud, share: string): Promise<LiveRule[]> {
  return cloud.share.list(['share-access-rules'], 'access_list', { query: { share_id: share } });
}

function act(cloud: Cloud, share: string, action: object): Promise<unknown> {
  return cloud.share.post([...shares.route, share, 'action'], action);
}

function inFull({ access_to, access_type, access_level }: AccessRule): AccessRule {
  return { access_to, access_type, access_level: access_level ?? DEFAULT_LEVEL };
}

function isSameClient(one: AccessRule, other: AccessRule): boolean {
  return one.access_type === other.access_type && one.access_to === other.access_to;
}

function isSame(one: AccessRule, other: AccessRule): boolean {
  return isSameClient(one, other) && inFull(one).access_level === inFull(other).access_level;
}
