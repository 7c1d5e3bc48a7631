import { describe, expect, test } from 'vitest';
import { createSandbox } from '../../src/sandbox/index.ts';
import { expectOutcome, logIn, openSimulated, outcome, steppedClock } from './support.ts';

// What the lab cannot show: it has no quotas, no backup service and no way to steer time.

const RECENT = { microversion: '2.60' };
const kindsOf = (sandbox) => sandbox.objects().map(({ kind }) => kind);

async function openWithServers(options) {
  const tools = await openSimulated(options);
  const imageRef = await tools.imageId('cirros');
  return {
    ...tools,
    boot: (fields) => tools.servers.make({ imageRef, networks: 'none', ...fields }, RECENT),
  };
}

test('a seed decides the ids, however often a client reads', async () => {
  async function idsFor(seed, reads) {
    const { networks, sandbox } = await openSimulated({ seed });
    for (let read = 0; read < reads; read++) await networks.list({});
    await networks.make({});
    return sandbox.objects().map(({ id }) => id);
  }
  expect(await idsFor(1, 0)).toEqual(await idsFor(1, 3));
  expect(await idsFor(1, 0)).not.toEqual(await idsFor(2, 0));
});

test('objects lists what was made, and nothing once it is deleted', async () => {
  const { sandbox, routers, floatingIps, publicId, prefix } = await openSimulated({
    images: ['extra'],
    networks: [{ name: 'extra' }],
  });
  expect(sandbox.objects()).toEqual([]);
  const router = await routers.make({ external_gateway_info: { network_id: await publicId() } });
  const floating = await floatingIps.make({ floating_network_id: await publicId() });
  expect(sandbox.objects()).toEqual([
    { kind: 'router', id: router.id, name: prefix, body: router },
    { kind: 'floatingip', id: floating.id, name: '', body: floating },
  ]);
  await routers.delete(router.id);
  await floatingIps.delete(floating.id);
  expect(sandbox.objects()).toEqual([]);
});

test('every address of a pool is given out once, and a freed one again', async () => {
  const { subnetOn, ports } = await openSimulated();
  const { network_id } = await subnetOn('10.1.0.0/28', { gateway_ip: '10.1.0.5' });
  const made = [];
  for (let count = 0; count < 13; count++) made.push(await ports.make({ network_id }));
  const hosts = made.map(({ fixed_ips }) => Number(fixed_ips[0].ip_address.split('.')[3]));
  expect(hosts.toSorted((a, b) => a - b)).toEqual([1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14]);
  await expectOutcome(ports.make({ network_id }), '409 IpAddressGenerationFailure');
  await ports.delete(made[3].id);
  expect((await ports.make({ network_id })).fixed_ips).toEqual(made[3].fixed_ips);
});

test('a listing longer than a page is linked on', async () => {
  const { cloud, volumes } = await openSimulated({ pageSize: 2 });
  for (let count = 0; count < 5; count++) await volumes.make({ size: 1 });
  expect((await cloud.volume.get(['volumes'])).volumes).toHaveLength(2);
  expect(await volumes.list({})).toHaveLength(5);
});

test('an administrator may set what policy keeps from members', async () => {
  const { networks, floatingIps, publicId } = await openSimulated({ admin: true });
  expect(await networks.make({ shared: true, 'provider:network_type': 'vlan' })).toMatchObject({
    shared: true,
  });
  const wanted = { floating_network_id: await publicId(), floating_ip_address: '172.24.9.9' };
  expect(await floatingIps.make(wanted)).toMatchObject(wanted);
  await expectOutcome(floatingIps.make(wanted), '409 IpAddressAlreadyAllocated');
});

