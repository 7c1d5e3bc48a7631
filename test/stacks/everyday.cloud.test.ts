import { describe, expect, test } from 'vitest';
import {
  commandPolicy,
  detectDrift,
  execute,
  listRuns,
  showResource,
  signalResource,
} from '../../src/operations/index.ts';
import { errorsOf } from '../support/world.ts';
import { broken, net, param, port, ref, resource, server, startStack, subnet, volume } from './stack.ts';

const group = (count, resource_def) => resource('Heat::ResourceGroup', { count, resource_def });

test('a resource shows its properties, attributes, neighbours and events, with no secret', async () => {
  const stack = await startStack();
  await stack.up(
    { net: net(), subnet: subnet('10.0.0.0/24'), ports: group(1, port({ name: param('word') })) },
    { sections: { parameters: { word: { type: 'string', hidden: true, default: 'open-sesame' } } } },
  );
  expect(await stack.run(showResource, 'subnet')).toMatchObject({
    properties: { cidr: '10.0.0.0/24' },
    attributes: { gateway_ip: '10.0.0.1' },
    dependencies: ['net'],
    events: [{ status: 'CREATE_IN_PROGRESS' }, { status: 'CREATE_COMPLETE' }],
  });
  expect((await stack.run(showResource, 'net')).dependants.sort()).toEqual(['ports', 'subnet']);
  const [owner, member] = [await stack.run(showResource, 'ports'), await stack.run(showResource, 'ports/0')];
  expect(member.attributes.mac_address).toBe((await stack.live('ports/0')).mac_address);
  expect(JSON.stringify([owner, member])).not.toContain('open-sesame');
  await stack.down();
});

test('a group with no members shows none of what they would hide', async () => {
  const stack = await startStack();
  await stack.up({ web: group(0, server({ admin_pass: 'open-sesame' })) });
  expect(JSON.stringify(await stack.run(showResource, 'web'))).not.toContain('open-sesame');
});

describe('a rollback that is asked for afterwards', () => {
  const rollBack = (stack, settings = {}, approve = async (_proposal) => {}) =>
    stack.run(execute, { kind: 'rollback' }, { ...commandPolicy(settings), approve });

  test('changes nothing until it is approved, and then puts the old objects back in service', async () => {
    const stack = await startStack();
    const good = { net: net(), subnet: subnet('10.0.0.0/24') };
    await stack.up(good);
    const original = await stack.idOf('subnet');
    expect(await errorsOf(rollBack(stack))).toMatchObject([{ code: 'nothing-to-roll-back-to' }]);
    await errorsOf(
      stack.up({ net: net({ name: 'new' }), subnet: subnet('10.0.1.0/24'), broken: broken('subnet') }),
    );
    const replacement = await stack.idOf('subnet');

    await expect(rollBack(stack, {}, () => Promise.reject(new Error('no')))).rejects.toThrow('no');
    expect(await stack.status()).toBe('UPDATE_FAILED');

    await rollBack(stack);
    expect(await stack.status()).toBe('ROLLBACK_COMPLETE');
    expect(await stack.idOf('subnet')).toBe(original);
    expect(await stack.object(replacement)).toBeUndefined();
    expect((await stack.live('net')).name).not.toBe('new');
    await stack.finish();
  });

  test('guards the data of a volume that the failed run made', async () => {
    const stack = await startStack();
    await stack.up({ net: net() });
    await errorsOf(stack.up({ net: net(), data: volume(), broken: broken('data') }));
    const id = await stack.idOf('data');
    expect(await errorsOf(rollBack(stack))).toMatchObject([{ code: 'data-loss' }]);
    expect(await stack.object(id)).toBeDefined();
    await rollBack(stack, { allowDataLoss: true });
    expect(await stack.object(id)).toBeUndefined();
    await stack.down();
  });
});

test('history lists moves, marks and scaling', async () => {
  const stack = await startStack();
  const value = resource('Heat::Value', { value: 1 });
  await stack.up({
    value,
    pool: resource('Heat::AutoScalingGroup', { min_size: 1, max_size: 3, resource: value }),
    grow: resource('Heat::ScalingPolicy', {
      auto_scaling_group_id: ref('pool'),
      adjustment_type: 'change_in_capacity',
      scaling_adjustment: 2,
    }),
  });
  await stack.run(signalResource, 'grow', null);
  await stack.run(execute, { kind: 'scale' }, commandPolicy());
  await stack.run(execute, { kind: 'mark', address: 'value', isHealthy: false, reason: '' }, commandPolicy());
  await stack.run(execute, { kind: 'move', from: 'value', to: 'other' }, commandPolicy());
  expect(
    (await stack.run(listRuns)).map(({ run, status, note, actions }) => [run, status, note, actions]),
  ).toEqual([
    [1, 'CREATE_COMPLETE', null, { CREATE: 4 }],
    [2, 'SCALE_COMPLETE', 'scaled pool', { CREATE: 2 }],
    [3, 'MARK_COMPLETE', 'marked value unhealthy', {}],
    [4, 'MOVE_COMPLETE', 'moved value to other', {}],
  ]);
  await stack.down();
});

test("an error gives a nested resource's whole address", async () => {
  const stack = await startStack();
  const errors = await errorsOf(stack.plan({ web: group(1, group(1, server({ flavor: 'no-such' }))) }));
  expect(errors).toMatchObject([{ code: 'not-found', resource: 'web/0/0' }]);
});

