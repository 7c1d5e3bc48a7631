import { describe, expect, test } from 'vitest';
import { systemClock } from '../../src/openstack/index.ts';
import { cancelRun } from '../../src/operations/index.ts';
import { errorCodesOf } from '../support/world.ts';
import { broken, net, param, ref, resource, server, startStack } from './stack.ts';

test('a nested resource names its owner, and reads its facade, in any later command', async () => {
  const stack = await startStack();
  const label = { list_join: ['-', [stack.name, { resource_facade: 'deletion_policy' }]] };
  const files = {
    'middle.yaml': {
      resources: { inner: { type: 'inner.yaml', deletion_policy: 'Delete', metadata: { tier: 'db' } } },
      outputs: { facade: { value: { get_attr: ['inner', 'facade'] } } },
    },
    'inner.yaml': {
      resources: { net: net() },
      outputs: { facade: { value: { resource_facade: 'metadata' } } },
    },
  };
  const resources = { middle: { type: 'middle.yaml' } };
  const sections = { outputs: { facade: { value: { get_attr: ['middle', 'facade'] } } } };
  await stack.up(resources, { files, sections });

  const [middle, inner, network] = await stack.world.resources(stack.name);
  expect(middle).toMatchObject({ resource: 'middle', parentResource: null });
  expect(inner).toMatchObject({ resource: 'middle/inner', parentResource: 'middle', stackId: middle.id });
  expect(network).toMatchObject({ resource: 'middle/inner/net', parentResource: 'inner', stackId: inner.id });

  files['inner.yaml'].resources.net = net({ name: label });
  const { outputs } = await stack.up(resources, { files, sections });
  expect(outputs).toEqual({ facade: { tier: 'db' } });
  expect(await stack.object(network.id)).toMatchObject({ name: `${stack.name}-Delete` });
  await stack.finish();
});

describe("a change in a file's content alone", () => {
  const node = server({ user_data_format: 'RAW', user_data: { get_file: 'a.sh' } });
  const withScript = (script) => ({ files: { 'a.sh': script, 'node.yaml': { resources: { node } } } });

  test.each([
    ['node', { node }],
    ['tier/node', { tier: { type: 'node.yaml' } }],
  ])('replaces %s, and a rollback returns to the old content', async (address, resources) => {
    const stack = await startStack();
    await stack.up(resources, withScript('echo one'));
    const first = await stack.idOf(address);

    const failing = { ...resources, broken: broken(...Object.keys(resources)) };
    await expect(stack.up(failing, { ...withScript('echo two'), rollback: true })).rejects.toThrow(/broken/);
    expect(await stack.idOf(address)).toBe(first);
    await stack.expectSettled();

    expect((await stack.plan(resources, withScript('echo two'))).actions).toEqual({ [address]: 'replace' });
    await stack.up(resources, withScript('echo two'));
    expect(await stack.object(first)).toBeUndefined();
    const boot = stack.world.requests.find(
      ({ method, url }) => method === 'POST' && url.endsWith('/servers'),
    );
    expect(atob(JSON.parse(boot.body).server.user_data)).toBe('echo two');
    expect(await stack.live(address)).toMatchObject({ status: 'ACTIVE' });
    await stack.finish();
  });
});

describe('a busy nested stack (scenario 10)', () => {
  const tier = { type: 'tier.yaml' };
  const files = (more) => ({ files: { 'tier.yaml': { resources: { net: net(), ...more } } } });
  const busy = files({
    handle: resource('Heat::WaitConditionHandle', { signal_transport: 'NO_SIGNAL' }),
    wait: resource('Heat::WaitCondition', { handle: ref('handle'), timeout: 43200 }, { depends_on: 'net' }),
  });

  async function expectCorrectable(stack) {
    const id = await stack.idOf('tier/net');
    const { tier: owner, 'tier/wait': wait } = await stack.statuses();
    expect([await stack.status(), owner, wait]).toEqual(Array(3).fill(expect.stringMatching(/_FAILED$/)));
    const stored = await (await stack.world.session()).store.resources(
      (await stack.world.resources(stack.name))[0].stackId,
    );
    expect(stored.filter(({ status }) => status === 'IN_PROGRESS')).toEqual([]);

    await stack.up({ tier }, files({ wait: resource('Heat::Delay') }));
    expect(await stack.idOf('tier/net')).toBe(id);
    await stack.finish();
  }

  test('stops when a sibling fails', async () => {
    const stack = await startStack();
    await stack.up({ tier }, files({}));
    const soon = resource('Heat::Delay', { min_wait: 1 });
    expect(await errorCodesOf(stack.up({ tier, soon, broken: broken('soon') }, busy))).toEqual([
      'test-failure',
    ]);
    await expectCorrectable(stack);
  });

  test('stops when the update is cancelled', async () => {
    const stack = await startStack({ clock: systemClock });
    await stack.up({ tier }, files({}));
    const update = errorCodesOf(stack.up({ tier }, busy));
    await stack.reported('tier/wait', 'CREATE_IN_PROGRESS');
    await stack.run(cancelRun, false);
    expect(await update).toEqual(['cancelled']);
    await expectCorrectable(stack);
  });
});

test('the plan sees a replacement two levels down, and what its new id forces (scenario 11)', async () => {
  const stack = await startStack();
  const parameters = { cidr: { type: 'string' }, network: { type: 'string' } };
  const properties = { cidr: param('cidr'), network: param('network') };
  const files = {
    'middle.yaml': {
      parameters,
      resources: { inner: { type: 'inner.yaml', properties } },
      outputs: { subnet: { value: { get_attr: ['inner', 'subnet'] } } },
    },
    'inner.yaml': {
      parameters,
      resources: { subnet: resource('Neutron::Subnet', properties) },
      outputs: { subnet: { value: ref('subnet') } },
    },
  };
  const fixed_ips = [{ subnet: { get_attr: ['middle', 'subnet'] } }];
  const resources = (cidr) => ({
    net: net(),
    middle: { type: 'middle.yaml', properties: { cidr, network: ref('net') } },
    port: resource('Neutron::Port', { network: ref('net'), fixed_ips }),
  });
  await stack.up(resources('10.84.0.0/24'), { files });
  const old = await stack.idOf('middle/inner/subnet');

  const { actions } = await stack.plan(resources('10.84.1.0/24'), { files });
  expect(actions).toEqual({
    middle: 'update',
    'middle/inner': 'update',
    'middle/inner/subnet': 'replace',
    port: 'update',
  });
  await stack.up(resources('10.84.1.0/24'), { files });
  const touched = stack.world.events.map(({ address }) => address).filter(Boolean);
  expect(new Set(touched)).toEqual(new Set(Object.keys(actions)));
  expect(await stack.object(old)).toBeUndefined();
  expect((await stack.live('port')).fixed_ips).toMatchObject([
    { subnet_id: await stack.idOf('middle/inner/subnet') },
  ]);
  await stack.finish();
});
