import { describe, expect, test } from 'vitest';
import { abandonStack, destroyStack, setProtection } from '../support/requests.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';
import { crash } from './crash.ts';
import { broken, net, registry, resource, server, startStack, subnet, volume } from './stack.ts';

const network = (cidr, name = 'net') => ({ net: net({ name }), subnet: subnet(cidr) });

async function expectRefused(stack, work, ...codes) {
  expect(await errorCodesOf(work)).toEqual(codes);
  expect(stack.world.writes).toEqual([]);
}

describe('protection', () => {
  test('of a stack forbids down, abandon, deletion and replacement, and allows the rest', async () => {
    const stack = await startStack();
    await stack.up(network('10.0.0.0/24'));
    await stack.run(setProtection, '', true);

    await expectRefused(stack, stack.world.down(stack.name), 'protected');
    await expectRefused(
      stack,
      stack.run(abandonStack, false, async () => {}),
      'protected',
    );
    await expectRefused(stack, stack.up({ net: net({ name: 'net' }) }), 'protected');
    await expectRefused(stack, stack.plan(network('10.0.1.0/24')), 'protected');
    await stack.up({ ...network('10.0.0.0/24', 'renamed'), added: net() });

    await stack.run(setProtection, '', false);
    await stack.finish();
  });

  test('of a nested stack covers its members, and no resource with a longer name', async () => {
    const stack = await startStack();
    const group = (count) => resource('Heat::ResourceGroup', { count, resource_def: net() });
    await stack.up({ web: group(2), web2: net() });
    await stack.run(setProtection, 'web', true);
    await expectRefused(stack, stack.run(setProtection, 'wep', true), 'no-such-resource');
    await expectRefused(stack, stack.run(setProtection, 'web/0', false), 'not-protected');

    await expectRefused(stack, stack.up({ web: group(1) }), 'protected');
    await expectRefused(stack, stack.world.down(stack.name), 'protected', 'protected');
    await stack.up({ web: group(3) });
    await stack.run(setProtection, 'web', false);
    await stack.finish();
  });

  test('stands in the way of neither a retry nor a rollback', async () => {
    const stack = await startStack();
    await stack.up({});
    await stack.run(setProtection, '', true);
    await errorsOf(stack.up({ net: net(), broken: broken('net') }, { rollback: true }));
    await stack.expectNothingLeft();

    stack.world.sandbox.failNext('server');
    await errorsOf(stack.up({ server: server() }));
    expect((await stack.up({ server: server() })).actions).toEqual({ server: 'replace' });
    await stack.run(setProtection, '', false);
    await stack.finish();
  });
});

