import type { Diagnostics, Dict } from '../document/index.ts';
import { type Contexts, Timer, tokenPrefix } from '../engine/index.ts';
import type { Cloud } from '../openstack/index.ts';
import {
  claimsOf,
  destroyedBy,
  instanceOf,
  knownProps,
  objectTypeOf,
  type Plan,
  type Step,
} from '../plan/index.ts';
import {
  allTypes,
  freeQuota,
  type ObjectType,
  type ResourceType,
  type Sighting,
} from '../resources/index.ts';

/** How many objects a message lists. */
const EXAMPLES = 5;

/** Old objects go only after the new ones stand, so what a plan deletes makes no room for what it creates. */
export async function checkQuota(cloud: Cloud, plan: Plan, diagnostics: Diagnostics): Promise<void> {
  const needs = new Map<string, number>();
  for (const [key, amount] of (await Promise.all(plan.steps.map((step) => growth(cloud, step)))).flat()) {
    if (amount > 0) needs.set(key, (needs.get(key) ?? 0) + amount);
  }
  if (needs.size === 0) return;
  for (const [key, free] of Object.entries(await freeQuota(cloud, [...needs.keys()]))) {
    const needed = needs.get(key) ?? 0;
    if (needed <= free) continue;
    diagnostics.error(
      'quota-exceeded',
      `The plan needs ${needed} more of ${key}, and the project's quota leaves ${Math.max(free, 0)}.`,
      {
        hint: 'Free some, or ask for a higher quota. --ignore-quota tries anyway.',
      },
    );
  }
}

async function growth(
  cloud: Cloud,
  { action, certain, record, assessment }: Step,
): Promise<[string, number][]> {
  if (!assessment || !certain || action === 'keep') return [];
  const { type, properties, externalId } = assessment.desired;
  if (type.kind !== 'object' || externalId !== null) return [];
  const needs = async (values: Dict): Promise<Readonly<Record<string, number>>> => {
    const props = knownProps(type, values);
    return (props && (await type.needs?.(props, cloud))) ?? {};
  };
  // If the old flavor has vanished, what the object takes now is not known, and so neither is the growth.
  const before = action === 'update' && record ? await needs(record.properties).catch(() => undefined) : {};
  if (!before) return [];
  return Object.entries(await needs(properties)).map(([key, amount]) => [key, amount - (before[key] ?? 0)]);
}

/** For a stack with no state: whether another machine has already built it. */
export async function checkNotBuiltElsewhere(
  cloud: Cloud,
  stackName: string,
  plan: Plan,
  diagnostics: Diagnostics,
): Promise<void> {
  const types = new Set(plan.steps.flatMap(({ assessment }) => assessment?.desired.type ?? []));
  const found = await marked(cloud, stackName, [...types]);
  if (found.length === 0) return;
  diagnostics.error(
    'built-elsewhere',
    `The state here has no stack "${stackName}", but the cloud holds objects of one: ${listed(found)}.`,
    {
      hint: 'Point HEARTH_HOME at the state that built them. To build a second copy beside them, add --ignore-existing.',
    },
  );
}

/** Names the objects outside the stack that would make its deletion fail halfway. */
export async function checkBlockers(contexts: Contexts, plan: Plan, diagnostics: Diagnostics): Promise<void> {
  const { cloud, clock } = contexts.runtime;
  const doomed = plan.steps.flatMap((step) => destroyedBy(step) ?? []);
  const own = new Set(
    doomed.flatMap((record) => [record.physicalId, ...claimsOf(record).map(({ key }) => key)]),
  );
  const searches = doomed.map(async (record) => {
    const type = objectTypeOf(record);
    const sightings =
      (await type?.blockers?.(contexts.for(record, new Timer(clock)), instanceOf(type, record))) ?? [];
    return { record, outsiders: sightings.filter(({ id, partOf }) => !own.has(id) && !own.has(partOf)) };
  });
  const blocked = (await Promise.all(searches)).filter(({ outsiders }) => outsiders.length > 0);
  if (blocked.length === 0) return;

  // A port that was made for a server and is not attached to it has no record, only the stack's token.
  const helpers = await marked(
    cloud,
    contexts.stackName,
    allTypes().filter(({ type }) => type === 'OS::Neutron::Port'),
  );
  for (const { record, outsiders } of blocked) {
    const strangers = outsiders.filter(({ id }) => !helpers.some((helper) => helper.id === id));
    if (strangers.length === 0) continue;
    diagnostics.error(
      'blocked',
      `"${record.address}" cannot be deleted while it is used from outside the stack: ${listed(strangers)}.`,
      {
        hint: 'Remove those first. --ignore-blockers deletes all that can be deleted.',
      },
    );
  }
}

async function marked(cloud: Cloud, stackName: string, types: readonly ResourceType[]): Promise<Sighting[]> {
  const objectTypes = types.filter((type): type is ObjectType => type.kind === 'object');
  return (
    await Promise.all(objectTypes.map((type) => type.marked?.(cloud, tokenPrefix(stackName)) ?? []))
  ).flat();
}

function listed(sightings: readonly Sighting[]): string {
  const labels = sightings.slice(0, EXAMPLES).map(({ label }) => label);
  return labels.join(', ') + (sightings.length > EXAMPLES ? ` and ${sightings.length - EXAMPLES} more` : '');
}
