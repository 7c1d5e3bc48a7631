import { expect, test } from 'vitest';
import { hot, serveSandbox } from './support.ts';

const value = (of: unknown) => ({ type: 'OS::Heat::Value', properties: { value: of } });

const ECHO = hot({
  description: 'Echoes.',
  parameters: { word: { type: 'string', default: 'plain' }, other: { type: 'string', default: 'none' } },
  resources: { echo: value({ get_param: 'word' }) },
  outputs: { said: { description: 'What was said.', value: { get_attr: ['echo', 'value'] } } },
});

test('a stack is created, shown, updated and deleted, and then stays readable by its id', async () => {
  const { member } = await serveSandbox();
  const made = await member.send('POST', '/stacks', { stack_name: 'web', template: ECHO, tags: 'a,b' });
  const path = `/stacks/web/${made.body.stack.id}`;
  expect([made.status, made.headers.get('location')]).toEqual([201, expect.stringContaining(path)]);
  expect(await member.settled(path)).toMatchObject({
    stack_status: 'CREATE_COMPLETE',
    stack_status_reason: 'Stack CREATE completed successfully',
    description: 'Echoes.',
    updated_time: null,
    tags: ['a', 'b'],
    parameters: { word: 'plain', 'OS::stack_id': made.body.stack.id, 'OS::project_id': 'ours' },
    outputs: [{ output_key: 'said', output_value: 'plain', description: 'What was said.' }],
  });

  expect((await member.send('PUT', path, { template: ECHO, parameters: { word: 'new' } })).status).toBe(202);
  expect(await member.settled(path)).toMatchObject({ stack_status: 'UPDATE_COMPLETE', tags: [] });
  expect((await member.get(`${path}/outputs/said`)).output.output_value).toBe('new');
  expect((await member.get(`${path}?resolve_outputs=False`)).stack).not.toHaveProperty('outputs');

  expect((await member.send('DELETE', path)).status).toBe(204);
  expect(await member.settled(path)).toMatchObject({
    stack_status: 'DELETE_COMPLETE',
    deletion_time: expect.stringMatching(/^\d{4}-.*:\d\dZ$/),
  });
  expect((await member.send('GET', '/stacks/web')).status).toBe(404);
  expect((await member.send('DELETE', path)).status).toBe(404);
  await member.create('web', ECHO);
});

test('a name, an id or an ARN redirects to the full path, with the query', async () => {
  const { member, server } = await serveSandbox();
  const path = await member.create('web', ECHO);
  const id = path.split('/').at(-1);
  const arn = `arn:openstack:heat::ours:stacks/web/${id}`;
  for (const name of ['web', id, arn, encodeURIComponent(arn), arn.replaceAll(':', '%3A')]) {
    const { status, headers } = await member.send('GET', `/stacks/${name}/events?limit=1`);
    expect([status, headers.get('location')]).toEqual([302, `${server.url}/v1/ours${path}/events?limit=1`]);
  }
  expect((await member.send('GET', `/stacks/other/${id}`)).status).toBe(404);
});

test('a PATCH keeps the template, values, environment and settings that it does not name', async () => {
  const { member } = await serveSandbox();
  const settings = { timeout_mins: 7, disable_rollback: false, tags: ['kept'] };
  const environment = { parameters: { word: 'first', other: 'given' } };
  const path = await member.create('web', ECHO, { environment, ...settings });

  await member.send('PATCH', path, { parameters: { word: 'second' } });
  expect(await member.settled(path)).toMatchObject({
    ...settings,
    parameters: { word: 'second', other: 'given' },
  });
  await member.send('PATCH', path, { clear_parameters: ['other'] });
  expect((await member.settled(path)).parameters).toMatchObject({ word: 'second', other: 'none' });
  expect(await member.get(`${path}/template`)).toEqual(ECHO);
  expect((await member.get(`${path}/environment`)).parameters).toEqual({ word: 'second' });
});

test('a float stays a float from the request to the answer', async () => {
  const { member } = await serveSandbox();
  const template = '{"heat_template_version": "2021-04-16", "outputs": {"n": {"value": [1.0, 1]}}}';
  const { body } = await member.send('POST', '/stacks', `{"stack_name": "web", "template": ${template}}`);
  const { text } = await member.send('GET', `/stacks/web/${body.stack.id}/outputs/n`);
  expect(text).toContain('[1.0, 1]');
});