describe("a volume's data", () => {
  const careful = { allowDataLoss: false };
  const files = { 'tier.yaml': { resources: { disk: volume() } } };
  const backups = ({ world }) => world.sandbox.objects().filter(({ kind }) => kind === 'backup');

  test.each([
    ['removed', { disk: volume() }, {}],
    ['replaced', { disk: volume() }, { disk: volume({ image: 'cirros' }) }],
    ['in a nested stack that is removed', { tier: { type: 'tier.yaml' } }, {}],
  ])('is destroyed only when allowed, if the volume is %s', async (_how, before, after) => {
    const stack = await startStack();
    await stack.up(before, { files });
    const [id] = stack.inventory();
    expect((await stack.plan(after)).changes.filter(({ losesData }) => losesData)).toHaveLength(1);
    await expectRefused(stack, stack.up(after, careful), 'data-loss');

    await stack.up(after);
    expect(await stack.object(id)).toBeUndefined();
    await stack.finish();
  });

  test.each([
    ['an update', (stack) => stack.up({}, careful)],
    ['down', (stack) => stack.world.down(stack.name)],
  ])('is backed up under the deletion policy Snapshot, before %s deletes it', async (_by, remove) => {
    const stack = await startStack();
    await stack.up({ disk: volume({}, { deletion_policy: 'Snapshot' }) });
    const id = await stack.idOf('disk');
    await stack.expectSettled();
    await remove(stack);
    expect(stack.world.sandbox.objects()).toMatchObject([
      { kind: 'backup', body: { volume_id: id, status: 'available' } },
    ]);
  });

  test('is backed up anew if it has stayed in use since a failed delete', async () => {
    const stack = await startStack();
    const resources = { disk: volume({}, { deletion_policy: 'Snapshot' }) };
    await stack.up(resources);
    stack.world.fault = ({ method }) => (method === 'DELETE' ? { kind: 'error-before' } : undefined);
    await errorsOf(stack.up({}));
    expect(backups(stack)).toHaveLength(1);

    stack.world.fault = undefined;
    expect((await stack.up(resources)).actions).toEqual({ disk: 'update' });
    await stack.world.down(stack.name);
    expect(backups(stack)).toHaveLength(2);
  });

  test('is backed up once, though the delete crashes', async () => {
    const stack = await startStack();
    const { world, name } = stack;
    await stack.up({ disk: volume({}, { deletion_policy: 'Snapshot' }) });
    const isBackup = ({ method, url }) => method === 'POST' && url.endsWith('/backups');
    await crash(world, isBackup, (session) => destroyStack(session, { name, approve() {} }));
    await world.down(name);
    expect(world.sandbox.objects()).toMatchObject([{ kind: 'backup' }]);
  });

  test('needs the same consent under that policy if the volume is too broken to be backed up', async () => {
    const stack = await startStack();
    const { transport } = stack.world;
    let status = 'available';
    stack.world.transport = async (request) => {
      const response = await transport(request);
      return { ...response, body: response.body.replace('"status":"available"', `"status":"${status}"`) };
    };
    await stack.up({ disk: volume({}, { deletion_policy: 'Snapshot' }) });
    status = 'error';
    await expectRefused(stack, stack.up({}, careful), 'data-loss');
  });

  test('stays if its backup fails', async () => {
    const stack = await startStack();
    await stack.up({ disk: volume({}, { deletion_policy: 'Snapshot' }) });
    stack.world.fault = ({ method }) => (method === 'POST' ? { kind: 'error-before' } : undefined);
    await errorsOf(stack.up({}, careful));
    expect(await stack.live('disk')).toMatchObject({ status: 'available' });

    stack.world.fault = undefined;
    await stack.world.down(stack.name);
    expect(stack.inventory()).toEqual(backups(stack).map(({ id }) => id));
    expect(backups(stack)).toHaveLength(1);
  });
});

describe('the quota', () => {
  const group = (count) => ({ web: resource('Heat::ResourceGroup', { count, resource_def: server() }) });

  test('is compared with what a plan adds, at every level', async () => {
    const stack = await startStack({ sandbox: { quotas: { 'compute.instances': 2 } } });
    expect(await errorsOf(stack.up(group(3)))).toMatchObject([
      { code: 'quota-exceeded', message: expect.stringMatching(/3 more of compute.instances.* leaves 2/) },
    ]);
    expect(stack.world.writes).toEqual([]);
    await stack.up(group(1));
    await stack.up(group(2));
    await stack.finish();
  });

  test('must have room for a replacement beside the old object, unless the check is skipped', async () => {
    const stack = await startStack({ sandbox: { quotas: { 'compute.instances': 1 } } });
    await stack.up({ server: server() });
    const before = stack.inventory();
    const replaced = { server: server({ user_data: 'new' }) };
    await expectRefused(stack, stack.up(replaced), 'quota-exceeded');

    expect(await errorCodesOf(stack.up(replaced, { ignoreQuota: true, rollback: true }))).toEqual([
      'quota-exceeded',
    ]);
    expect(stack.world.writes).toHaveLength(1);
    expect(stack.inventory()).toEqual(before);
    await stack.finish();
  });
});

test('restricted actions are refused before anything changes', async () => {
  const stack = await startStack();
  const options = registry({
    net: { restricted_actions: 'update' },
    'sub*': { restricted_actions: ['replace'] },
  });
  await stack.up(network('10.0.0.0/24'), options);
  await expectRefused(stack, stack.up(network('10.0.0.0/24', 'renamed'), options), 'restricted-action');
  await expectRefused(stack, stack.up(network('10.0.1.0/24'), options), 'restricted-action');
  await stack.finish();
});

test('with blockers ignored, down deletes all that it can, and carries on later', async () => {
  const stack = await startStack();
  await stack.up({ net: net(), other: net() });
  const blocked = await stack.idOf('net');
  const intruder = await stack.outside('Neutron::Port', { network_id: blocked });

  const down = stack.run((session, name) =>
    destroyStack(session, { name, ignoreBlockers: true, approve() {} }),
  );
  expect(await errorCodesOf(down)).toEqual(['cloud-refused']);
  expect(await stack.statuses()).toEqual({ net: 'DELETE_FAILED' });
  await stack.remove(intruder);
  await stack.down();
});
