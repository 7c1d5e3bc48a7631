import { expect, test } from 'vitest';
import { connect, readCloudSettings } from '../../src/openstack/index.ts';
import { holdStack } from '../../src/operations/session/locking.ts';
import { ref, resource, server, startStack } from '../resources/nova-stack.ts';
import { colleagueOf } from '../support/colleague.ts';
import { errorsOf, onLab } from '../support/world.ts';

const outputs = Object.fromEntries(
  ['private_key', 'public_key'].map((name) => [name, { value: { get_attr: ['key', name] } }]),
);

async function stackWithKey() {
  const stack = await startStack();
  const { world } = stack;
  const login = await colleagueOf(world);
  const key = resource('Nova::KeyPair', { name: `${stack.name}-key`, save_private_key: true });
  const made = await stack.up({ key }, { outputs });
  const upAsColleague = (resources) => world.as(login, () => world.up(stack.name, { resources, outputs }));
  return { ...stack, login, key, keys: made.outputs, upAsColleague };
}

test("a colleague's unchanged up keeps a key pair and its private key", async () => {
  const { world, key, keys, upAsColleague, finish } = await stackWithKey();
  expect(await upAsColleague({ key })).toMatchObject({ actions: {}, outputs: keys });
  expect(world.writes).toEqual([]);
  await finish();
});

test.skipIf(onLab)('the history tells who owns a key pair that an older release made', async () => {
  const { world, name, key, keys, upAsColleague, finish } = await stackWithKey();
  await holdStack(await world.session(), name, {}, async ({ journal, records }) => {
    for (const record of records.all) journal.save(record, { createdBy: undefined });
  });
  expect(await upAsColleague({ key })).toMatchObject({ actions: {}, outputs: keys });
  await finish();
});

test("a colleague's down is refused while the stack has another user's key pair", async () => {
  const { world, name, login, finish } = await stackWithKey();
  const [error] = await errorsOf(world.as(login, () => world.down(name)));
  expect(error).toMatchObject({ code: 'blocked', message: expect.stringContaining('belongs to the user') });
  expect(world.writes).toEqual([]);
  await finish();
});

test("a colleague's new server needs the same public key as a key pair of their own", async () => {
  const { world, name, login, key, keys, upAsColleague, finish } = await stackWithKey();
  const resources = { key, server: server({ key_name: ref('key') }) };
  const [error] = await errorsOf(upAsColleague(resources));
  expect(error.message).toMatch(/^"server" cannot use "key"/);
  expect(world.writes).toEqual([]);

  const { compute } = await connect(login, { transport: world.transport, clock: world.clock });
  const keypair = { name: `${name}-key`, public_key: keys.public_key };
  await compute.post(['os-keypairs'], { keypair });
  expect((await upAsColleague(resources)).actions).toEqual({ server: 'create' });
  await compute.delete(['os-keypairs', keypair.name]);
  await world.up(name, { resources: { key }, outputs });
  await finish();
});

test("the owner's key pair is made again once it has really gone", async () => {
  const { cloud, name, key, up, finish } = await stackWithKey();
  await cloud.compute.delete(['os-keypairs', `${name}-key`]);
  expect((await up({ key })).actions).toEqual({ key: 'replace' });
  await finish();
});

test.runIf(onLab)("an administrator's network in another project is not gone to a member", async () => {
  const settings = readCloudSettings({ cloud: 'lab-admin', env: process.env });
  const { world, name, up, finish } = await startStack({ settings });
  const [other] = await world.cloud.keystone.list(['projects'], 'projects', { query: { name: 'alt' } });
  const resources = { net: resource('Neutron::Net', { tenant_id: other.id }) };
  await up(resources);
  const member = await colleagueOf(world);
  for (const command of [() => world.up(name, { resources }), () => world.down(name)])
    expect(await errorsOf(world.as(member, command))).toMatchObject([{ code: 'not-visible' }]);
  await finish();
});
