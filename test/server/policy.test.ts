import { expect, test } from 'vitest';
import { Source } from '../../src/document/index.ts';
import { ACTIONS } from '../../src/server/cfn/actions.ts';
import { DEFAULT_RULES } from '../../src/server/policy/defaults.ts';
import { readPolicy } from '../../src/server/policy/policy-file.ts';
import { takeAction } from './signing.ts';
import { hot, serveSandbox } from './support.ts';

const policyOf = (rules) => readPolicy([new Source('policy.yaml', JSON.stringify(rules))]);
const serveWith = (rules) => serveSandbox({ policy: policyOf(rules) });
const statusOf = async (client, ...request) => (await client.send(...request)).status;
const SYSTEM = { project: undefined, system: { all: true } };

const RANDOM = hot({
  resources: { secret: { type: 'OS::Heat::RandomString' } },
  outputs: { secret: { value: { get_attr: ['secret', 'value'] } } },
});

test('a rule replaces the default of the same name, and leaves the others', async () => {
  const { as, member, server, keystone } = await serveWith({
    'stacks:create': 'role:builder and project_id:%(project_id)s',
    'actions:check': 'role:reader',
    'stacks:update_no_change': 'role:reader',
    'cloudformation:ListStacks': '!',
  });
  const refused = await member.send('POST', '/stacks', { stack_name: 'a', template: RANDOM });
  expect([refused.status, refused.body.explanation]).toEqual([
    403,
    'You are not authorized to use stacks:create.',
  ]);
  const path = await as({ roles: ['builder', 'reader'] }).create('a', RANDOM);

  const reader = as({ roles: ['reader'] });
  expect(await statusOf(reader, 'POST', `${path}/actions`, { suspend: null })).toBe(403);
  expect(await statusOf(reader, 'POST', '/stacks/a/actions', { check: null })).toBe(302);
  expect(await statusOf(reader, 'POST', `${path}/actions`, { check: null })).toBe(200);
  expect((await reader.settled(path)).outputs[0].output_value).toBe('******');
  expect(await statusOf(reader, 'PATCH', path, { template: hot({}) })).toBe(403);
  expect(await statusOf(reader, 'PATCH', path, { parameters: {}, files: {} })).toBe(202);
  await member.settled(path);

  const keys = keystone.issueKeys({ user: 'bob', project: 'ours', roles: ['member'] });
  expect((await takeAction(server.cfnUrl, keys, { Action: 'ListStacks' })).status).toBe(403);
  expect((await takeAction(server.cfnUrl, keys, { Action: 'DescribeStacks' })).status).toBe(200);
  expect(Object.keys(DEFAULT_RULES)).toEqual(
    expect.arrayContaining([...ACTIONS.keys()].map((name) => `cloudformation:${name}`)),
  );
});

test("a type's rule holds wherever the type is used, and for stacks that already have it", async () => {
  const { as, member } = await serveWith({
    'resource_types:OS::Heat::RandomString': 'role:vault',
    'resource_types:OS::Neutron::*': '!',
    'resource_types:OS::Nova::Flavor': 'role:member',
    'resource_types:OS::Keystone::*': 'role:member',
  });
  const group = { type: 'OS::Heat::ResourceGroup', properties: { resource_def: { type: 'inner.yaml' } } };
  for (const request of [
    { template: hot({ resources: { net: { type: 'OS::Neutron::Net' } } }) },
    { template: hot({ resources: { group } }), files: { 'inner.yaml': RANDOM } },
    {
      template: hot({ resources: { alias: { type: 'My::Alias' } } }),
      environment: { resource_registry: { 'My::Alias': 'OS::Heat::RandomString' } },
    },
  ])
    expect(await statusOf(member, 'POST', '/stacks', { stack_name: 'a', ...request })).toBe(403);

  const { resource_types: listed } = await member.get('/resource_types');
  expect(listed).toEqual(expect.arrayContaining(['OS::Nova::Flavor', 'OS::Keystone::User']));
  expect(listed.filter((name) => /Neutron|RandomString|HostAggregate/.test(name))).toEqual([]);

  const path = await as({ roles: ['member', 'vault'] }).create('a', RANDOM);
  expect(await statusOf(member, 'DELETE', path)).toBe(403);
  expect(await statusOf(member, 'PUT', path, { template: hot({}) })).toBe(403);
});

test("where Keystone has an admin project, only that project's administrators reach the others", async () => {
  const { as, member, server } = await serveSandbox();
  const url = `${server.url}/v1/ours${await member.create('a', hot({}))}`;
  const admin = (is_admin_project) =>
    as({ project: 'theirs', roles: ['admin'], token: { is_admin_project } });
  expect(await statusOf(admin(true), 'GET', url)).toBe(200);
  expect(await statusOf(admin(false), 'GET', url)).toBe(403);
  expect((await admin(false).get('/stacks')).stacks).toEqual([]);
});

test('a system-scoped token passes only the rules that name system scope', async () => {
  const { as, member } = await serveWith({
    'stacks:show': '(role:reader and system_scope:all) or (role:reader and project_id:%(project_id)s)',
    'stacks:create': 'role:member or system_scope:all',
    'stacks:update': 'rule:deny_stack_user',
    'stacks:delete': 'role:admin and system_scope:all',
  });
  const path = await member.create('a', RANDOM);
  const system = as({ roles: ['admin', 'member', 'reader'], token: SYSTEM });
  expect((await system.get(path)).stack.outputs[0].output_value).toBe('******');
  expect(await statusOf(system, 'GET', '/stacks')).toBe(403);
  expect(await statusOf(system, 'PUT', path, { template: hot({}) })).toBe(403);
  expect(await statusOf(system, 'POST', '/stacks', { stack_name: 'b', template: hot({}) })).toBe(403);
  expect(await statusOf(system, 'DELETE', path)).toBe(204);
  expect((await member.settled(path)).stack_status).toBe('DELETE_COMPLETE');
});

test("the right to list every project's stacks shows their summaries alone", async () => {
  const { as, member, server } = await serveWith({ 'stacks:global_index': 'role:auditor' });
  const path = await member.create('a', RANDOM);
  const auditor = as({ project: 'theirs', roles: ['auditor', 'member'] });
  expect((await auditor.get('/stacks?global_tenant=true')).stacks).toMatchObject([{ project: 'ours' }]);
  expect((await auditor.get('/stacks')).stacks).toEqual([]);
  expect(await statusOf(auditor, 'GET', '/stacks/detail?global_tenant=true')).toBe(403);
  expect(await statusOf(auditor, 'GET', `${server.url}/v1/ours${path}`)).toBe(403);
});
