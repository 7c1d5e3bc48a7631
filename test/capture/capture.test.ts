import { expect, test } from 'vitest';
import { captureProject } from '../../src/capture/index.ts';
import { parseYaml, Source, toPlain, toValue } from '../../src/document/index.ts';
import { passwordSettings } from '../../src/openstack/index.ts';
import { createWorld, errorCodesOf } from '../support/world.ts';
import { buildSite, byHand } from './hand-built.ts';
import { portraitOf } from './portrait.ts';

const EMPTY_PROJECT = {
  isBare: true,
  images: ['cirros', 'fedora'],
  flavors: [
    { name: 'm1.tiny', id: '1' },
    { name: 'm1.small', id: '2' },
  ],
  networks: [{ name: 'public', external: true }],
};

const emptyWorld = (options = {}) => createWorld({ sandbox: { ...EMPTY_PROJECT, ...options } });

async function capture(world, scope?) {
  const result = await world.command((session) => captureProject(session, scope));
  expect(world.writes).toEqual([]);
  return { ...result, ...toPlain(toValue(parseYaml(new Source('captured.yaml', result.template)))) };
}

/** Imports all that was captured, and expects the cloud to get no write. */
async function expectCleanImport(world, { template, imports }) {
  const { actions, warnings } = await world.up('site', template, { importing: Object.entries(imports) });
  expect(world.writes).toEqual([]);
  expect(warnings).toEqual([]);
  expect(actions).toMatchObject(Object.fromEntries(Object.keys(imports).map((name) => [name, 'import'])));
}

test('a captured project is imported with no change, and builds an equal copy', async () => {
  const [world, other] = [await emptyWorld(), await emptyWorld({ seed: 9 })];
  await buildSite(world);
  const captured = await capture(world);
  await expect(captured.template).toMatchFileSnapshot('site.yaml');
  expect(captured).toMatchObject({ leftOut: [], omissions: [], passedOver: [] });

  await other.up('copy', captured.template);
  expect(await portraitOf(other.cloud)).toEqual(await portraitOf(world.cloud));

  await expectCleanImport(world, captured);
  expect(await errorCodesOf(capture(world))).toEqual(['nothing-to-capture']);
  await world.down('site');
  expect(world.sandbox.objects()).toEqual([]);
});

test('chosen servers bring what only they need, and refer to what is shared', async () => {
  const world = await emptyWorld();
  const { lan, back } = await buildSite(world);
  const captured = await capture(world, { servers: ['db'] });
  expect(Object.keys(captured.imports).sort()).toEqual([
    'data',
    'data_volume_attachment',
    'db_port',
    'db_server',
    'db_server_volume',
  ]);
  expect(captured.resources).toMatchObject({
    site_lan: { type: 'OS::Neutron::Net', external_id: lan.id },
    db_security_group: { external_id: back.id },
  });
  expect(captured.resources.db_port.properties.fixed_ips).toBeUndefined();
  await expectCleanImport(world, captured);
  expect(await errorCodesOf(capture(world, { servers: ['dbb'] }))).toEqual(['not-found']);
});

test("a stack's objects are passed over, whether or not this state has the stack", async () => {
  const world = await emptyWorld();
  await world.up('base', {
    resources: {
      net: { type: 'OS::Neutron::Net', properties: { name: 'base' } },
      subnet: {
        type: 'OS::Neutron::Subnet',
        properties: { network: { get_resource: 'net' }, cidr: '10.1.0.0/24' },
      },
      router: { type: 'OS::Neutron::Router' },
      link: {
        type: 'OS::Neutron::RouterInterface',
        properties: { router: { get_resource: 'router' }, subnet: { get_resource: 'subnet' } },
      },
    },
  });
  const id = await world.idOf('base', 'net');
  await byHand(world).server('mine', { networks: [{ uuid: id }] });
  const captured = await capture(world);
  expect(Object.keys(captured.imports)).toEqual(['mine']);
  expect(captured.resources.base).toEqual({ type: 'OS::Neutron::Net', external_id: id });
  expect(captured.passedOver.map(({ owner }) => owner)).toEqual(Array(4).fill('the stack "base"'));

  const { store } = await (await emptyWorld()).session();
  const elsewhere = await world.command((session) => captureProject({ ...session, store }));
  expect(elsewhere.template).toBe(captured.template);
});