describe('time', () => {
  test('a server is busy until its build time has passed', async () => {
    const { boot, servers, clock } = await openWithServers({ pace: 10 });
    const { id } = await boot({});
    await clock.sleep(3999);
    expect((await servers.get(id)).status).toBe('BUILD');
    await expectOutcome(servers.act(id, { suspend: null }), '409 conflictingRequest busy');
    await clock.sleep(1);
    expect((await servers.get(id)).status).toBe('ACTIVE');
  });

  test('a delete overtakes a build', async () => {
    const { boot, servers, clock, sandbox, networks } = await openWithServers();
    const [{ id: uuid }] = await networks.list({ name: 'private' });
    await servers.delete((await boot({ networks: [{ uuid }] })).id);
    expect(kindsOf(sandbox)).toEqual(['server']);
    await clock.sleep(1000);
    expect(kindsOf(sandbox)).toEqual([]);
  });

  test('of two servers that race for a port, the second ends in error with no ports', async () => {
    const { boot, servers, ports, subnetOn } = await openWithServers();
    const { network_id } = await subnetOn('10.1.0.0/24');
    const { id: port } = await ports.make({ network_id });
    const first = await boot({ networks: [{ port }] });
    const second = await boot({ networks: [{ uuid: network_id }, { port }] });
    expect((await servers.reaches(second.id, 'ERROR')).fault.message).toContain(port);
    expect(await ports.list({ network_id })).toMatchObject([{ id: port, device_id: first.id }]);
  });
});

test('failNext fails one server or volume', async () => {
  const { sandbox, boot, servers, volumes } = await openWithServers();
  sandbox.failNext('server');
  sandbox.failNext('volume');
  await expectOutcome(boot({ flavorRef: 'none' }), '400 badRequest');
  for (const [server, volume] of [
    ['ERROR', 'error'],
    ['ACTIVE', 'available'],
  ]) {
    expect((await servers.reaches((await boot({})).id, server)).status).toBe(server);
    expect((await volumes.reaches((await volumes.make({ size: 1 })).id, volume)).status).toBe(volume);
  }
});

describe('quotas', () => {
  test('each service refuses in its own way, and frees what is deleted', async () => {
    const { sandbox, networks, volumes, boot, servers } = await openWithServers({
      quotas: { 'compute.cores': 2 },
    });
    sandbox.setQuota('network.network', 2);
    sandbox.setQuota('volume.gigabytes', 3);
    const server = await boot({ flavorRef: '3' });
    const { id } = await volumes.reaches((await volumes.make({ size: 2 })).id, 'available');

    for (const [request, status] of [
      [() => networks.make({}), 409],
      [() => boot({}), 403],
      [() => volumes.make({ size: 2 }), 413],
      [() => volumes.act(id, { 'os-extend': { new_size: 4 } }), 413],
    ])
      await expect(request()).rejects.toMatchObject({ code: 'quota-exceeded', facts: { status } });

    await servers.delete(server.id);
    await servers.gone(server.id);
    await expectOutcome(boot({}), 'ok');
  });

  test('a request that is refused midway leaves nothing', async () => {
    const { sandbox, groups } = await openSimulated({ quotas: { 'network.security_group_rule': 5 } });
    await expectOutcome(groups.make({}), '409 OverQuota');
    expect(sandbox.objects()).toEqual([]);
  });
});

test('a backup outlives its volume, and brings back its labels', async () => {
  const { volumes, backups, cloud } = await openSimulated();
  const original = await volumes.reaches(
    (await volumes.make({ size: 2, name: 'data', metadata: { a: '1' } })).id,
    'available',
  );
  const { id } = await backups.make({ volume_id: original.id });
  expect((await volumes.get(original.id)).status).toBe('backing-up');
  await backups.reaches(id, 'available');
  await volumes.delete(original.id);

  const target = await volumes.reaches(
    (await volumes.make({ size: 2, metadata: { b: '2' } })).id,
    'available',
  );
  await cloud.volume.post(['backups', id, 'restore'], { restore: { volume_id: target.id } });
  expect(await volumes.reaches(target.id, 'available')).toMatchObject({
    name: 'data',
    metadata: { a: '1', b: '2' },
  });
  await expectOutcome(volumes.make({ backup_id: id, size: 1 }, { microversion: '3.47' }), '400 badRequest');
  await expectOutcome(volumes.make({ backup_id: id }), '400 badRequest');
});

