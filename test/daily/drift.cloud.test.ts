import { expect, test } from 'vitest';
import { detectDrift } from '../../src/operations/index.ts';
import { net, param, port, ref, resource, server, startStack, subnet, volume } from '../stacks/stack.ts';
import { restoreSnapshot, snapshotStack } from '../support/requests.ts';

const ssh = { protocol: 'tcp', port_range_min: 22, port_range_max: 22 };

async function driftOf(stack) {
  const { drifted } = await stack.run(detectDrift);
  expect(stack.world.writes).toEqual([]);
  return Object.fromEntries(drifted.map(({ resource: address, ...finding }) => [address, finding]));
}

async function resize({ cloud, world, object }, id, flavor) {
  const flavors = await cloud.compute.list(['flavors'], 'flavors');
  const reach = async (status) => {
    while ((await object(id)).status !== status) await world.clock.sleep(500);
  };
  const flavorRef = flavors.find(({ name }) => name === flavor).id;
  await cloud.compute.post(['servers', id, 'action'], { resize: { flavorRef } });
  await reach('VERIFY_RESIZE');
  await cloud.compute.post(['servers', id, 'action'], { confirmResize: null });
  await reach('ACTIVE');
}

test('a rule added, a port disabled, a server resized and a volume deleted are reported, then put right', async () => {
  const stack = await startStack();
  const { network } = stack.cloud;
  const resources = {
    net: net(),
    subnet: subnet('10.4.0.0/24'),
    group: resource('Neutron::SecurityGroup', { rules: [ssh] }),
    port: port({}, { depends_on: 'subnet' }),
    server: server(),
    volume: volume(),
  };
  await stack.up(resources);
  expect(await driftOf(stack)).toEqual({});

  const [group, portId, serverId, volumeId] = await Promise.all(
    ['group', 'port', 'server', 'volume'].map(stack.idOf),
  );
  const rules = async () => {
    const all = await network.list(['security-group-rules'], 'security_group_rules', {
      query: { security_group_id: group },
    });
    return all.map(({ id }) => id).sort();
  };
  const [rulesBefore, { flavor }] = [await rules(), await stack.live('server')];
  const telnet = { security_group_id: group, direction: 'ingress', ...ssh, port_range_max: 23 };
  await network.post(['security-group-rules'], { security_group_rule: telnet });
  await network.put(['ports', portId], { port: { admin_state_up: false } });
  await resize(stack, serverId, 'm1.tiny');
  await stack.remove(volumeId);

  const found = await driftOf(stack);
  expect(Object.keys(found).sort()).toEqual(['group', 'port', 'server', 'volume']);
  expect(found).toMatchObject({
    group: { state: 'changed', properties: [{ property: 'rules' }] },
    port: { state: 'changed', properties: [{ property: 'admin_state_up', expected: true, actual: false }] },
    server: { state: 'changed', properties: [{ property: 'flavor', expected: 'm1.nano' }] },
    volume: { state: 'gone' },
  });
  expect(JSON.stringify(found.group.properties[0].actual)).toContain('23');

  expect((await stack.plan(resources)).actions).toEqual({ volume: 'replace' });
  const { actions } = await stack.up(resources, { fixDrift: true });
  expect(actions).toEqual({ group: 'update', port: 'update', server: 'update', volume: 'replace' });
  expect(await rules()).toEqual(rulesBefore);
  expect(await stack.object(portId)).toMatchObject({ admin_state_up: true });
  expect(await stack.object(serverId)).toMatchObject({ flavor, status: 'ACTIVE' });
  expect(await stack.live('volume')).toMatchObject({ status: 'available' });
  expect(await driftOf(stack)).toEqual({});
  await stack.finish();
});

test('a change that the template has since taken up is not undone', async () => {
  const stack = await startStack();
  await stack.up({ net: net({ name: 'old' }) });
  await stack.cloud.network.put(['networks', await stack.idOf('net')], { network: { name: stack.name } });
  const { changes } = await stack.up({ net: net({ name: stack.name }) }, { fixDrift: true });
  expect(changes).toMatchObject([{ properties: [{ before: 'old', after: stack.name }] }]);
  await stack.finish();
});

test('a rule that was taken away comes back, in a nested stack too', async () => {
  const stack = await startStack();
  const { network } = stack.cloud;
  const files = {
    'inner.yaml': { resources: { group: resource('Neutron::SecurityGroup', { rules: [ssh] }) } },
  };
  const resources = { inner: { type: 'inner.yaml' } };
  await stack.up(resources, { files });
  const query = { security_group_id: await stack.idOf('inner/group'), direction: 'ingress' };
  const rules = () => network.list(['security-group-rules'], 'security_group_rules', { query });
  await network.delete(['security-group-rules', (await rules())[0].id]);

  expect(Object.keys(await driftOf(stack))).toEqual(['inner/group']);
  await stack.up(resources, { files, fixDrift: true });
  expect(await rules()).toMatchObject([ssh]);
  await stack.finish();
});

test('a value made from a secret is masked on both sides', async () => {
  const stack = await startStack();
  const options = {
    sections: { parameters: { secret: { type: 'string', hidden: true } } },
    parameters: { secret: 'hush-hush' },
  };
  const resources = { net: net({ name: param('secret') }) };
  await stack.up(resources, options);
  await stack.cloud.network.put(['networks', await stack.idOf('net')], { network: { name: 'hush-hush-2' } });

  expect((await driftOf(stack)).net.properties).toEqual([
    { property: 'name', expected: '******', actual: '******' },
  ]);
  expect(JSON.stringify(await stack.up(resources, { ...options, fixDrift: true }))).not.toContain('hush');
  expect(await stack.live('net')).toMatchObject({ name: 'hush-hush' });
  await stack.finish();
});

test('what another resource of the stack has added is no drift', async () => {
  const stack = await startStack();
  await stack.up({
    group: resource('Neutron::SecurityGroup'),
    rule: resource('Neutron::SecurityGroupRule', { security_group: ref('group'), ...ssh }),
  });
  expect(await driftOf(stack)).toEqual({});
  await stack.finish();
});

test('the image of a restored server is no drift, even after a later update', async () => {
  const stack = await startStack();
  await stack.up({ server: server() });
  await stack.run(snapshotStack, 'monday', {});
  await stack.run(restoreSnapshot, 'monday', { approve() {} });
  const { image } = await stack.live('server');
  expect(await driftOf(stack)).toEqual({});

  await stack.up({ server: server({ metadata: { later: 'change' } }) }, { fixDrift: true });
  expect(await driftOf(stack)).toEqual({});
  expect(await stack.live('server')).toMatchObject({ image });
  await stack.finish();
});
