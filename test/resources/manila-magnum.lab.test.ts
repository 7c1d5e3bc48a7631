import { expect, test } from 'vitest';
import { readCloudSettings } from '../../src/openstack/index.ts';
import { networkOf, ref, resource, unique } from '../catalogue/table.ts';
import { createWorld, errorCodesOf, errorsOf } from '../support/world.ts';

const PATIENTLY = { timeout: 120_000, interval: 1000 };

const shareOf = (size: number, more = {}) => ({
  resources: { share: resource('OS::Manila::Share', { share_protocol: 'NFS', size, ...more }) },
});

test("a share's data, snapshots and other people's rules are kept", async () => {
  const world = await createWorld();
  const [name, manila] = [unique('share'), world.cloud.share];
  await world.up(name, shareOf(2));
  const id = await world.idOf(name, 'share');
  const act = (action: object) => manila.post(['shares', id, 'action'], action);
  const careful = { allowDataLoss: false };

  expect(await errorCodesOf(world.up(name, shareOf(1), careful))).toEqual(['data-loss']);

  await act({ extend: { new_size: 4 } });
  await expect.poll(async () => (await manila.get(['shares', id])).share.size, PATIENTLY).toBe(4);
  const [refusal] = await errorsOf(world.up(name, shareOf(3)));
  expect(`${refusal.message} ${refusal.hint}`).toContain('extended to 4 GiB');

  await act({ allow_access: { access_type: 'ip', access_to: '10.1.0.1' } });
  await world.up(name, shareOf(4, { access_rules: [{ access_type: 'ip', access_to: '10.1.0.2' }] }), careful);
  const rules = await manila.list(['share-access-rules'], 'access_list', { query: { share_id: id } });
  expect(rules.map(({ access_to }) => access_to).sort()).toEqual(['10.1.0.1', '10.1.0.2']);

  const { snapshot } = await manila.post(['snapshots'], { snapshot: { share_id: id } });
  const statuses = async () =>
    (await manila.list(['snapshots', 'detail'], 'snapshots', { query: { share_id: id } })).map(
      ({ status }) => status,
    );
  await expect.poll(statuses, PATIENTLY).toEqual(['available']);
  expect(await errorCodesOf(world.down(name))).toEqual(['blocked']);
  await manila.delete(['snapshots', snapshot.id]);
  await expect.poll(statuses, PATIENTLY).toEqual([]);
});

function clusterOf(template = {}, cluster = {}) {
  const settings = { image: 'kubernetes', coe: 'kubernetes', external_network: 'public', flavor: 'm1.nano' };
  return {
    template: resource('OS::Magnum::ClusterTemplate', { ...settings, docker_volume_size: 3, ...template }),
    cluster: resource('OS::Magnum::Cluster', { cluster_template: ref('template'), ...cluster }),
  };
}

test('a cluster that fails says why, and goes with its stack', async () => {
  const world = await createWorld();
  const name = unique('failing');
  const [error] = await errorsOf(
    world.up(name, { resources: clusterOf({ labels: { lab_failure: 'no room' } }) }),
  );
  expect(error.message).toContain('CREATE_FAILED: no room');
  const id = await world.idOf(name, 'cluster');
  await world.down(name);
  await expect(world.cloud.containerInfra.get(['clusters', id])).rejects.toThrow(/could not be found/);
});

test('what Magnum would refuse is refused by the plan, and nodes do not block their own stack', async () => {
  const world = await createWorld();
  const name = unique('nodes');
  const stackOf = (template = {}, cluster = {}) => ({
    resources: {
      ...networkOf('10.66.0'),
      ...clusterOf({ fixed_network: ref('net'), fixed_subnet: ref('subnet'), ...template }, cluster),
    },
  });
  expect(await errorCodesOf(world.up(name, stackOf({ docker_volume_size: 2 })))).toEqual(['not-deployable']);
  expect(world.writes).toEqual([]);

  await world.up(name, stackOf());
  expect((await errorsOf(world.up(name, stackOf({}, { master_count: 3 }))))[0].message).toContain(
    'master_count',
  );
  expect(world.writes).toEqual([]);

  // The lab's driver makes no node, so this port stands in for one.
  const network_id = await world.idOf(name, 'net');
  const { port } = await world.cloud.network.post(['ports'], {
    port: { network_id, device_owner: 'compute:nova' },
  });
  try {
    expect((await world.plan(name, { resources: {} })).actions).toMatchObject({
      subnet: 'delete',
      cluster: 'delete',
    });
  } finally {
    await world.cloud.network.delete(['ports', port.id]);
  }
});

test('the plan refuses to take a public template from under a cluster', async () => {
  const world = await createWorld({ settings: readCloudSettings({ cloud: 'lab-admin', env: process.env }) });
  const name = unique('public');
  await world.up(name, { resources: clusterOf({ public: true }) });
  const [{ message, hint }] = await errorsOf(world.up(name, { resources: clusterOf() }));
  expect(`${message} ${hint}`).toContain('while a cluster uses it');
  expect(world.writes).toEqual([]);
});
