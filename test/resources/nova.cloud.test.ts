import { createPublicKey } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { restoreSnapshot, resumeStack, snapshotStack, suspendStack } from '../support/requests.ts';
import { errorCodesOf } from '../support/world.ts';
import { addressesOf, network, ref, resource, server, startStack } from './nova-stack.ts';

const public_key = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA';

const attribute = (...path) => ({ value: { get_attr: path } });

const imageId = async ({ cloud }, name) =>
  (await cloud.image.list(['images'], 'images', { query: { name } }))[0].id;

/** The bodies of the last command's requests to a route that ends so. */
const sentTo = ({ world }, ending) =>
  world.requests.filter(({ url, body }) => url.endsWith(ending) && body).map(({ body }) => JSON.parse(body));

const decoded = (base64) => Buffer.from(base64, 'base64').toString();

describe('key pairs', () => {
  const outputs = { public: attribute('key', 'public_key'), private: attribute('key', 'private_key') };

  test('a key is generated locally, and its private half is kept only on request', async () => {
    const stack = await startStack();
    const key = (properties) => ({ key: resource('Nova::KeyPair', { name: stack.name, ...properties }) });
    const imported = async () =>
      (await stack.cloud.compute.get(['os-keypairs', stack.name])).keypair.public_key;

    const saved = (await stack.up(key({ save_private_key: true }), { outputs })).outputs;
    expect(await imported()).toBe(saved.public);
    const modulus = Buffer.from(createPublicKey(saved.private).export({ format: 'jwk' }).n, 'base64url');
    expect(Buffer.from(saved.public.split(' ')[1], 'base64').subarray(-modulus.length)).toEqual(modulus);
    expect(JSON.stringify([stack.world.requests, stack.world.events])).not.toContain('PRIVATE KEY');

    const unsaved = (await stack.up(key({}), { outputs })).outputs;
    expect(unsaved).toEqual({ public: await imported(), private: '' });
    expect(unsaved.public).not.toBe(saved.public);
    await stack.finish();
  });

  test("someone else's key of the same name is neither taken nor deleted", async () => {
    const stack = await startStack();
    const theirs = await stack.outside('compute', 'os-keypairs', 'keypair', { name: stack.name, public_key });
    await expect(stack.up({ key: resource('Nova::KeyPair', { name: stack.name }) })).rejects.toThrow(
      /exists/,
    );
    await stack.world.down(stack.name);
    expect((await stack.cloud.compute.get(['os-keypairs', stack.name])).keypair.name).toBe(stack.name);
    await theirs.remove();
  });
});

test('a server gets its key, group, labels and attributes, even if every reply is lost', async () => {
  const stack = await startStack();
  const base = network('a', '10.77.1.0/24');
  await stack.up(base);
  stack.loseReplies();
  const names = ['name', 'first_address', 'addresses', 'tags', 'show'];
  const { outputs } = await stack.up(
    {
      ...base,
      key: resource('Nova::KeyPair', { name: stack.name }),
      group: resource('Nova::ServerGroup', { rules: { max_server_per_host: 2 } }),
      server: server({
        key_name: stack.name,
        scheduler_hints: { group: ref('group') },
        networks: [{ network: ref('a'), fixed_ip: '10.77.1.9' }],
        metadata: { count: 1, list: ['x', true] },
        tags: ['b', 'a'],
        config_drive: true,
        diskConfig: 'AUTO',
      }),
    },
    {
      outputs: {
        ...Object.fromEntries(names.map((name) => [name, attribute('server', name)])),
        cidr: attribute('server', 'addresses', ref('a'), 0, 'subnets', 0, 'cidr'),
      },
    },
  );

  const live = await stack.server();
  expect(live).toMatchObject({
    key_name: stack.name,
    server_groups: [await stack.idOf('group')],
    metadata: { count: '1', list: '["x", true]' },
    config_drive: 'True',
    'OS-DCF:diskConfig': 'AUTO',
  });
  expect(outputs).toMatchObject({ name: live.name, first_address: '10.77.1.9', tags: ['a', 'b'] });
  expect(outputs.addresses[await stack.idOf('a')]).toMatchObject([
    {
      addr: '10.77.1.9',
      version: 4,
      port: (await stack.interfaces())[0].id,
      subnets: [{ cidr: '10.77.1.0/24' }],
    },
  ]);
  expect(outputs.cidr).toBe('10.77.1.0/24');
  expect(JSON.stringify(outputs)).not.toContain('hearth:');
  await stack.finish();
});

