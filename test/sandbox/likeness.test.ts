import { expect, onTestFinished, test } from 'vitest';
import { connect, passwordSettings } from '../../src/openstack/index.ts';
import { likenessText, openSandbox, readLikeness } from '../../src/sandbox/index.ts';
import { Shell } from '../support/cli.ts';
import { createWorld } from '../support/world.ts';

const CLOUD = {
  images: [{ name: '24.04', min_disk: 10 }],
  flavors: [{ name: 'c1.big', id: '007', vcpus: 16, ram: 65536, disk: 0, swap: 1024 }],
  networks: [
    { name: 'ext-net', external: true },
    { name: 'office', cidr: '10.8.0.0/24' },
    { name: 'bare', subnets: [] },
  ],
  securityGroups: [{ name: 'ssh' }],
  keyPairs: ['deploy'],
  volumeTypes: [{ name: 'shared', multiattach: true }],
  availabilityZones: ['east'],
  quotas: { 'compute.cores': 20, 'network.floatingip': 2 },
};

async function sandboxIn({ folder }) {
  const sandbox = openSandbox(folder);
  onTestFinished(() => sandbox.close());
  return connect(passwordSettings(sandbox.login), { transport: sandbox.transport });
}

const byName = (likeness) =>
  Object.fromEntries(
    Object.entries(likeness).map(([key, items]) => [
      key,
      Array.isArray(items) ? Object.fromEntries(items.map((item) => [item.name ?? item, item])) : items,
    ]),
  );

test('a new sandbox has what the cloud has, under the same ids, and nothing else', async () => {
  const original = await readLikeness((await createWorld({ sandbox: { ...CLOUD, isBare: true } })).cloud);
  const shell = new Shell();
  shell.write('cloud.yaml', likenessText(original));
  const copy = byName(await readLikeness(await sandboxIn(shell)));

  const { volume_types, ...rest } = byName(original);
  expect(copy).toMatchObject({ ...rest, volume_types: { shared: volume_types.shared } });
  expect(Object.keys(copy.images)).toEqual(['24.04']);
  expect(copy.flavors['c1.big']).toMatchObject(CLOUD.flavors[0]);
  expect(copy.networks.office.subnets).toMatchObject([
    { cidr: '10.8.0.0/24', router: copy.routers['office-router'].id },
  ]);
  expect(copy.quotas).toEqual(CLOUD.quotas);
});

test("a sandbox in use keeps its objects, and the user's settings win", async () => {
  const shell = new Shell();
  await sandboxIn(shell);
  const cloud = (
    await createWorld({
      sandbox: { ...CLOUD, isBare: true, networks: [{ name: 'public', external: true }, { name: 'office' }] },
    })
  ).cloud;
  shell.write('cloud.yaml', likenessText(await readLikeness(cloud)));
  shell.write('sandbox.yaml', 'images: [mine]\nquotas: {compute.cores: 4}\n');
  const copy = byName(await readLikeness(await sandboxIn(shell)));

  expect(Object.keys(copy.images).sort()).toEqual(['24.04', 'cirros', 'fedora', 'mine']);
  expect(copy.routers['office-router'].gateway).toBe(copy.networks.public.id);
  expect(copy.quotas).toEqual({ 'compute.cores': 4, 'network.floatingip': 2 });
});
