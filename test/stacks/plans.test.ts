import { describe, expect, test } from 'vitest';
import { Source } from '../../src/document/index.ts';
import { applySavedPlan, savedPlan } from '../support/requests.ts';
import { deployRequest, errorCodesOf, errorsOf } from '../support/world.ts';
import { broken, net, param, port, ref, resource, startStack, subnet, volume } from './stack.ts';

/** Gives the name of the network `from` to the network `to`. */
async function moveName({ cloud }, name, from, to) {
  await cloud.network.put(['networks', from], { network: { name: 'former' } });
  await cloud.network.put(['networks', to], { network: { name } });
}

test('planning writes nothing, to the cloud or to the state', async () => {
  const stack = await startStack();
  expect((await stack.plan({ net: net(), port: port() })).actions).toEqual({ net: 'create', port: 'create' });
  expect(stack.world.writes).toEqual([]);
  expect(await stack.world.storage.database.selectFrom('stacks').selectAll().execute()).toEqual([]);
});

test('an object that has vanished is made again, with what used it, or needs no deleting', async () => {
  const stack = await startStack();
  const resources = { net: net(), subnet: subnet('10.0.0.0/24'), other: net() };
  await stack.up(resources);
  await stack.remove(await stack.idOf('net'));

  const { changes } = await stack.up(resources);
  expect(changes).toMatchObject([
    { resource: 'net', action: 'replace', reason: 'it has vanished from the cloud' },
    { resource: 'subnet', action: 'replace' },
  ]);
  expect(await stack.live('subnet')).toMatchObject({ network_id: await stack.idOf('net') });
  await stack.expectSettled();
  await stack.remove(await stack.idOf('other'));
  await stack.down();
});

test('a name that has moved changes nothing, and is followed only by a replacement', async () => {
  const stack = await startStack();
  const first = await stack.outside('Neutron::Net', { name: 'shared' });
  const second = await stack.outside('Neutron::Net');
  await stack.up({ port: port({ network: 'shared' }) });
  await moveName(stack, 'shared', first, second);

  const { actions, warnings } = await stack.up({ port: port({ network: 'shared', name: 'renamed' }) });
  expect(actions).toEqual({ port: 'update' });
  expect(warnings).toMatchObject([{ code: 'name-moved' }]);
  expect(await stack.live('port')).toMatchObject({ network_id: first });

  await stack.remove(await stack.idOf('port'));
  await stack.up({ port: port({ network: 'shared' }) });
  expect(await stack.live('port')).toMatchObject({ network_id: second });
  await stack.expectSettled();
  await stack.world.down(stack.name);
  expect(stack.inventory()).toEqual([first, second].sort());
});

describe('a subnet that is replaced by an overlapping one', () => {
  const withCidr = (cidr) => ({
    net: net(),
    subnet: subnet(cidr),
    other: subnet('10.0.9.0/24'),
  });

  test('goes first, and a rollback makes it again', async () => {
    const stack = await startStack();
    await stack.up(withCidr('10.0.0.0/24'));
    const other = await stack.idOf('other');
    await errorsOf(stack.up({ ...withCidr('10.0.0.0/23'), broken: broken('subnet') }, { rollback: true }));
    expect(await stack.live('subnet')).toMatchObject({ cidr: '10.0.0.0/24' });
    await stack.expectSettled();

    expect((await stack.up(withCidr('10.0.0.0/23'))).actions).toEqual({ subnet: 'replace' });
    expect((await stack.live('net')).subnets.sort()).toEqual([await stack.idOf('subnet'), other].sort());
    await stack.finish();
  });

  test('is refused up front while a port that stays is on it', async () => {
    const stack = await startStack();
    const user = port({ fixed_ips: [{ subnet: ref('subnet') }] });
    await stack.up({ ...withCidr('10.0.0.0/24'), user });
    expect(await errorsOf(stack.up({ ...withCidr('10.0.0.0/23'), user }))).toMatchObject([
      { code: 'impossible-change', message: expect.stringContaining('"user" still uses it') },
    ]);
    expect(stack.world.writes).toEqual([]);
    await stack.finish();
  });
});

describe('an immutable', () => {
  const parameters = { label: { type: 'string', immutable: true } };
  const tier = { parameters, resources: { net: net({ name: param('label') }) } };
  const files = { 'tier.yaml': tier };

  test.each([
    [
      "property, such as a volume's size downwards,",
      (label) => [{ disk: volume({ size: label === 'a' ? 2 : 1 }) }],
    ],
    ['parameter', (label) => [tier.resources, { sections: { parameters }, parameters: { label } }]],
    ['nested parameter', (label) => [{ tier: { type: 'tier.yaml', properties: { label } } }, { files }]],
    [
      'nested parameter from parameter_defaults',
      (label) => [
        { tier: { type: 'tier.yaml' } },
        { files, environments: [{ parameter_defaults: { label } }] },
      ],
    ],
  ])('%s cannot be changed', async (_what, inputs) => {
    const stack = await startStack();
    await stack.up(...inputs('a'));
    expect(await errorCodesOf(stack.up(...inputs('b')))).toEqual(['impossible-change']);
    expect(stack.world.writes).toEqual([]);
    await stack.finish();
  });
});

