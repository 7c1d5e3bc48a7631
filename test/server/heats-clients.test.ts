import { expect, test } from 'vitest';
import { hot, serveSandbox } from './support.ts';

// Each test sends what Magnum, Tacker or Kubernetes' cluster-autoscaler sends, and reads what it reads.

const NODE = hot({
  parameters: { flavor: { type: 'string', default: 'm1.tiny' } },
  resources: {
    node: {
      type: 'OS::Nova::Server',
      properties: { image: 'cirros', flavor: { get_param: 'flavor' }, networks: [{ network: 'private' }] },
    },
  },
  outputs: { 'OS::stack_id': { value: { get_resource: 'node' } } },
});
const files = { 'node.yaml': NODE };
const member = { type: 'node.yaml', properties: { flavor: { get_param: 'flavor' } } };
const withGroup = (type, properties) =>
  hot({
    parameters: { flavor: { type: 'string', default: 'm1.tiny' }, count: { type: 'number', default: 2 } },
    resources: { group: { type, properties } },
  });
const GROUPS = {
  ResourceGroup: withGroup('OS::Heat::ResourceGroup', {
    count: { get_param: 'count' },
    resource_def: member,
  }),
  AutoScalingGroup: withGroup('OS::Heat::AutoScalingGroup', {
    min_size: 1,
    max_size: 5,
    desired_capacity: { get_param: 'count' },
    resource: member,
  }),
};

async function groupStack(client, path) {
  const { links } = (await client.get(`${path}/resources/group`)).resource;
  return links.find(({ rel }) => rel === 'nested').href;
}

async function patched(client, path, body) {
  const { status, text } = await client.send('PATCH', path, body);
  expect(status, text).toBe(202);
  return client.settled(path);
}

/** Each server's id and flavor, as the cloud shows them. */
async function servers(client, path) {
  const { resources } = await client.get(
    `${path}/resources?nested_depth=2&type=OS::Nova::Server&with_detail=true`,
  );
  return Object.fromEntries(
    resources.map(({ parent_resource, attributes: { id, flavor } }) => [
      parent_resource,
      { id, flavor: flavor.original_name },
    ]),
  );
}

test.each(Object.keys(GROUPS))("a member of a %s is changed through the group's own stack", async (kind) => {
  const { member: client } = await serveSandbox();
  const path = await client.create('a', GROUPS[kind], { files });
  const group = await groupStack(client, path);
  const before = await servers(client, path);
  const [first, second] = Object.keys(before);
  const flavors = async () =>
    Object.values(await servers(client, path))
      .map(({ flavor }) => flavor)
      .sort();
  const withFlavor = async (flavor) => {
    const template = await client.get(`${group}/template`);
    template.resources[first].properties.flavor = flavor;
    return { stack_id: group, template };
  };

  expect((await patched(client, group, await withFlavor('m1.small'))).stack_status).toBe('UPDATE_COMPLETE');
  const edited = { [first]: { ...before[first], flavor: 'm1.small' }, [second]: before[second] };
  expect(await servers(client, path)).toEqual(edited);
  expect((await client.get(`${group}/template`)).resources[first].properties.flavor).toBe('m1.small');

  // An edit that cannot be planned is not kept, and one that was made outlasts an update that adds a member.
  expect((await patched(client, group, await withFlavor('no-such'))).stack_status).toBe('UPDATE_FAILED');
  expect((await patched(client, path, { parameters: { count: 3 } })).stack_status).toBe('UPDATE_COMPLETE');
  expect(await servers(client, path)).toMatchObject(edited);

  await patched(client, path, { parameters: { flavor: 'm1.medium' } });
  expect(await flavors()).toEqual(Array(3).fill('m1.medium'));
  await patched(client, path, { parameters: { flavor: 'm1.tiny' } });
  expect(await flavors()).toEqual(Array(3).fill('m1.tiny'));

  const { template } = await withFlavor({ get_param: 'flavor' });
  for (const body of [{ template }, { template: hot({}) }, { parameters: { a: 1 } }])
    expect((await client.send('PATCH', group, body)).status).toBe(400);
});