test('a volume retyped to multiattach can be on two servers', async () => {
  const { volumes, servers, boot, cloud, until } = await openWithServers({
    volumeTypes: [{ name: 'shared', multiattach: true }],
  });
  const { id } = await volumes.reaches((await volumes.make({ size: 1 })).id, 'available');
  await volumes.act(id, { 'os-retype': { new_type: 'shared' } });
  expect(await volumes.reaches(id, 'available')).toMatchObject({ volume_type: 'shared', multiattach: true });
  for (const server of [await boot({}), await boot({})]) {
    await servers.reaches(server.id, 'ACTIVE');
    await cloud.compute.post(
      ['servers', server.id, 'os-volume_attachments'],
      { volumeAttachment: { volumeId: id } },
      RECENT,
    );
  }
  expect(await until(async () => (await volumes.get(id)).attachments[1])).toMatchObject({ volume_id: id });
});

test('a flavor with room takes swap and ephemeral disks', async () => {
  const { boot, imageId } = await openWithServers({ flavors: [{ name: 'roomy', swap: 512, ephemeral: 2 }] });
  const root = {
    source_type: 'image',
    destination_type: 'local',
    uuid: await imageId('cirros'),
    boot_index: 0,
  };
  const blank = (volume_size, guest_format) => ({
    source_type: 'blank',
    destination_type: 'local',
    volume_size,
    guest_format,
  });
  const bootWith = (...disks) => boot({ flavorRef: 'roomy', block_device_mapping_v2: [root, ...disks] });
  await expectOutcome(bootWith(blank(512, 'swap'), blank(2)), 'ok');
  await expectOutcome(bootWith(blank(2), blank(1)), '400 badRequest');
});

describe('over HTTP', () => {
  function open() {
    const clock = steppedClock();
    const sandbox = createSandbox({ clock, tokenLifetime: 60_000 });
    const send = (method, path, headers = {}, body = undefined) =>
      sandbox.transport({ method, url: `http://here.test:8004${path}`, headers, body });
    const authenticate = (method, proof, scope) =>
      send(
        'POST',
        '/identity/v3/auth/tokens',
        {},
        JSON.stringify({ auth: { identity: { methods: [method], [method]: proof }, scope } }),
      );
    return { clock, sandbox, send, authenticate };
  }
  const demo = { name: 'demo', domain: { name: 'Default' } };
  const password = { user: { ...demo, password: 'secret' } };

  test('each way to log in gives a catalog on the host that was asked', async () => {
    const { authenticate } = open();
    const first = await authenticate('password', password, { project: demo });
    const byToken = await authenticate('token', { id: first.headers['x-subject-token'] }, { project: demo });
    const byCredential = await authenticate('application_credential', { id: 'demo', secret: 'secret' });
    for (const { body } of [first, byToken, byCredential])
      expect(JSON.parse(body).token.catalog[0].endpoints[0].url).toBe('http://here.test:8004/identity/v3');
    expect((await authenticate('application_credential', { id: 'demo', secret: 'wrong' })).status).toBe(401);
    expect((await authenticate('password', password, { project: { ...demo, name: 'admin' } })).status).toBe(
      401,
    );
  });

  test('a token expires, and the client logs in again', async () => {
    const { authenticate, send, clock, sandbox } = open();
    const cloud = await logIn(sandbox, clock);
    const { headers } = await authenticate('password', password, { project: demo });
    const list = () => send('GET', '/network/v2.0/networks', { 'x-auth-token': headers['x-subject-token'] });
    expect((await list()).status).toBe(200);
    await clock.sleep(60_000);
    expect((await list()).status).toBe(401);
    expect(await outcome(cloud.network.get(['networks']))).toBe('ok');
  });

  test('a malformed request is refused, never thrown', async () => {
    const { authenticate, send } = open();
    const token = {
      'x-auth-token': (await authenticate('password', password, { project: demo })).headers[
        'x-subject-token'
      ],
    };
    const replies = await Promise.all([
      send('POST', '/network/v2.0/networks', token, '{'),
      send('POST', '/network/v2.0/networks', token, '[]'),
      send('POST', '/compute/v2.1/servers', token),
      send('GET', '/network/v2.0/networks/%ff', token),
      send('GET', '/network/v2.0/vpn/vpnservices', token),
      send('GET', '/dns/v2/zones', token),
      send('GET', '/compute/v2.1/flavors', { ...token, 'openstack-api-version': 'compute 2.200' }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([400, 400, 400, 400, 404, 404, 406]);
  });
});
