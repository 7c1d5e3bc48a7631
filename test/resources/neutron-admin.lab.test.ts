import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { connect, readCloudSettings } from '../../src/openstack/index.ts';
import { freeQuota } from '../../src/resources/index.ts';
import { createWorld, errorCodesOf } from '../support/world.ts';
import { NETWORK, neutron, ref, startStack } from './neutron-stack.ts';

const adminSettings = () => readCloudSettings({ cloud: 'lab-admin', env: process.env });
const adminStack = async () => startStack(await createWorld({ settings: adminSettings() }));

/** An object outside the stack. Make it first, so that it is deleted last. */
async function fixture(service, route, key, fields = {}) {
  const api = (await connect(adminSettings()))[service];
  const { [key]: made } = await api.post(route, { [key]: { name: `neutron-${randomUUID()}`, ...fields } });
  onTestFinished(() => api.delete([...route, made.id]));
  return made;
}

it('sets and takes out sharing and QoS policies', async () => {
  const policy = await fixture('network', ['qos', 'policies'], 'policy');
  const stack = await adminStack();
  for (const on of [false, true, false]) {
    const qos_policy = on ? policy.name : undefined;
    await stack.up({
      net: neutron('Net', { qos_policy, value_specs: on ? { 'router:external': true } : undefined }),
      port: neutron('Port', { network: ref('net'), qos_policy }),
      shared: neutron('Net', { shared: on }),
    });
    const qos_policy_id = on ? policy.id : null;
    expect(await stack.read('networks', 'net')).toMatchObject({ qos_policy_id, 'router:external': on });
    expect(await stack.read('ports', 'port')).toMatchObject({ qos_policy_id });
    expect(await stack.read('networks', 'shared')).toMatchObject({ shared: on });
  }
  await stack.down();
});

it('takes a range from a pool, and puts a subnet on a segment once', async () => {
  const pool = await fixture('network', ['subnetpools'], 'subnetpool', { prefixes: ['10.73.0.0/16'] });
  const stack = await adminStack();
  const resources = (segment) => ({
    net: NETWORK.net,
    subnet: neutron('Subnet', { network: ref('net'), subnetpool: pool.name, prefixlen: 26, segment }),
  });
  const { outputs } = await stack.up(resources(undefined), {
    segment: { value: { get_attr: ['net', 'segments', 0, 'id'] } },
  });
  const id = await stack.idOf('subnet');

  await stack.up(resources(outputs.segment));
  expect(await stack.read('subnets', 'subnet')).toMatchObject({
    id,
    cidr: '10.73.0.0/26',
    segment_id: outputs.segment,
  });
  await expect(stack.up(resources(undefined))).rejects.toThrow(/off its segment/);
  await stack.down();
});

it('chooses the addresses of a gateway and of a floating IP, which a replacement keeps', async () => {
  const stack = await adminStack();
  const resources = (gateway, dns_name) => ({
    outside: neutron('Net', { value_specs: { 'router:external': true } }),
    range: neutron('Subnet', { network: ref('outside'), cidr: '10.74.0.0/24' }),
    router: neutron('Router', { external_gateway_info: { network: ref('outside'), ...gateway } }),
    ip: neutron('FloatingIP', {
      floating_network: ref('outside'),
      floating_subnet: ref('range'),
      floating_ip_address: '10.74.0.50',
      dns_name,
      dns_domain: 'a.test.',
    }),
  });
  const ids = new Set();
  const at = (ip_address) => ({ external_fixed_ips: [{ ip_address }] });

  for (const [gateway, dns_name] of [
    [{ ...at('10.74.0.9'), enable_snat: false }, 'one'],
    [at('10.74.0.10'), 'two'],
  ]) {
    await stack.up(resources(gateway, dns_name));
    expect((await stack.read('routers', 'router')).external_gateway_info).toMatchObject({
      enable_snat: true,
      ...gateway,
    });
    // Neutron keeps no DNS name without a DNS back end, so only the replacement shows.
    const { id, floating_ip_address } = await stack.read('floatingips', 'ip');
    expect(floating_ip_address).toBe('10.74.0.50');
    ids.add(id);
  }
  expect(ids.size).toBe(2);
  await stack.down();
});

it("reads a project's quotas, and explains a full one", async () => {
  const project = await fixture('keystone', ['projects'], 'project');
  const admin = await connect(adminSettings());
  const [role] = await admin.keystone.list(['roles'], 'roles', { query: { name: 'member' } });
  await admin.keystone.put(
    ['projects', project.id, 'users', admin.identity.userId, 'roles', role.id],
    undefined,
  );
  await admin.network.put(['quotas', project.id], { quota: { router: 1 } });
  await admin.volume.put(['os-quota-sets', project.id], { quota_set: { gigabytes: 7 } });
  onTestFinished(() => admin.network.delete(['quotas', project.id]));
  onTestFinished(() => admin.volume.delete(['os-quota-sets', project.id]));

  const settings = adminSettings();
  const world = await createWorld({
    settings: { ...settings, credentials: { ...settings.credentials, project: { id: project.id } } },
  });
  await world.up('neutron-quota', { resources: { router: neutron('Router', {}) } });
  expect(await freeQuota(world.cloud, ['network.router', 'volume.gigabytes'])).toEqual({
    'network.router': 0,
    'volume.gigabytes': 7,
  });
  expect(await errorCodesOf(world.cloud.network.post(['routers'], { router: {} }))).toEqual([
    'quota-exceeded',
  ]);
});