describe('drift', () => {
  async function until(stack, id, status) {
    while ((await stack.object(id)).status !== status) await stack.world.clock.sleep(500);
  }

  test('mentions a stopped server, which a repair does not start', async () => {
    const stack = await startStack();
    const resources = { vm: server({ name: 'vm' }) };
    await stack.up(resources);
    const id = await stack.idOf('vm');
    await stack.cloud.compute.post(['servers', id, 'action'], { 'os-stop': null });
    await until(stack, id, 'SHUTOFF');
    expect(await stack.run(detectDrift)).toMatchObject({
      drifted: [],
      stopped: [{ resource: 'vm', state: 'stopped' }],
    });

    await stack.cloud.compute.put(['servers', id], { server: { name: 'renamed' } });
    await stack.up(resources, { fixDrift: true });
    expect(await stack.object(id)).toMatchObject({ name: 'vm', status: 'SHUTOFF' });
    await stack.down();
  });

  test('tells how a stand-alone rule was edited, and is quiet about spellings', async () => {
    const stack = await startStack();
    const rule = (fields) =>
      resource('Neutron::SecurityGroupRule', { security_group: ref('group'), ...fields });
    const ssh = { protocol: 'tcp', port_range_min: 22, port_range_max: 22 };
    const resources = {
      group: resource('Neutron::SecurityGroup'),
      ssh: rule({ ...ssh, remote_ip_prefix: '10.0.0.0/8' }),
      office: rule({ ...ssh, remote_ip_prefix: '192.0.2.0/24' }),
      all: rule({ protocol: '17', port_range_min: 1, port_range_max: 65535, remote_ip_prefix: '0.0.0.0/0' }),
      ping: rule({ protocol: 'icmp', ethertype: 'IPv6', remote_group: ref('group') }),
    };
    await stack.up(resources);
    expect((await stack.run(detectDrift)).drifted).toEqual([]);

    const { network } = stack.cloud;
    await network.delete(['security-group-rules', await stack.idOf('ssh')]);
    const edited = { ...ssh, direction: 'ingress', remote_ip_prefix: '10.0.0.0/7' };
    await network.post(['security-group-rules'], {
      security_group_rule: { ...edited, security_group_id: await stack.idOf('group') },
    });
    expect((await stack.run(detectDrift)).drifted.find((one) => one.resource === 'ssh').properties).toEqual([
      { property: 'remote_ip_prefix', expected: '10.0.0.0/8', actual: '10.0.0.0/7' },
    ]);
    await stack.up(resources, { fixDrift: true });
    expect((await stack.run(detectDrift)).drifted).toEqual([]);
    await stack.down();
  });

  test('tells that a floating IP leads to another port', async () => {
    const stack = await startStack();
    await stack.up({
      net: net(),
      subnet: subnet('10.0.0.0/24'),
      router: resource('Neutron::Router', { external_gateway_info: { network: 'public' } }),
      route: resource('Neutron::RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
      own: port(),
      other: port(),
      address: resource('Neutron::FloatingIP', { floating_network: 'public' }, { depends_on: 'route' }),
      link: resource('Neutron::FloatingIPAssociation', {
        floatingip_id: ref('address'),
        port_id: ref('own'),
      }),
    });
    expect((await stack.run(detectDrift)).drifted).toEqual([]);
    const [address, own, other] = await Promise.all(['address', 'own', 'other'].map(stack.idOf));
    await stack.cloud.network.put(['floatingips', address], { floatingip: { port_id: other } });
    expect((await stack.run(detectDrift)).drifted).toMatchObject([
      {
        resource: 'link',
        state: 'gone',
        properties: [{ property: 'port_id', expected: own, actual: other }],
      },
    ]);
    await stack.down();
  });

  test('tells that a volume is on another device or server', async () => {
    const stack = await startStack();
    const link = { instance_uuid: ref('vm'), volume_id: ref('data'), mountpoint: '/dev/vdb' };
    const resources = {
      vm: server(),
      other: server(),
      data: volume(),
      link: resource('Cinder::VolumeAttachment', link),
    };
    await stack.up(resources);
    expect((await stack.run(detectDrift)).drifted).toEqual([]);
    const [vm, other, data] = await Promise.all(['vm', 'other', 'data'].map(stack.idOf));
    const { compute } = stack.cloud;
    const detach = async (from) => {
      await compute.delete(['servers', from, 'os-volume_attachments', data]);
      await until(stack, data, 'available');
      const route = ['servers', from, 'os-volume_attachments'];
      while ((await compute.get(route)).volumeAttachments.length > 0) await stack.world.clock.sleep(500);
    };
    const attach = async (to, device) => {
      await compute.post(['servers', to, 'os-volume_attachments'], {
        volumeAttachment: { volumeId: data, device },
      });
      await until(stack, data, 'in-use');
    };

    await detach(vm);
    await attach(vm, '/dev/vdd');
    expect((await stack.run(detectDrift)).drifted).toMatchObject([
      {
        state: 'changed',
        properties: [{ property: 'mountpoint', expected: '/dev/vdb', actual: expect.stringMatching(/dd$/) }],
      },
    ]);
    await stack.up(resources, { fixDrift: true });
    expect((await stack.object(data)).attachments).toMatchObject([
      { server_id: vm, device: expect.stringMatching(/db$/) },
    ]);

    await detach(vm);
    await attach(other, '/dev/vdb');
    expect((await stack.run(detectDrift)).drifted).toMatchObject([
      { state: 'gone', properties: [{ property: 'instance_uuid', expected: vm, actual: other }] },
    ]);
    await detach(other);
    await stack.down();
  });
});
