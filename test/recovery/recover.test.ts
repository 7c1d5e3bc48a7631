import { describe, expect, onTestFinished, test } from 'vitest';
import { renderRecovery } from '../../src/cli/output/recovery.ts';
import { exportState, importState, listStacks } from '../../src/operations/index.ts';
import { findOrphans } from '../../src/recovery/index.ts';
import { upAll } from '../support/linked.ts';
import { moveResource } from '../support/requests.ts';
import { createWorld, errorCodesOf, errorsOf, type World } from '../support/world.ts';
import { files, template } from './sample.ts';
import { otherMachine, recover, stackIdOf } from './support.ts';

const guarded = { files, ignoreExisting: false };
const net = (properties = {}) => ({ type: 'OS::Neutron::Net', properties });

async function emptyMachine(world: World) {
  const machine = await otherMachine(world);
  onTestFinished(() => machine.close());
  return machine;
}

/** Index 1 is removed by an update that the last template no longer mentions. */
async function worldWithSample() {
  const world = await createWorld();
  await world.up('s', template, { files });
  await world.up('s', template, { files, parameters: { removed: '1' } });
  const { outputs } = await world.up('s', template, { files });
  return { world, password: outputs.password };
}

/** Gives the state's key to a second machine, and copies the stack there. */
async function secondLaptop(world: World) {
  const machine = await emptyMachine(world);
  machine.storage.vault.ring.read = () => new Map([...world.storage.vault.ring.read()]);
  machine.storage.vault.sealWith(world.storage.vault.keyId);
  const saved = [];
  await world.command((session) =>
    exportState(session, 's', { save: async (sealed) => void saved.push(sealed) }),
  );
  await machine.command((session) => importState(session, { text: saved[0], label: 'export' }));
  return machine;
}

const addressesIn = async (world: World) =>
  (await world.resources('s')).map(({ resource }) => resource).sort();
const orphansIn = async (world: World) => (await world.command(findOrphans)).orphans;

