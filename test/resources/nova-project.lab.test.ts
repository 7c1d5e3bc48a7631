import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, passwordSettings, readCloudSettings, unlessMissing } from '../../src/openstack/index.ts';
import { errorCodesOf } from '../support/world.ts';
import { attachment, network, ref, server, startStack, volume } from './nova-stack.ts';

// What needs an administrator, or a project with no networks. It runs in a project made for it.

const name = `compute-${randomUUID().slice(0, 8)}`;
const cleanUps = [];
let admin = null;
let project = null;
let settings = null;

async function make(service, collection, key, fields) {
  const { id } = (await admin[service].post([collection], { [key]: fields }))[key];
  cleanUps.unshift(() => unlessMissing(admin[service].delete([collection, id])));
  return id;
}

beforeAll(async () => {
  admin = await connect(readCloudSettings({ cloud: 'lab-admin', env: process.env }));
  const password = randomUUID();
  project = await make('keystone', 'projects', 'project', { name });
  const user = await make('keystone', 'users', 'user', { name, password });
  const [role] = await admin.keystone.list(['roles'], 'roles', { query: { name: 'member' } });
  await admin.keystone.put(['projects', project, 'users', user, 'roles', role.id], undefined);
  settings = passwordSettings({ authUrl: admin.identity.authUrl, username: name, password, project: name });
});

afterAll(async () => {
  const query = { project_id: project };
  for (const { id } of await admin.network.list(['security-groups'], 'security_groups', { query })) {
    await admin.network.delete(['security-groups', id]);
  }
  await admin.volume.delete(['os-quota-sets', project]);
  for (const cleanUp of cleanUps) await cleanUp();
});

async function makeFlavor(fields) {
  const flavor = { ram: 64, vcpus: 1, disk: 1, 'os-flavor-access:is_public': false, ...fields };
  const id = await make('compute', 'flavors', 'flavor', flavor);
  await admin.compute.post(['flavors', id, 'action'], { addTenantAccess: { tenant: project } });
  return id;
}

async function makeVolumeType(fields) {
  const id = await make('volume', 'types', 'volume_type', {
    'os-volume-type-access:is_public': false,
    ...fields,
  });
  await admin.volume.post(['types', id, 'action'], { addProjectAccess: { project } });
  return id;
}

test("a server with no networks joins the project's only one, if there is one", async () => {
  const stack = await startStack({ settings });
  await stack.up({ server: server({ networks: undefined }) });
  expect(await stack.interfaces()).toEqual([]);

  const base = network('a', '10.77.1.0/24');
  await stack.up(base);
  const on = (networks) => stack.up({ ...base, server: { ...server({ networks }), depends_on: 'a0' } });
  await on(undefined);
  expect(await stack.interfaces()).toMatchObject([{ network_id: await stack.idOf('a') }]);

  for (const networks of [[{ network: ref('a') }], [{ allocate_network: 'auto' }], undefined]) {
    await on(networks);
    expect(stack.world.writes).toEqual([]);
  }
  await on([{ allocate_network: 'none' }]);
  expect(await stack.interfaces()).toEqual([]);
  await on(undefined);
  expect(await stack.interfaces()).toHaveLength(1);
  await stack.finish();
});

test('a server with local disks outlives its flavor, and can be resized away from it', async () => {
  const disks = { swap: 64, 'OS-FLV-EXT-DATA:ephemeral': 1 };
  const old = await makeFlavor({ name: `${name}-old`, ...disks });
  await makeFlavor({ name: `${name}-new`, ...disks });
  const stack = await startStack({ settings });
  const block_device_mapping_v2 = [{ swap_size: 32 }, { ephemeral_size: 1, ephemeral_format: 'ext4' }];
  const sized = (flavor) => ({ server: server({ flavor: `${name}-${flavor}`, block_device_mapping_v2 }) });
  await stack.up(sized('old'));
  const id = await stack.idOf('server');
  await admin.compute.delete(['flavors', old]);

  await stack.up(sized('old'));
  expect(stack.world.writes).toEqual([]);
  await stack.up(sized('new'));
  expect(await stack.server()).toMatchObject({ id, flavor: { original_name: `${name}-new` } });
  await stack.finish();
});

test('a volume takes a type, and the default when it is taken away', async () => {
  await makeVolumeType({ name: `${name}-fast` });
  const stack = await startStack({ settings });
  await stack.up({ volume: volume({ volume_type: `${name}-fast` }) });
  const { id, volume_type } = await stack.volume();
  expect(volume_type).toBe(`${name}-fast`);
  await stack.up({ volume: volume() });
  expect(await stack.volume()).toMatchObject({ id, volume_type: '__DEFAULT__' });
  await stack.finish();
});

test('a volume of a multiattach type serves two servers', async () => {
  await makeVolumeType({ name: `${name}-shared`, extra_specs: { multiattach: '<is> True' } });
  const stack = await startStack({ settings });
  const block_device_mapping_v2 = [{ volume_id: ref('volume'), boot_index: -1 }];
  const base = {
    volume: volume({ volume_type: `${name}-shared` }),
    server: server(),
    other: server({ block_device_mapping_v2 }),
  };
  await stack.up({ ...base, link: attachment('volume') });
  expect((await stack.volume()).attachments).toHaveLength(2);
  await stack.up(base);
  expect((await stack.volume()).attachments).toMatchObject([{ server_id: await stack.idOf('other') }]);
  await stack.finish();
});

test('a volume that could not grow past the quota is kept', async () => {
  const stack = await startStack({ settings });
  await stack.up({ volume: volume() });
  const id = await stack.idOf('volume');
  const approve = () => admin.volume.put(['os-quota-sets', project], { quota_set: { gigabytes: 5 } });
  expect(await errorCodesOf(stack.up({ volume: volume({ size: 10 }) }, { approve }))).toEqual([
    'quota-exceeded',
  ]);

  await stack.up({ volume: volume() });
  expect(await stack.volume()).toMatchObject({ id, size: 1, status: 'available' });
  await stack.finish();
});