describe('a run', () => {
  test('does less than "may be replaced" when the unknown turns out the same', async () => {
    const stack = await startStack();
    const resources = (name) => ({
      net: net({ name }),
      port: port({ network: { get_attr: ['net', 'show', 'id'] } }),
    });
    await stack.up(resources('a'));
    const id = await stack.idOf('port');
    expect((await stack.up(resources('b'))).actions).toEqual({ net: 'update', port: 'replace?' });
    expect(await stack.live('port')).toMatchObject({ id });
    await stack.finish();
  });

  test('stops before it does worse than its plan', async () => {
    const stack = await startStack();
    await stack.up({ net: net(), port: port({ name: 'a' }) });
    const [network, id] = [await stack.idOf('net'), await stack.idOf('port')];
    const renamed = { net: net(), port: port({ name: 'b' }) };
    expect(await errorCodesOf(stack.up(renamed, { approve: () => stack.remove(id) }))).toEqual([
      'plan-outdated',
    ]);
    expect(stack.inventory()).toEqual([network]);

    expect((await stack.up(renamed)).actions).toEqual({ port: 'replace' });
    await stack.finish();
  });

  test('shows that a group of unknown size may lose members, and keeps those that it need not lose', async () => {
    const stack = await startStack();
    const resources = (name) => ({
      source: net({ name }),
      group: resource('Heat::ResourceGroup', {
        count: { get_attr: ['source', 'name'] },
        resource_def: net(),
      }),
    });
    await stack.up(resources('2'));
    const kept = await stack.idOf('group/0');
    const { actions } = await stack.up(resources('1'));
    expect(actions).toMatchObject({ 'group/0': 'delete?', 'group/1': 'delete?' });
    expect(stack.inventory()).toEqual([await stack.idOf('source'), kept].sort());
    await stack.finish();
  });
});

describe('a saved plan', () => {
  const save = ({ world, name }, resources) =>
    world.command((session) => savedPlan(session, deployRequest(name, { resources })));
  const apply = ({ world, name }, text) =>
    world.command((session) => applySavedPlan(session, name, new Source('web.plan', text)));

  async function expectRefused(stack, text, code, message) {
    expect(await errorsOf(apply(stack, text))).toMatchObject([
      { code, message: expect.stringMatching(message) },
    ]);
    expect(stack.world.writes).toEqual([]);
  }

  test('creates or updates with no template, once', async () => {
    const stack = await startStack();
    for (const name of ['created', 'updated']) {
      const text = await save(stack, { net: net({ name }) });
      await apply(stack, text.replaceAll('\n', '\r\n'));
      expect(stack.world.sandbox.objects()).toMatchObject([{ name }]);
      await expectRefused(stack, text, 'plan-outdated', /stack .* has changed/);
    }
    expect((await stack.up({ net: net({ name: 'updated' }) })).actions).toEqual({});
    await stack.finish();
  });

  test('is refused for a stack that was taken down and built again', async () => {
    const stack = await startStack();
    await stack.up({ net: net() });
    const text = await save(stack, {});
    await stack.down();
    await stack.up({ net: net() });
    await expectRefused(stack, text, 'plan-outdated', /stack .* has changed/);
    await stack.finish();
  });

  test('is refused once an object has vanished', async () => {
    const stack = await startStack();
    await stack.up({ net: net() });
    const text = await save(stack, { net: net({ name: 'renamed' }) });
    await stack.remove(await stack.idOf('net'));
    await expectRefused(stack, text, 'plan-outdated', /cloud has changed/);
    await stack.down();
  });

  test('is refused once a name in it stands for another object', async () => {
    const stack = await startStack();
    const first = await stack.outside('Neutron::Net', { name: 'shared' });
    const text = await save(stack, { port: port({ network: 'shared' }) });
    await moveName(stack, 'shared', first, await stack.outside('Neutron::Net'));
    await expectRefused(stack, text, 'plan-outdated', /cloud has changed/);
  });

  test('is refused for another stack, and with another state', async () => {
    const stack = await startStack();
    const text = await save(stack, { net: net() });
    await expectRefused({ ...stack, name: 'other' }, text, 'wrong-plan', /is a plan for the stack/);
    await expectRefused(await startStack(), text, 'wrong-plan', /another state/);
  });

  test.each([
    ['empty', () => ''],
    ['cut short', (text) => text.slice(0, -40)],
    ['a template', () => 'heat_template_version: 2021-04-16\n'],
    ['other JSON', () => '[]'],
    ['damaged in its sealed part', (text) => text.replace('"sealed": "', '"sealed": "AAAA')],
    ['edited to show other changes', (text) => text.replace('"create"', '"update"')],
  ])('is refused when the file is %s', async (_how, damage) => {
    const stack = await startStack();
    await expectRefused(stack, damage(await save(stack, { net: net() })), 'wrong-plan', /^web\.plan /);
  });
});

test('a condition that hangs on an unknown is shown as uncertain, and then followed', async () => {
  const stack = await startStack();
  const files = {
    'tier.yaml': {
      parameters: { mode: { type: 'string' } },
      conditions: { on: { equals: [param('mode'), 'on'] } },
      resources: { optional: net({}, { condition: 'on' }) },
    },
  };
  const tier = { type: 'tier.yaml', properties: { mode: { get_attr: ['source', 'name'] } } };
  const up = async (name) => (await stack.up({ source: net({ name }), tier }, { files })).actions;

  expect(await up('off')).toMatchObject({ 'tier/optional': 'create?' });
  expect(stack.inventory()).toHaveLength(1);
  await up('on');
  expect(stack.inventory()).toHaveLength(2);
  await stack.expectSettled();
  expect(await up('off')).toMatchObject({ 'tier/optional': 'replace?' });
  expect(stack.inventory()).toHaveLength(1);
  await stack.finish();
});