test('what a template cannot say is named, and the import leaves it alone', async () => {
  const world = await emptyWorld();
  const { neutron, network, rule, server, idOf } = byHand(world);
  const lan = await network('lan', '10.2.0.0/24');
  const sealed = await neutron('security_group', { name: 'sealed' });
  for (const { id } of sealed.security_group_rules)
    await world.cloud.network.delete(['security-group-rules', id]);
  await server('vault', {
    networks: [{ uuid: lan.id }],
    security_groups: [{ name: 'sealed' }],
    metadata: { repeat: 'daily' },
  });
  const [left, right] = [
    await neutron('security_group', { name: '左' }),
    await neutron('security_group', { name: '右' }),
  ];
  await rule(left, { remote_group_id: right.id });
  await rule(right, { remote_group_id: left.id });
  const groups = await world.cloud.network.list(['security-groups'], 'security_groups');
  await rule(
    groups.find(({ name }) => name === 'default'),
    { protocol: 'icmp' },
  );

  const captured = await capture(world);
  expect(captured.leftOut).toEqual([
    { object: `security group sealed (${sealed.id})`, reason: expect.stringContaining('no egress rule') },
  ]);
  expect(captured.omissions.flatMap(({ omitted }) => omitted).sort()).toEqual([
    expect.stringContaining('close a cycle'),
    expect.stringContaining('"metadata"'),
  ]);
  expect(captured.resources.sealed.external_id).toBe(sealed.id);
  expect(captured.resources.default_security_group_rule.properties).toEqual({
    security_group: 'default',
    protocol: 'icmp',
  });
  expect(captured.parameters.image.default).toBe('cirros');
  expect(captured.template).not.toContain(await idOf('image', 'images', 'cirros'));
  await expectCleanImport(world, captured);
});

test('the calls for 2,000 objects grow with the pages alone', async () => {
  const callsFor = async (sets, pageSize) => {
    const world = await emptyWorld({ pageSize, pace: 0 });
    const { neutron, network, idOf } = byHand(world);
    const lan = await network('lan', '10.0.0.0/16');
    const imageRef = await idOf('image', 'images', 'cirros');
    for (let index = 0; index < sets; index++) {
      const name = `node-${index}`;
      const group = await neutron('security_group', { name });
      const port = await neutron('port', { name, network_id: lan.id, security_groups: [group.id] });
      await world.cloud.volume.post(['volumes'], { volume: { name, size: 1 } });
      await world.cloud.compute.post(['servers'], {
        server: { name, imageRef, flavorRef: '1', networks: [{ port: port.id }] },
      });
    }
    await world.clock.sleep(2000);
    const { imports } = await world.command((session) => captureProject(session));
    expect(Object.keys(imports)).toHaveLength(4 * sets + 2);
    return world.requests.length;
  };
  // Each of the four kinds takes five pages in place of one.
  expect((await callsFor(500, 110)) - (await callsFor(2, 110))).toBe(4 * 4);
});

test("a server with a colleague's key pair is captured without it", async () => {
  const world = await emptyWorld({ keyPairs: ['theirs'] });
  const { network, server } = byHand(world);
  await server('web', { networks: [{ uuid: (await network('lan', '10.5.0.0/24')).id }], key_name: 'theirs' });
  expect((await capture(world)).parameters.key_pair.default).toBe('theirs');

  await world.as(passwordSettings(world.sandbox.colleague), async () => {
    const captured = await capture(world);
    expect(captured.omissions).toEqual([
      { resource: 'web', omitted: [expect.stringContaining('key pair "theirs"')] },
    ]);
    await expectCleanImport(world, captured);
  });
});

test('an imported server keeps its port and addresses when it gains an interface', async () => {
  const world = await emptyWorld();
  const { web } = await buildSite(world);
  const captured = await capture(world);
  await expectCleanImport(world, captured);
  const { parameters, resources } = captured;
  resources.web_server.properties.networks.push({ network: { get_resource: 'no_network' } });
  await world.up('site', { parameters, resources });

  const ports = await world.cloud.network.list(['ports'], 'ports', { query: { device_id: web.id } });
  expect(ports.map(({ id }) => id)).toContain(web.port.id);
  expect(ports).toHaveLength(2);
  expect(
    await world.cloud.network.list(['floatingips'], 'floatingips', { query: { port_id: web.port.id } }),
  ).toHaveLength(1);
  expect((await world.plan('site', { parameters, resources })).actions).toEqual({});
});
