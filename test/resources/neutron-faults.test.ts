import { expect, it } from 'vitest';
import { freeQuota } from '../../src/resources/index.ts';
import { createWorld, errorsOf } from '../support/world.ts';
import { neutron, ref } from './neutron-stack.ts';

/** All nine types, with something to update or replace in each when `n` changes. */
const template = (n) => ({
  resources: {
    net: neutron('Net', { tags: [`t${n}`], value_specs: { description: `d${n}` } }),
    subnet: neutron('Subnet', { network: ref('net'), cidr: '10.0.0.0/24', dns_nameservers: [`10.0.0.${n}`] }),
    router: neutron('Router', { name: `r${n}`, external_gateway_info: { network: 'public' } }),
    [`link${n}`]: neutron('RouterInterface', { router: ref('router'), subnet: ref('spare') }),
    link: neutron('RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
    spare: neutron('Subnet', { network: ref('net'), cidr: '10.0.1.0/24' }),
    group: neutron('SecurityGroup', {
      description: `d${n}`,
      rules: [{ protocol: 'tcp', direction: n === 1 ? 'egress' : 'ingress' }],
    }),
    rule: neutron('SecurityGroupRule', {
      security_group: ref('group'),
      protocol: 'udp',
      description: `d${n}`,
    }),
    port: neutron('Port', {
      network: ref('net'),
      mac_address: `fa:16:3e:00:00:0${n}`,
      fixed_ips: [{ ip_address: '10.0.0.5' }],
      security_groups: [ref('group')],
    }),
    ip1: neutron('FloatingIP', { floating_network: 'public' }),
    ip2: neutron('FloatingIP', { floating_network: 'public' }),
    tie: neutron('FloatingIPAssociation', { floatingip_id: ref(`ip${n}`), port_id: ref('port') }),
  },
});

/** What the cloud holds, less what differs between runs. */
function census({ sandbox }) {
  const describe = ({ kind, body }) =>
    [
      kind,
      body.tags?.filter((tag) => !tag.startsWith('hearth:')),
      /^d\d$/.exec(body.description),
      body.direction,
      body.protocol,
      body.device_owner,
      body.fixed_ip_address,
    ].join(' ');
  return sandbox.objects().map(describe).sort();
}

async function lifeOfStack(fault) {
  const world = await createWorld();
  world.fault = fault;
  const seen = [];
  for (const step of [
    () => world.up('s', template(1)),
    () => world.up('s', template(2)),
    () => world.down('s'),
  ]) {
    await step();
    seen.push(census(world));
  }
  return seen;
}

it.each(['reply-lost', 'request-lost', 'error-after'])(
  'ends the same when each write first meets %s',
  async (kind) => {
    const met = new Set();
    const once = ({ method, url, body }) => {
      const write = `${method} ${url} ${body}`;
      if (method === 'GET' || url.includes('/auth/') || met.has(write)) return undefined;
      met.add(write);
      return { kind };
    };
    expect(await lifeOfStack(once)).toEqual(await lifeOfStack(undefined));
    expect(met.size).toBeGreaterThan(30);
  },
);

it('reads what is left of each quota', async () => {
  const world = await createWorld();
  const keys = ['network.network', 'compute.cores', 'volume.gigabytes'];
  for (const key of keys) world.sandbox.setQuota(key, 10);
  const before = await freeQuota(world.cloud, keys);
  await world.up('s', { resources: { net: neutron('Net', {}) } });
  expect(await freeQuota(world.cloud, keys)).toEqual({
    'network.network': before['network.network'] - 1,
    'compute.cores': 10,
    'volume.gigabytes': 10,
  });
});

it('names an outside port that would block the network and the group', async () => {
  const world = await createWorld();
  await world.up('s', template(1));
  const [network_id, group] = [await world.idOf('s', 'net'), await world.idOf('s', 'group')];
  await world.cloud.network.post(['ports'], {
    port: { name: 'stranger', network_id, security_groups: [group] },
  });

  const messages = (await errorsOf(world.down('s'))).map(({ message }) => message).join('\n');
  for (const blocked of ['net', 'group'])
    expect(messages).toMatch(new RegExp(`"${blocked}".*stranger|stranger.*"${blocked}"`));
  expect(world.writes).toEqual([]);
});
