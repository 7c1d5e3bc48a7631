import { expect, test } from 'vitest';
import { hot, serveSandbox } from './support.ts';

const tester = (properties = {}) => ({ type: 'OS::Heat::TestResource', properties });

const INNER = hot({
  parameters: { word: { type: 'string' } },
  resources: { leaf: tester({ value: { get_param: 'word' } }) },
  outputs: { said: { value: { get_attr: ['leaf', 'output'] } } },
});
const TREE = hot({
  resources: {
    first: tester({ value: 'one' }),
    group: {
      type: 'OS::Heat::ResourceGroup',
      depends_on: 'first',
      properties: { count: 2, resource_def: { type: 'inner.yaml', properties: { word: 'w%index%' } } },
    },
  },
});

async function serveTree() {
  const service = await serveSandbox();
  const path = await service.member.create('web', TREE, { files: { 'inner.yaml': INNER } });
  const nestedAt = async (resource: string) =>
    (await service.member.get(resource)).resource.links.find(({ rel }) => rel === 'nested').href as string;
  return { ...service, path, nestedAt };
}

const summary = (events) => events.map((event) => `${event.resource_name} ${event.resource_status}`);

test('resources are listed to a depth, and filtered', async () => {
  const { member, path } = await serveTree();
  const names = async (query: string) =>
    (await member.get(`${path}/resources?${query}`)).resources
      .map(({ resource_name }) => resource_name)
      .join(' ');
  expect(await names('')).toBe('first group');
  expect(await names('nested_depth=1')).toBe('first group 0 1');
  expect(await names('nested_depth=2&type=OS::Heat::TestResource')).toBe('first leaf leaf');
  expect(await names('name=group&status=COMPLETE&action=CREATE')).toBe('group');
  expect(await names('status=FAILED')).toBe('');
  expect((await member.send('GET', `${path}/resources?colour=red`)).status).toBe(400);
  expect((await member.get(`${path}/resources?with_detail=true`)).resources[0]).toMatchObject({
    required_by: ['group'],
    attributes: { output: 'one' },
  });
  expect((await member.send('GET', `${path}/resources/absent`)).body.error.type).toBe('ResourceNotFound');
});

test('a nested stack has its own URL, name, parent, parameters, template and outputs', async () => {
  const { member, path, nestedAt } = await serveTree();
  const group = await nestedAt(`${path}/resources/group`);
  const second = await nestedAt(`${group}/resources/1`);
  const stack = await member.settled(second);
  expect(stack).toMatchObject({
    stack_status: 'CREATE_COMPLETE',
    parent: group.split('/').at(-1),
    parameters: { word: 'w1' },
    outputs: [{ output_value: 'w1' }],
  });
  expect(await member.get(`${second}/template`)).toEqual(INNER);
  expect(Object.keys((await member.get(`${group}/template`)).resources)).toEqual(['0', '1']);
  expect((await member.get(`${second}/resources/leaf`)).resource.parent_resource).toBe('1');
  expect((await member.send('GET', `/stacks/${stack.stack_name}`)).headers.get('location')).toBe(second);
  expect((await member.get('/stacks?show_nested=true')).stacks).toHaveLength(4);
  expect((await member.send('PUT', second, { template: INNER })).status).toBe(400);
});

test('events come newest first, in pages, and include nested stacks on request', async () => {
  const { member, path, nestedAt } = await serveTree();
  const { events } = await member.get(`${path}/events?sort_dir=asc`);
  expect(summary(events)).toEqual([
    'web CREATE_IN_PROGRESS',
    'first CREATE_IN_PROGRESS',
    'first CREATE_COMPLETE',
    'group CREATE_IN_PROGRESS',
    'group CREATE_COMPLETE',
    'web CREATE_COMPLETE',
  ]);
  expect((await member.get(`${path}/events`)).events).toEqual(events.toReversed());
  expect(
    summary((await member.get(`${path}/events?resource_name=first&resource_status=COMPLETE`)).events),
  ).toEqual(['first CREATE_COMPLETE']);
  expect((await member.get(events[2].links[0].href)).event).toMatchObject({
    ...events[2],
    resource_properties: { value: 'one' },
  });
  expect((await member.send('GET', `${path}/resources/absent/events`)).status).toBe(404);

  const group = await nestedAt(`${path}/resources/group`);
  const own = (await member.get(`${group}/events`)).events;
  expect(own).toHaveLength(6);
  expect(own[0].physical_resource_id).toBe(group.split('/').at(-1));

  for (const order of ['asc', 'desc']) {
    const query = `${path}/events?nested_depth=2&sort_dir=${order}`;
    const all = (await member.get(query)).events;
    expect(new Set(all.map(({ id }) => id)).size).toBe(20);
    for (const index of [0, 4, 5, 13, 19]) {
      const page = await member.get(`${query}&limit=3&marker=${all[index].id}`);
      expect(page.events).toEqual(all.slice(index + 1, index + 4));
    }
  }
});

test('the next update replaces a resource that is marked unhealthy, by its name or its id', async () => {
  const { member, path } = await serveTree();
  const first = async () => (await member.get(`${path}/resources/first`)).resource;
  const { physical_resource_id: id } = await first();
  const mark = (name: string, body: object) => member.send('PATCH', `${path}/resources/${name}`, body);
  expect((await mark('first', { mark_unhealthy: true, colour: 'red' })).status).toBe(400);
  expect((await mark(id, { mark_unhealthy: true, resource_status_reason: 'It hangs.' })).status).toBe(200);
  expect(await first()).toMatchObject({
    resource_status: 'CHECK_FAILED',
    resource_status_reason: 'It hangs.',
  });

  await member.send('PATCH', path, {});
  await member.settled(path);
  expect((await first()).physical_resource_id).not.toBe(id);
});

test('a hook holds a resource back until a signal clears it', async () => {
  const { member } = await serveSandbox();
  const environment = { resource_registry: { resources: { held: { hooks: 'pre-create' } } } };
  const path = await member.begin('web', hot({ resources: { held: tester() } }), { environment });
  await expect
    .poll(async () => (await member.get(`${path}/events`)).events[0])
    .toMatchObject({
      resource_status: 'INIT_COMPLETE',
      resource_status_reason: 'CREATE paused until Hook pre-create is cleared',
    });
  const clear = (unset_hook: string) => member.send('POST', `${path}/resources/held/signal`, { unset_hook });
  expect((await clear('pre-update')).status).toBe(400);
  expect((await clear('pre-create')).status).toBe(200);
  expect((await member.settled(path)).stack_status).toBe('CREATE_COMPLETE');
});

test('a restricted update is accepted, and then fails with an event on its resource', async () => {
  const { member } = await serveSandbox();
  const path = await member.create('web', hot({ resources: { fixed: tester({ value: 'a' }) } }));
  const environment = { resource_registry: { resources: { fixed: { restricted_actions: 'update' } } } };
  await member.send('PUT', path, {
    template: hot({ resources: { fixed: tester({ value: 'b' }) } }),
    environment,
  });
  expect((await member.settled(path)).stack_status).toBe('UPDATE_FAILED');
  const [event] = (await member.get(`${path}/resources/fixed/events`)).events;
  expect(event.resource_status_reason).toBe('update is restricted for resource.');
});