test('a bad request is refused with the status and type that Heat gives, and nothing is stored', async () => {
  const { member } = await serveSandbox();
  await member.create('taken', ECHO);
  const server = { type: 'OS::Nova::Server', properties: { image: 'absent', flavor: 'm1.tiny' } };
  const refusals: [object, number, string][] = [
    [{ stack_name: 'taken' }, 409, 'StackExists'],
    [{ stack_name: '1st' }, 400, 'StackValidationFailed'],
    [{ stack_name: null }, 400, 'HTTPBadRequest'],
    [{ template: null }, 400, 'HTTPBadRequest'],
    [{ timeout_mins: -1 }, 400, 'HTTPBadRequest'],
    [{ disable_rollback: 'maybe' }, 400, 'HTTPBadRequest'],
    [{ tags: [1] }, 400, 'HTTPBadRequest'],
    [{ parameters: { typo: 1 } }, 400, 'UnknownUserParameter'],
    [{ template: hot({ parameters: { needed: { type: 'string' } } }) }, 400, 'UserParameterMissing'],
    [{ template: hot({ resources: { server } }) }, 400, 'StackValidationFailed'],
    [{ adopt_stack_data: '{}' }, 400, 'NotSupported'],
  ];
  for (const [change, code, type] of refusals) {
    const { body } = await member.send('POST', '/stacks', { stack_name: 'web', template: ECHO, ...change });
    expect(body, JSON.stringify(change)).toMatchObject({ code, error: { type, traceback: null } });
  }
  expect((await member.get('/stacks')).stacks).toHaveLength(1);
});

test('the errors that clients match have the words of Heat', async () => {
  const { member } = await serveSandbox();
  const messageOf = async (method: string, path: string, body: object) =>
    (await member.send(method, path, { stack_name: 'new', ...body })).body.error.message;

  const template = hot({ resources: { echo: value({ get_param: 'lost' }) } });
  expect(await messageOf('POST', '/stacks/preview', { template })).toMatch(
    /^Property error: : resources.echo.properties.value: : The Parameter \(lost\) was not provided\. .*:\d+/,
  );

  const fixed = hot({ parameters: { size: { type: 'number', default: 1, immutable: true } } });
  const path = await member.create('web', fixed);
  expect(await messageOf('PATCH', path, { parameters: { size: 2 } })).toContain(
    'The following parameters are immutable and may not be updated: size',
  );

  const facade = {
    template: hot({ resources: { one: { type: 'My::Type' } } }),
    environment: {
      resource_registry: { 'My::Type': 'all.yaml', resources: { one: { 'My::Type': 'one.yaml' } } },
    },
    files: { 'all.yaml': hot({ outputs: { address: { value: 1 } } }), 'one.yaml': hot({}) },
  };
  expect(await messageOf('POST', '/stacks', facade)).toBe(
    'Attribute address for facade My::Type missing in provider',
  );
});

test('an output that cannot be evaluated fails alone', async () => {
  const { member } = await serveSandbox();
  const inner = hot({ outputs: { good: { value: 1 }, bad: { value: { get_param: 'lost' } } } });
  const outputs = Object.fromEntries(
    ['good', 'bad'].map((key) => [key, { value: { get_attr: ['inner', key] } }]),
  );
  const template = hot({ resources: { inner: { type: 'inner.yaml' } }, outputs });
  const path = await member.create('web', template, { files: { 'inner.yaml': inner } });
  const [good, bad] = (await member.settled(path)).outputs;
  expect(good).toEqual({ output_key: 'good', output_value: 1, description: 'No description given' });
  expect(bad).toMatchObject({
    output_value: null,
    output_error: 'Error in inner output bad: The Parameter (lost) was not provided.',
  });
});

test('a list is filtered, sorted and paged', async () => {
  const { member } = await serveSandbox({ hiddenTags: ['unseen'] });
  const paths = new Map<string, string>();
  for (const [name, tags] of Object.entries({ b: 'x', a: 'x,y', d: 'unseen', c: 'y' }))
    paths.set(name, await member.create(name, hot({}), { tags }));
  const names = async (query: string) =>
    (await member.get(`/stacks?${query}`)).stacks.map(({ stack_name }) => stack_name).join('');

  const expected = {
    '': 'cab',
    'sort_dir=asc': 'bac',
    'sort_keys=stack_name': 'abc',
    'sort_keys=stack_status&sort_keys=stack_name&sort_dir=desc': 'cba',
    'show_hidden=true': 'cdab',
    'tags=x,y': 'a',
    'tags_any=x,y': 'cab',
    'not_tags=x,y': 'cb',
    'not_tags_any=x': 'c',
    'name=a&name=c': 'ca',
    'status=COMPLETE&action=CREATE': 'cab',
    'status=CREATE_FAILED': '',
    'username=bob': '',
    'limit=0': '',
    'marker=unknown': 'cab',
  };
  for (const [query, wanted] of Object.entries(expected)) expect(await names(query), query).toBe(wanted);

  const first = await member.get('/stacks?limit=2&with_count=true');
  expect(first.count).toBe(3);
  await member.send('DELETE', paths.get('a') as string);
  await member.settled(paths.get('a') as string);
  expect((await member.get(first.links[0].href)).stacks).toMatchObject([{ stack_name: 'b' }]);
  expect([await names(''), await names('show_deleted=true')]).toEqual(['cb', 'cab']);
  expect((await member.send('GET', '/stacks?sort_dir=up')).status).toBe(400);
});

