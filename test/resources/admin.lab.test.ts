import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { connect, passwordSettings, readCloudSettings, unlessMissing } from '../../src/openstack/index.ts';
import { createWorld, errorCodesOf } from '../support/world.ts';
import { ref } from './scaling-stack.ts';

const keystone = (type, properties = {}) => ({ type: `OS::Keystone::${type}`, properties });

async function start() {
  const world = await createWorld({ settings: readCloudSettings({ cloud: 'lab-admin', env: process.env }) });
  const name = `admin-${randomUUID().slice(0, 8)}`;
  const idOf = (resource) => world.idOf(name, resource);
  const fetch = async (noun, id) => (await unlessMissing(world.cloud.keystone.get([`${noun}s`, id])))?.[noun];
  return {
    world,
    name,
    idOf,
    fetch,
    up: (resources, outputs = {}) => world.up(name, { resources, outputs }),
    read: async (noun, resource = noun) => fetch(noun, await idOf(resource)),
  };
}

it('manages a user, with its groups and roles', async () => {
  const { world, name, up, read, idOf, fetch } = await start();
  const onProject = (role) => [{ role, project: ref('project') }];
  const resources = (user, more = {}) => ({
    project: keystone('Project', { name, tags: user.email ? ['red'] : [] }),
    role: keystone('Role'),
    group: keystone('Group', { roles: onProject('reader') }),
    user: keystone('User', { name, password: 'first', ...user }),
    ...more,
  });
  const granted = async () => {
    const query = { 'user.id': await idOf('user'), effective: true };
    const all = await world.cloud.keystone.list(['role_assignments'], 'role_assignments', { query });
    return all.map(({ role }) => role.id);
  };

  const full = {
    email: 'a@example.org',
    default_project: name,
    groups: [ref('group')],
    roles: onProject(ref('role')),
  };
  const { outputs } = await up(resources(full), {
    home: { value: { get_attr: ['user', 'default_project_id'] } },
  });
  const [role, user, project] = await Promise.all(['role', 'user', 'project'].map(idOf));
  expect(outputs.home).toBe(project);
  expect(await read('project')).toMatchObject({ name, tags: ['red'], enabled: true });
  expect(await granted()).toEqual([expect.any(String), expect.any(String)]);

  const assignment = keystone('UserRoleAssignment', { user: ref('user'), roles: onProject(ref('role')) });
  await up(resources({ password: 'second' }));
  expect(await granted()).toEqual([]);
  expect((await read('user')).email ?? null).toBeNull();
  expect((await read('user')).default_project_id ?? null).toBeNull();
  expect((await read('project')).tags).toEqual([]);
  for (const key of ['assignment', 'renamed']) {
    await up(resources({ password: 'second' }, { [key]: assignment }));
    expect(await granted()).toEqual([role]);
  }
  const login = { authUrl: world.settings.authUrl, username: name, password: 'second', project: name };
  expect((await connect(passwordSettings(login))).identity.userId).toBe(user);

  await world.down(name);
  expect(await Promise.all([fetch('role', role), fetch('user', user), fetch('project', project)])).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

it('finds a user whose create call was never answered, and deletes an enabled domain', async () => {
  const { world, name, up, read, idOf, fetch } = await start();
  const resources = (domain) => ({
    domain: keystone('Domain', { name }),
    user: keystone('User', { name: 'demo', domain }),
    group: keystone('Group', { name: 'staff', domain }),
    grant: {
      ...keystone('GroupRoleAssignment', { group: ref('group'), roles: [{ role: 'reader', domain: name }] }),
    },
  });
  world.fault = ({ method, url }) =>
    method === 'POST' && url.endsWith('/users') ? { kind: 'reply-lost' } : undefined;
  await up(resources(name));
  const [domain, group] = await Promise.all(['domain', 'group'].map(idOf));
  expect(await read('user')).toMatchObject({ name: 'demo', domain_id: domain });
  expect(
    await world.cloud.keystone.list(['domains', domain, 'groups', group, 'roles'], 'roles'),
  ).toMatchObject([{ name: 'reader' }]);
  expect(await errorCodesOf(up(resources('default')))).toContain('impossible-change');

  const other = keystone('UserRoleAssignment', {
    user: `demo{${name}}`,
    roles: [{ role: 'reader', domain: name }],
  });
  await up({ ...resources(name), other });
  expect(
    await world.cloud.keystone.list(['domains', domain, 'users', await idOf('user'), 'roles'], 'roles'),
  ).toHaveLength(1);
  await world.down(name);
  expect(await fetch('domain', domain)).toBeUndefined();
});

it('manages entries of the catalog', async () => {
  const { world, name, up, read, idOf, fetch } = await start();
  // Disabled, so that no login's catalog changes.
  const resources = (id, url) => ({
    region: keystone('Region', { id, description: url }),
    service: keystone('Service', { type: name, enabled: false }),
    endpoint: keystone('Endpoint', {
      service: ref('service'),
      region: ref('region'),
      interface: 'public',
      url,
      enabled: false,
    }),
  });
  await up(resources(name, 'http://one.invalid'));
  const [service, endpoint] = await Promise.all(['service', 'endpoint'].map(idOf));
  const { actions } = await up(resources(`${name}-2`, 'http://two.invalid'));
  expect(actions).toEqual({ region: 'replace', endpoint: 'update' });
  expect(await read('endpoint')).toMatchObject({
    id: endpoint,
    region_id: `${name}-2`,
    url: 'http://two.invalid',
  });
  expect(await fetch('region', name)).toBeUndefined();
  await world.down(name);
  expect(await fetch('service', service)).toBeUndefined();
});

it('manages a volume type and its encryption', async () => {
  const { world, name, up, idOf } = await start();
  const { volume, identity } = world.cloud;
  const resources = (type, encryption) => ({
    type: { type: 'OS::Cinder::VolumeType', properties: { name, ...type } },
    encryption: {
      type: 'OS::Cinder::EncryptedVolumeType',
      properties: { provider: 'luks', volume_type: name, ...encryption },
    },
  });
  const restricted = {
    is_public: false,
    projects: ['admin'],
    description: 'slow',
    metadata: { a: 1, b: 'x' },
  };
  await up(resources(restricted, { key_size: 256, cipher: 'aes-xts-plain64' }));
  const route = ['types', await idOf('type')];
  const access = () => volume.list([...route, 'os-volume-type-access'], 'volume_type_access');
  expect((await volume.get(route)).volume_type).toMatchObject({
    is_public: false,
    extra_specs: { a: '1', b: 'x' },
  });
  expect(await access()).toMatchObject([{ project_id: identity.projectId }]);
  expect(await volume.get([...route, 'encryption'])).toMatchObject({
    key_size: 256,
    cipher: 'aes-xts-plain64',
  });

  await up(resources({ metadata: { b: 'y' } }, { control_location: 'back-end' }));
  const { is_public, description, extra_specs } = (await volume.get(route)).volume_type;
  expect([is_public, description, extra_specs]).toEqual([true, '', { b: 'y' }]);
  expect(await volume.get([...route, 'encryption'])).toMatchObject({
    key_size: null,
    cipher: null,
    control_location: 'back-end',
  });
  await up({ type: resources({ is_public: false }, {}).type });
  expect([await access(), await volume.get([...route, 'encryption'])]).toEqual([[], {}]);
  await world.down(name);
  expect(await unlessMissing(volume.get(route))).toBeUndefined();
});
