import { describe, expect, test } from 'vitest';
import { setProtection } from '../support/requests.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';
import { broken, net, port, ref, resource, server, startStack, subnet, volume } from './stack.ts';

const careful = { allowDataLoss: false };

const bootedFrom = (device, user_data, more = {}) =>
  server({ image: undefined, user_data, block_device_mapping_v2: [{ boot_index: 0, ...device }], ...more });
const withBootVolume = (user_data, policy = 'Delete') => ({
  disk: volume({ image: 'cirros' }, { deletion_policy: policy }),
  vm: bootedFrom({ volume_id: ref('disk'), delete_on_termination: true }, user_data),
});
const changeOf = (plan, address) => plan.changes.find((change) => change.resource === address);

async function expectRefused(stack, work, ...codes) {
  expect(await errorCodesOf(work)).toEqual(codes);
  expect(stack.world.writes).toEqual([]);
}

describe('a volume that Nova deletes with its server', () => {
  test('is guarded when Nova made it from an image', async () => {
    const stack = await startStack();
    const device = { image: 'cirros', volume_size: 1, delete_on_termination: true };
    await stack.up({ vm: bootedFrom(device, 'one') });
    const [{ id }] = (await stack.live('vm'))['os-extended-volumes:volumes_attached'];

    const plan = await stack.plan({ vm: bootedFrom(device, 'two') });
    expect(changeOf(plan, 'vm').losses).toEqual([{ kind: 'data', id, what: `the volume ${id}` }]);
    await expectRefused(stack, stack.up({ vm: bootedFrom(device, 'two') }, careful), 'data-loss');
    await expectRefused(stack, stack.up({}, careful), 'data-loss');
    await stack.finish();
  });

  test('is shown as replaced, and the run completes', async () => {
    const stack = await startStack();
    await stack.up(withBootVolume('one'));
    const old = await stack.idOf('disk');
    await expectRefused(stack, stack.up(withBootVolume('two'), careful), 'data-loss');

    const plan = await stack.up(withBootVolume('two'));
    expect(plan.actions).toEqual({ disk: 'replace', vm: 'replace' });
    expect(changeOf(plan, 'disk').losses).toMatchObject([{ kind: 'data', id: old }]);
    expect(await stack.object(old)).toBeUndefined();
    expect((await stack.live('disk')).attachments).toMatchObject([{ server_id: await stack.idOf('vm') }]);
    await stack.finish();
  });

  test('stops the plan if it is retained or protected', async () => {
    const stack = await startStack();
    await stack.up(withBootVolume('one', 'Retain'));
    await expectRefused(stack, stack.up(withBootVolume('two', 'Retain')), 'retained');
    await expectRefused(stack, stack.world.down(stack.name), 'retained');

    await stack.up(withBootVolume('one'));
    await stack.run(setProtection, 'disk', true);
    await expectRefused(stack, stack.up(withBootVolume('two')), 'protected');
    await stack.run(setProtection, 'disk', false);
    await stack.finish();
  });

  test('stops the plan if another stack owns it', async () => {
    const stack = await startStack();
    const owner = `${stack.name}-owner`;
    await stack.world.up(owner, { resources: { disk: volume({ image: 'cirros' }) } });
    const id = await stack.world.idOf(owner, 'disk');
    await stack.up({ vm: bootedFrom({ volume_id: id, delete_on_termination: true }, 'one') });

    await expectRefused(stack, stack.world.down(stack.name), 'retained');
    await stack.world.command((session) => setProtection(session, owner, 'disk', true));
    await expectRefused(stack, stack.up({}), 'protected');
    await stack.world.command((session) => setProtection(session, owner, 'disk', false));
    await stack.remove(await stack.idOf('vm'));
    await stack.world.down(owner);
    await stack.down();
  });

  test('is not lost to a rollback if it is older than the run', async () => {
    const stack = await startStack();
    const disk = volume({ image: 'cirros' });
    await stack.up({ disk });
    const failing = { ...withBootVolume('one'), broken: broken('vm') };
    await errorsOf(stack.up(failing, { rollback: true }));
    expect(await stack.live('disk')).toBeDefined();
    await stack.down();
  });
});

describe("a server's root disk", () => {
  test('is marked when it is erased, needs no flag, and is covered by protection', async () => {
    const stack = await startStack();
    const vm = (user_data) => server({ user_data, user_data_update_policy: 'REPLACE' });
    await stack.up({ vm: vm('one') });
    const id = await stack.idOf('vm');

    const plan = await stack.up({ vm: vm('two') }, careful);
    expect(changeOf(plan, 'vm')).toMatchObject({ losesData: false, losses: [{ kind: 'root-disk', id }] });

    await stack.run(setProtection, 'vm', true);
    const rebuilt = (user_data) => server({ user_data, user_data_update_policy: 'REBUILD' });
    await stack.up({ vm: rebuilt('two') });
    await expectRefused(stack, stack.up({ vm: rebuilt('three') }), 'protected');
    await stack.run(setProtection, 'vm', false);
    await stack.finish();
  });
});

test('a saved private key is data, and a key that Hearth does not hold is not', async () => {
  const stack = await startStack();
  const key = (name, save_private_key) =>
    resource('Nova::KeyPair', { name: stack.name + name, save_private_key });
  await stack.up({ saved: key('a', true), unsaved: key('b', false) });

  await expectRefused(
    stack,
    stack.up({ saved: key('c', true), unsaved: key('b', false) }, careful),
    'data-loss',
  );
  await stack.up({ saved: key('a', true) }, careful);
  await stack.finish();
});

describe('an object that cannot wait for the end of the run', () => {
  test('is said to go first, and what went with it is made again', async () => {
    const stack = await startStack();
    const resources = (user_data) => ({
      root: volume({ image: 'cirros' }),
      data: volume(),
      vm: bootedFrom({ volume_id: ref('root') }, user_data),
      link: resource('Cinder::VolumeAttachment', { instance_uuid: ref('vm'), volume_id: ref('data') }),
    });
    await stack.up(resources('one'));

    const plan = await stack.up(resources('two'), careful);
    expect(plan.actions).toEqual({ vm: 'replace', link: 'replace' });
    expect(changeOf(plan, 'vm').givesWay).toMatchObject({ by: 'deletion', to: 'vm' });
    expect((await stack.live('data')).attachments).toMatchObject([{ server_id: await stack.idOf('vm') }]);
    await stack.finish();
  });

  test('gives way to an update that it would block', async () => {
    const stack = await startStack();
    const base = (router) => ({
      net: net(),
      subnet: subnet('10.71.0.0/24'),
      port: port({ fixed_ips: [{ subnet: ref('subnet') }] }),
      router: resource('Neutron::Router', router),
      plug: resource('Neutron::RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
    });
    const fip = resource('Neutron::FloatingIP', { floating_network: 'public', port_id: ref('port') });
    await stack.up({ ...base({ external_gateway_info: { network: 'public' } }), fip });

    const plan = await stack.up(base({}));
    expect(changeOf(plan, 'fip').givesWay).toMatchObject({ to: 'router' });
    const { router } = await stack.cloud.network.get(['routers', await stack.idOf('router')]);
    expect(router.external_gateway_info).toBeNull();
    await stack.finish();
  });
});