describe('updating a server', () => {
  test('a name, metadata and tags that are taken away go back to those of a new server', async () => {
    const stack = await startStack();
    await stack.up({ server: server() });
    const { id, name } = await stack.server();

    const labels = { name: `${stack.name} é`, metadata: { role: 'web' }, tags: ['blue'] };
    await stack.up({ server: server(labels) });
    expect(await stack.server()).toMatchObject({ id, ...labels });

    await stack.up({ server: server() });
    const live = await stack.server();
    expect([live.id, live.name, live.metadata, live.tags]).toEqual([id, name, {}, []]);
    await stack.finish();
  });

  test('a new flavor resizes and confirms, through lost replies, and a rollback resizes back', async () => {
    const stack = await startStack();
    await stack.up({ server: server() });
    const id = await stack.idOf('server');

    await stack.rollBackFrom({ server: server({ flavor: 'm1.micro' }) });
    expect(await stack.server()).toMatchObject({
      id,
      status: 'ACTIVE',
      flavor: { original_name: 'm1.nano' },
    });

    stack.loseReplies();
    await stack.up({ server: server({ flavor: 'm1.micro' }) });
    expect(await stack.server()).toMatchObject({
      id,
      status: 'ACTIVE',
      flavor: { original_name: 'm1.micro' },
    });
    await stack.finish();
  });

  test('a resize that was left unconfirmed is undone by going back to the old flavor', async () => {
    const stack = await startStack();
    await stack.up({ server: server() });
    stack.world.fault = ({ body }) =>
      body?.includes('confirmResize') ? { kind: 'error-before', status: 403 } : undefined;
    await expect(stack.up({ server: server({ flavor: 'm1.micro' }) })).rejects.toThrow(/injected/);
    expect((await stack.server()).status).toBe('VERIFY_RESIZE');

    await stack.up({ server: server() });
    expect(await stack.server()).toMatchObject({ status: 'ACTIVE', flavor: { original_name: 'm1.nano' } });
    await stack.finish();
  });

  test('the flavor policy REPLACE makes a new server', async () => {
    const stack = await startStack();
    await stack.up({ server: server() });
    const old = await stack.idOf('server');
    const { actions } = await stack.up({
      server: server({ flavor: 'm1.micro', flavor_update_policy: 'REPLACE' }),
    });
    expect(actions).toEqual({ server: 'replace' });
    expect(await stack.idOf('server')).not.toBe(old);
    await stack.finish();
  });

  test.each([
    ['REBUILD', [false]],
    ['REPLACE', []],
  ])('a new image under the policy %s', async (image_update_policy, preserving) => {
    const stack = await startStack();
    const properties = { image_update_policy, metadata: { role: 'web' } };
    await stack.up({ server: server(properties) });
    const before = await stack.server();

    await stack.up({ server: server({ ...properties, image: 'fedora' }) });
    const after = await stack.server();
    expect(after).toMatchObject({
      status: 'ACTIVE',
      image: { id: await imageId(stack, 'fedora') },
      metadata: { role: 'web' },
    });
    expect(after.id === before.id).toBe(preserving.length > 0);
    expect(sentTo(stack, '/action').map(({ rebuild }) => rebuild.preserve_ephemeral)).toEqual(preserving);
    await stack.finish();
  });

  test('a rebuild asks to keep the ephemeral disk, and the stack recovers if Nova cannot', async () => {
    const stack = await startStack();
    await stack.up({ server: server() });
    const preserving = {
      server: server({ image: 'fedora', image_update_policy: 'REBUILD_PRESERVE_EPHEMERAL' }),
    };
    // Only bare metal can do it. Any other driver leaves the server in ERROR.
    await stack.up(preserving).catch((error) => expect(error.message).toContain('ephemeral'));
    expect(sentTo(stack, '/action')).toMatchObject([{ rebuild: { preserve_ephemeral: true } }]);

    await stack.up(preserving);
    expect(await stack.server()).toMatchObject({
      status: 'ACTIVE',
      image: { id: await imageId(stack, 'fedora') },
    });
    await stack.finish();
  });

  test('a new password is set in place, and shown nowhere', async () => {
    const stack = await startStack();
    await stack.up({ server: server({ admin_pass: 'first-marker' }) });
    const result = await stack.up({ server: server({ admin_pass: 'second-marker' }) });
    expect(sentTo(stack, '/action')).toEqual([{ changePassword: { adminPass: 'second-marker' } }]);
    expect(JSON.stringify([result.changes, stack.world.events])).not.toContain('-marker');
    await stack.finish();
  });

  test('a key pair that has been deleted stops neither an update nor a delete', async () => {
    const stack = await startStack();
    const key = await stack.outside('compute', 'os-keypairs', 'keypair', { name: stack.name, public_key });
    await stack.up({ server: server({ key_name: stack.name }) });
    await key.remove();

    await stack.up({ server: server({ key_name: stack.name, tags: ['still here'] }) });
    expect((await stack.server()).tags).toEqual(['still here']);
    await stack.up({ server: server() });
    expect((await stack.server()).key_name).toBeNull();
    await stack.finish();
  });

  test('nor does an image that has been deleted', async () => {
    const stack = await startStack();
    const { cloud, name } = stack;
    await stack.up({ source: server() });
    await cloud.compute.post(['servers', await stack.idOf('source'), 'action'], { createImage: { name } });
    const image = await imageId(stack, name);
    await stack.until(async () => (await cloud.image.get(['images', image])).status === 'active');
    await stack.up({ server: server({ image: name }) }).finally(() => cloud.image.delete(['images', image]));
    const id = await stack.idOf('server');

    await stack.up({ server: server({ image: name }) });
    expect(stack.world.writes).toEqual([]);
    await stack.up({ server: server() });
    expect(await stack.server()).toMatchObject({ id, image: { id: await imageId(stack, 'cirros') } });
    await stack.finish();
  });

  test('a server that has been deleted is made again, and the port that Hearth made for it goes', async () => {
    const stack = await startStack();
    const resources = {
      ...network('a', '10.77.1.0/24'),
      server: server({ networks: [{ subnet: ref('a0'), fixed_ip: '10.77.1.9' }] }),
    };
    await stack.up(resources);
    const old = await stack.idOf('server');
    await stack.cloud.compute.delete(['servers', old]);
    await stack.until(() =>
      stack.server().then(
        () => false,
        () => true,
      ),
    );

    await stack.up(resources);
    expect(addressesOf(await stack.interfaces())).toEqual(['10.77.1.9']);
    await stack.finish();
  });
});