describe('a lost state', () => {
  test('names the lost password, and is whole once that is given', async () => {
    const { world, password } = await worldWithSample();
    const machine = await emptyMachine(world);
    expect(await errorCodesOf(machine.up('s', template, guarded))).toEqual(['built-elsewhere']);

    const { lostSecrets, matched } = await recover(machine, 's', template, { files });
    expect(lostSecrets).toEqual([{ resource: 'password', what: 'its value', importable: true }]);
    expect(Object.fromEntries(matched.map(({ resource, by }) => [resource, by]))).toMatchObject({
      firewall: 'mark',
      placement: 'name',
      uplink: 'properties',
      'tier/members/3/port': 'mark',
    });
    expect((await machine.plan('s', template, { files })).actions).toMatchObject({ password: 'create' });

    await recover(machine, 's', template, { files, imports: { password } });
    expect(await addressesIn(machine)).toEqual(await addressesIn(world));
    const { actions, outputs } = await machine.up('s', template, guarded);
    expect([actions, outputs, machine.writes]).toEqual([{}, { password, removed: ['1'] }, []]);
    await machine.down('s');
    expect(world.sandbox?.objects()).toEqual([]);
  });

  test('offers no import for a private key, and shows what an attachment joins', async () => {
    const world = await createWorld();
    const ends = { instance_uuid: { get_resource: 'vm' }, volume_id: { get_resource: 'disk' } };
    const resources = {
      key: { type: 'OS::Nova::KeyPair', properties: { name: 'key', save_private_key: true } },
      vm: {
        type: 'OS::Nova::Server',
        properties: { image: 'cirros', flavor: 'm1.tiny', networks: [{ allocate_network: 'none' }] },
      },
      disk: { type: 'OS::Cinder::Volume', properties: { size: 1 } },
      link: { type: 'OS::Cinder::VolumeAttachment', properties: ends },
    };
    await world.up('s', { resources });
    const report = await recover(await emptyMachine(world), 's', { resources });
    const text = renderRecovery(report, (_tone, words) => words);
    expect(text).toMatch(/only a backup can bring them back:\n +key /);
    expect(text).not.toContain('--import-env');
    for (const end of ['vm', 'disk'])
      expect(text).toMatch(new RegExp(`link .*${await world.idOf('s', end)}`));
  });

  test('is recovered from bare tokens and generated names, and the next up renews the marks', async () => {
    const world = await createWorld();
    const stack = { resources: { a: net(), b: net({ name: 'given' }), c: net({ name: 'other' }) } };
    await world.up('s', stack);
    for (const name of ['a', 'b', 'c']) {
      const route = ['networks', await world.idOf('s', name)];
      const { description } = (await world.cloud.network.get(route)).network;
      await world.cloud.network.put(route, { network: { description: description.split(':', 3).join(':') } });
    }
    const machine = await emptyMachine(world);
    const { matched } = await recover(machine, 's', stack);
    expect(matched.map(({ by, certain }) => [by, certain])).toEqual([
      ['name', true],
      ['properties', false],
      ['properties', false],
    ]);
    expect(await machine.idOf('s', 'b')).toBe(await world.idOf('s', 'b'));
    expect((await machine.up('s', stack)).renewedMarks).toEqual(['a', 'b', 'c']);
    expect((await recover(await emptyMachine(world), 's', stack)).matched.map(({ by }) => by)).toEqual(
      Array(3).fill('mark'),
    );
  });

  test('follows a move once up has renewed the mark', async () => {
    const world = await createWorld();
    await world.up('s', { resources: { old: net() } });
    await world.command((session) => moveResource(session, 's', 'old', 'né w'));
    const moved = { resources: { 'né w': net() } };
    expect((await world.up('s', moved)).renewedMarks).toEqual(['né w']);

    const machine = await emptyMachine(world);
    expect((await recover(machine, 's', moved)).warnings).toEqual([]);
    expect(await machine.idOf('s', 'né w')).toBe(await world.idOf('s', 'né w'));
  });

  test('follows a renamed stack, whose helpers and names are from before', async () => {
    const world = await createWorld();
    const { tier, ...resources } = template.resources;
    const server = { ...resources.server, properties: { ...resources.server.properties, flavor: 'm1.nano' } };
    const flat = { resources: { ...resources, server, password: net() } };
    await world.up('old', flat);
    await upAll(world, { s: { ...flat, rules: { renamedFrom: 'old' } } });

    const machine = await emptyMachine(world);
    expect(await recover(machine, 's', flat)).toMatchObject({ missing: [], leftovers: [], warnings: [] });
    expect((await machine.up('s', flat, guarded)).actions).toEqual({});
    await machine.down('s');
    expect(world.sandbox?.objects()).toEqual([]);
  });

  test('names what has no object, and leaves out what has no resource', async () => {
    const world = await createWorld();
    await world.up('s', { resources: { a: net(), extra: net() } });
    const machine = await emptyMachine(world);
    const subnet = {
      type: 'OS::Neutron::Subnet',
      properties: { network: { get_resource: 'b' }, cidr: '10.1.0.0/24' },
    };
    const other = { resources: { a: net(), b: net(), subnet } };
    const { missing, leftovers } = await recover(machine, 's', other);
    const extra = await world.idOf('s', 'extra');
    expect(missing.map(({ resource }) => resource)).toEqual(['b', 'subnet']);
    expect(leftovers.map(({ id }) => id)).toEqual([extra]);

    expect(await errorCodesOf(machine.up('s', { resources: { extra: net() } }, guarded))).toEqual([
      'stale-state',
    ]);
    expect((await machine.up('s', other, guarded)).actions).toEqual({ b: 'create', subnet: 'create' });
    await machine.down('s');
    expect(await orphansIn(machine)).toMatchObject([
      { id: extra, stack: 's', resource: 'extra', retained: false },
    ]);
  });

  test('refuses two stacks of one name until one is chosen, and two objects of one resource', async () => {
    const world = await createWorld();
    const [twin, machine] = [await emptyMachine(world), await emptyMachine(world)];
    const retained = (value_specs) => ({
      resources: { a: { ...net({ value_specs }), deletion_policy: 'Retain' } },
    });
    await twin.up('s', retained({}));
    await world.up('s', retained({}));
    const first = await world.idOf('s', 'a');
    await world.up('s', { resources: {} });
    await world.up('s', retained({}), guarded);
    expect(await orphansIn(world)).toContainEqual(expect.objectContaining({ id: first, retained: true }));

    const [stackId, id] = [await stackIdOf(world), await world.idOf('s', 'a')];
    expect((await errorsOf(recover(machine, 's', retained({}))))[0].message).toContain(await stackIdOf(twin));
    const [error] = await errorsOf(recover(machine, 's', retained({}), { stackId }));
    expect([error.code, error.hint]).toEqual(['ambiguous-recovery', 'Choose one with --import a=ID.']);
    const foreign = { stackId, imports: { a: await twin.idOf('s', 'a') } };
    expect(await errorCodesOf(recover(machine, 's', retained({}), foreign))).toEqual(['cannot-import']);
    expect(await listStacks(await machine.session())).toEqual([]);

    await recover(machine, 's', retained({}), { stackId, imports: { a: id } });
    expect(await machine.idOf('s', 'a')).toBe(id);
  });
});

describe('a stale state', () => {
  test('stops up before it duplicates anything, and recover brings it up to date', async () => {
    const { world, password } = await worldWithSample();
    const laptop = await secondLaptop(world);
    const grown = { files, parameters: { count: 4, removed: '2', flavor: 'm1.micro' } };
    await world.up('s', template, grown);

    expect(await errorCodesOf(laptop.up('s', template, { ...guarded, ...grown }))).toEqual(['stale-state']);
    expect(laptop.writes).toEqual([]);

    expect((await recover(laptop, 's', template, grown)).lostSecrets).toEqual([]);
    expect(await addressesIn(laptop)).toEqual(await addressesIn(world));
    const { actions, outputs } = await laptop.up('s', template, { ...guarded, ...grown });
    expect([actions, outputs]).toEqual([{}, { password, removed: ['1', '2'] }]);
    expect((await recover(laptop, 's', template, grown)).upToDate).toBe(true);
    await laptop.down('s');
    expect(world.sandbox?.objects()).toEqual([]);
  });

  test('costs one listing for each kind of object that is created', async () => {
    const world = await createWorld();
    await world.up('s', { resources: { a: net() } });
    const more = { resources: { a: net(), b: net(), c: net() } };
    const requestsFor = async (stack, ignoreExisting: boolean) => {
      await world.plan('s', stack, { ignoreExisting });
      return world.requests.length;
    };
    await requestsFor(more, true);
    expect((await requestsFor(more, false)) - (await requestsFor(more, true))).toBe(1);
    const same = { resources: { a: net() } };
    expect(await requestsFor(same, false)).toBe(await requestsFor(same, true));
  });
});
