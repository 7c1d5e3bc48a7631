import { describe, expect, test } from 'vitest';
import { detectDrift } from '../../src/operations/index.ts';
import type { Change } from '../../src/plan/index.ts';
import { allTypes, findType, isAdminOnly } from '../../src/resources/index.ts';
import { createWorld, errorCodesOf, type World } from '../support/world.ts';
import { cloudState } from './cloud-state.ts';
import { generateStack } from './generator.ts';
import { withGuest } from './guest.ts';
import { failingLast } from './run-schedule.ts';
import { seeds } from './seeds.ts';

type Stack = ReturnType<typeof generateStack>;

const up = (world: World, { template, options }: Stack, more = {}) =>
  world.up('s', template, { ...options, ...more });
const stateOf = (world: World, { template }: Stack) => cloudState(world, 's', template);

async function idsOf(world: World) {
  return new Map((await world.resources('s')).map(({ resource, id }) => [resource, id]));
}

/** A stack changes with its members, and the plan says when it cannot list a stack's members. */
function isShown(address: string, changes: readonly Change[]) {
  return changes.some(({ resource, reason }) => {
    const hidesMembers = reason?.includes('members are known only during the run');
    return `${resource}/`.startsWith(`${address}/`) || (hidesMembers && address.startsWith(`${resource}/`));
  });
}

function alwaysReplacedIn({ template }: Stack) {
  const marked = Object.entries(template.resources).filter(
    ([, { type }]) => findType(type)?.planning?.alwaysReplaced,
  );
  return Object.fromEntries(marked.map(([name]) => [name, 'replace']));
}

async function worldWith(seed: number, stack: Stack) {
  const world = withGuest(await createWorld({ sandbox: { seed } }));
  await up(world, stack);
  return world;
}

/** Only the lab has these, or a project with the one network that they need. */
const NOT_SIMULATED =
  /^AWS::ElasticLoad|^OS::(Aodh|Barbican|Designate|Glance|Magnum|Manila)::|::(IKEPolicy|IPsec\w+|VPNService|AddressScope|SubnetPool|RBACPolicy|Metering\w+|\w+PortForward)$/;

test('the generated stacks hold every deployable type that the sandbox serves', () => {
  const drawn = Array.from({ length: 200 }, (_, seed) =>
    Object.values(generateStack(seed, 0).template.resources),
  );
  const deployable = allTypes().filter(
    ({ kind, type }) => kind !== 'described' && !isAdminOnly(type) && !NOT_SIMULATED.test(type),
  );
  const held = new Set(drawn.flat().map(({ type }) => type));
  expect(deployable.map(({ type }) => type).filter((type) => !held.has(type))).toEqual([]);
});

describe.each(seeds(40))('generated stack %i', (seed) => {
  const [a, b] = [generateStack(seed, 0), generateStack(seed, 1)];

  test('updating A to B does only what the plan shows, and ends where creating B ends', async () => {
    const world = await worldWith(seed, a);
    const before = await idsOf(world);
    const { actions, changes } = await world.plan('s', b.template, b.options);
    expect(world.writes).toEqual([]);

    await up(world, b);
    const touched = world.events.map(({ address }) => address).filter(Boolean);
    expect(touched.filter((address) => !isShown(address, changes))).toEqual([]);
    const after = await idsOf(world);
    const alive = new Set([...after.values(), ...(world.sandbox?.objects() ?? []).map(({ id }) => id)]);
    const gone = [...before].filter(([address, id]) => address !== 'attachment' && !alive.has(id));
    for (const [address] of gone) expect(actions[address], address).toMatch(/^(replace|delete)/);

    expect(await stateOf(world, b)).toEqual(await stateOf(await worldWith(seed, b), b));

    expect((await world.command((session) => detectDrift(session, 's'))).drifted).toEqual([]);
    expect((await up(world, b)).actions).toEqual(alwaysReplacedIn(b));
    expect(world.writes).toEqual([]);

    await world.down('s');
    expect(world.sandbox?.objects()).toEqual([]);
  });

  test('a rollback ends where it began', async () => {
    const world = await worldWith(seed, a);
    // A volume that has grown cannot shrink back.
    const comparable = async () =>
      JSON.parse(JSON.stringify(await stateOf(world, a)).replace(/"size":\d+/g, '"size":0'));
    const before = await comparable();

    expect(await errorCodesOf(up(world, failingLast(b), { rollback: true }))).toEqual(['test-failure']);
    expect(world.events.at(-1)).toMatchObject({ action: 'ROLLBACK', status: 'COMPLETE' });
    expect(await comparable()).toEqual(before);

    await world.down('s');
    expect(world.sandbox?.objects()).toEqual([]);
  });
});