test("refs_map has a text for every member, and a failed member's reason has the cause", async () => {
  const { member: client, sandbox } = await serveSandbox();
  const path = await client.create('a', GROUPS.ResourceGroup, { files });
  const group = await groupStack(client, path);
  const { 0: first, 1: second } = await servers(client, path);
  sandbox.failNext('server');
  await patched(client, path, { parameters: { count: 3 } });

  expect((await client.get(group)).stack.outputs).toMatchObject([
    { output_key: 'refs_map', output_value: { 0: first.id, 1: second.id, 2: expect.any(String) } },
  ]);
  expect((await client.get(`${group}/resources/2`)).resource).toMatchObject({
    resource_status: 'CREATE_FAILED',
    resource_status_reason: expect.stringContaining('The server is in ERROR'),
  });
});

test('a server in error gives the reason from which Tacker learns its VDU, after a rollback too', async () => {
  const { member: client, sandbox } = await serveSandbox();
  const template = hot({ resources: { 'VDU1-0': { type: 'node.yaml' } } });
  const firstLine = (reason) => reason.split('\n')[0];
  const created =
    'Resource CREATE failed: ResourceInError: resources.VDU1-0.resources.node: Went to status ERROR';

  sandbox.failNext('server');
  const path = await client.begin('a', template, { files });
  expect(firstLine((await client.settled(path)).stack_status_reason)).toBe(created);
  sandbox.failNext('server');
  expect(firstLine((await patched(client, path, {})).stack_status_reason)).toBe(
    'Resource UPDATE failed: resources.VDU1-0: Resource CREATE failed: ResourceInError: resources.node: Went to status ERROR',
  );

  sandbox.failNext('server');
  const undone = await client.begin('b', template, { files, disable_rollback: false });
  expect((await client.settled(undone)).stack_status_reason).not.toContain('ResourceInError');
  const query = 'resource_action=CREATE&resource_action=UPDATE&resource_status=FAILED&sort_dir=desc&limit=1';
  const { events } = await client.get(`${undone}/resources/b/events?${query}`);
  expect(firstLine(events[0].resource_status_reason)).toBe(created);
});

test('a volume that is marked unhealthy is replaced, unless the mark is taken off', async () => {
  const { member: client } = await serveSandbox();
  const path = await client.create(
    'a',
    hot({ resources: { v: { type: 'OS::Cinder::Volume', properties: { size: 1 } } } }),
  );
  const idAfter = async (...marks) => {
    for (const mark_unhealthy of marks) await client.send('PATCH', `${path}/resources/v`, { mark_unhealthy });
    await patched(client, path, {});
    return (await client.get(`${path}/resources/v`)).resource.attributes.id;
  };
  const original = await idAfter();
  expect(await idAfter(true, false)).toBe(original);
  expect(await idAfter(true)).not.toBe(original);
});

test('an update puts drift right only if it asks to converge', async () => {
  const { member: client, server } = await serveSandbox();
  const path = await client.create(
    'a',
    hot({ resources: { net: { type: 'OS::Neutron::Net', properties: { name: 'ours' } } } }),
  );
  const shown = async () => (await client.get(`${path}/resources/net`)).resource.attributes;
  const { cloud } = await server.service.callers.identify(client.token);
  await cloud.network.put(['networks', (await shown()).id], { network: { name: 'changed' } });

  await patched(client, path, { converge: false });
  expect((await shown()).name).toBe('changed');
  const { body } = await client.send('PATCH', `${path}/preview`, { converge: true });
  expect(body.resource_changes.updated).toHaveLength(1);
  await patched(client, path, { converge: true });
  expect((await shown()).name).toBe('ours');
});