describe('user data', () => {
  const booted = (stack) => decoded(sentTo(stack, '/servers')[0].server.user_data);

  test('RAW goes as it is, and the id of a software config stands for its text', async () => {
    const stack = await startStack();
    const text = '#!/bin/sh\r\necho héllo\n';
    await stack.up({ server: server({ user_data: text, user_data_format: 'RAW' }) });
    expect(booted(stack)).toBe(text);

    for (const user_data_format of ['SOFTWARE_CONFIG', 'RAW']) {
      const config = resource('Heat::SoftwareConfig', { config: '#!/bin/sh\ntrue\n' });
      await stack.up({ config, server: server({ user_data: ref('config'), user_data_format }) });
      expect(booted(stack)).toBe('#!/bin/sh\ntrue\n');
    }
    await stack.finish();
  });

  test("by default it goes in a multipart message, with the resource's metadata", async () => {
    const stack = await startStack();
    await stack.up({ server: { ...server({ user_data: '#!/bin/sh\ntrue\n' }), metadata: { role: 'web' } } });
    const message = booted(stack);
    expect(message).toMatch(/^Content-Type: multipart\/mixed/);
    expect(message).toContain('filename="cfn-userdata"\n\n#!/bin/sh\ntrue\n');
    expect(message).toContain('filename="cfn-init-data"\n\n{"role": "web"}');
    await stack.finish();
  });

  test('a change is ignored or rebuilds the server, as the policy says', async () => {
    const stack = await startStack();
    const under = (user_data_update_policy, user_data) => ({
      server: server({ user_data_format: 'RAW', user_data_update_policy, user_data }),
    });
    await stack.up(under('IGNORE', 'one'));
    const id = await stack.idOf('server');
    await stack.up(under('IGNORE', 'two'));
    expect(stack.world.writes).toEqual([]);

    await stack.up(under('REBUILD', 'three'));
    expect(sentTo(stack, '/action').map(({ rebuild }) => decoded(rebuild.user_data))).toEqual(['three']);
    await stack.up(under('REBUILD', ''));
    expect(sentTo(stack, '/action').map(({ rebuild }) => rebuild.user_data)).toEqual([null]);
    expect(await stack.server()).toMatchObject({ id, status: 'ACTIVE' });
    await stack.finish();
  });

  test('a personality is injected', async () => {
    const stack = await startStack();
    await stack.up({ server: server({ personality: { '/etc/motd': 'hello' } }) });
    expect(sentTo(stack, '/servers')[0].server.personality).toEqual([
      { path: '/etc/motd', contents: 'aGVsbG8=' },
    ]);
    await stack.finish();
  });
});

test('a server with no networks is refused by a project that has several', async () => {
  const stack = await startStack();
  await expect(stack.up({ server: server({ networks: undefined }) })).rejects.toThrow(
    /Multiple possible networks/,
  );
  await stack.up({ server: server() });
  expect(await stack.interfaces()).toEqual([]);
  expect(await errorCodesOf(stack.up({ server: server({ networks: [] }) }))).toEqual(['ambiguous-network']);
  await stack.finish();
});

test('a server is suspended, resumed, copied and restored', async () => {
  const stack = await startStack();
  const { world, name } = stack;
  await stack.up({ server: server() });
  const before = await stack.server();

  await world.command((session) => suspendStack(session, name, {}));
  expect((await stack.server()).status).toBe('SUSPENDED');
  await world.command((session) => resumeStack(session, name, {}));
  expect((await stack.server()).status).toBe('ACTIVE');

  await world.command((session) => snapshotStack(session, name, 'first', {}));
  await world.command((session) => restoreSnapshot(session, name, 'first', { approve() {} }));
  const { id, image } = await stack.server();
  expect(id).toBe(before.id);
  expect(image.id).not.toBe(before.image.id);

  await world.down(name);
  await expect(stack.cloud.image.get(['images', image.id])).rejects.toThrow(/404/);
});