test('a preview shows what a create would make and what an update would change, and does neither', async () => {
  const { member } = await serveSandbox();
  const random = (length: number) => ({ type: 'OS::Heat::RandomString', properties: { length } });
  const files = { 'inner.yaml': hot({ resources: { deep: value(1) } }) };
  const inner = { type: 'inner.yaml' };
  const password = { type: 'string', hidden: true, default: 'hunter22' };
  const before = {
    kept: value({ get_param: 'password' }),
    changed: value(1),
    made: random(4),
    gone: value(1),
    inner,
  };
  const template = hot({ parameters: { password }, resources: before });

  const preview = await member.send('POST', '/stacks/preview', { stack_name: 'web', template, files });
  expect(preview.text).not.toContain('hunter22');
  expect(preview.body.stack.resources.slice(2)).toMatchObject([
    { resource_name: 'made', resource_action: 'INIT', properties: { length: 4 } },
    { resource_name: 'gone' },
    [{ resource_name: 'deep', parent_resource: 'inner', stack_name: 'web-inner' }],
  ]);

  const path = await member.create('web', template, { files });
  const after = { kept: before.kept, changed: value(2), made: random(5), fresh: value(1), inner };
  const update = { template: { ...template, resources: after } };
  const { body } = await member.send('PATCH', `${path}/preview?show_nested=true`, update);
  const named = (...names: string[]) => names.map((resource_name) => ({ resource_name }));
  expect(body.resource_changes).toMatchObject({
    added: named('fresh'),
    deleted: named('gone'),
    replaced: named('made'),
    updated: named('changed', 'inner'),
    unchanged: named('kept', 'deep'),
  });
  expect((await member.settled(path)).stack_status).toBe('CREATE_COMPLETE');
});

test('what is abandoned stays in the cloud, and adopting its export takes it back', async () => {
  const { member, keystone } = await serveSandbox({ allowAbandon: true, allowAdopt: true });
  const inner = hot({ resources: { net: { type: 'OS::Neutron::Net' } } });
  const template = hot({
    parameters: { length: { type: 'number' } },
    resources: {
      inner: { type: 'inner.yaml' },
      random: { type: 'OS::Heat::RandomString', properties: { length: { get_param: 'length' } } },
    },
    outputs: {
      kept: { value: [{ get_attr: ['random', 'value'] }, { get_attr: ['inner', 'resource.net'] }] },
    },
  });
  const path = await member.create('web', template, {
    files: { 'inner.yaml': inner },
    parameters: { length: 9 },
  });
  const { outputs } = await member.settled(path);

  const { text } = await member.send('DELETE', `${path}/abandon`);
  expect((await member.send('GET', path)).status).toBe(404);
  expect(keystone.trusts.size).toBe(0);
  const adopted = await member.settled(await member.begin('again', undefined, { adopt_stack_data: text }));
  expect(adopted).toMatchObject({ stack_status: 'ADOPT_COMPLETE', outputs });
  expect(
    keystone.requests.filter(({ method, url }) => method !== 'GET' && url.includes('/networks')),
  ).toHaveLength(1);
});

test('an adoption fails, and makes nothing, where the export names no object', async () => {
  const { member, keystone } = await serveSandbox({ allowAdopt: true });
  const adopt_stack_data = {
    template: hot({ resources: { net: { type: 'OS::Neutron::Net' } } }),
    resources: {},
  };
  const path = await member.begin('web', undefined, { adopt_stack_data });
  expect((await member.settled(path)).stack_status).toBe('ADOPT_FAILED');
  expect((await member.get(`${path}/resources/net`)).resource.resource_status).toBe('ADOPT_FAILED');
  expect(keystone.requests.filter(({ url }) => url.includes('/networks'))).toEqual([]);
});
