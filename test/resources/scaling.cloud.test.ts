import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { toJson } from '../../src/document/index.ts';
import { exportStack, resumeStack, suspendStack } from '../support/requests.ts';
import { createWorld, errorCodesOf } from '../support/world.ts';
import { ref, signal } from './scaling-stack.ts';

const launch = (properties = {}) => ({
  type: 'AWS::AutoScaling::LaunchConfiguration',
  properties: { ImageId: 'cirros', InstanceType: 'm1.nano', ...properties },
});

const NETWORK = {
  net: { type: 'OS::Neutron::Net' },
  subnet: { type: 'OS::Neutron::Subnet', properties: { network: ref('net'), cidr: '10.81.0.0/24' } },
};

const fleet = (config, update_policy = undefined) => ({
  parameters: { script: { type: 'string', hidden: true, default: 'echo hush-hush' } },
  resources: {
    ...NETWORK,
    config: launch(config),
    group: {
      type: 'AWS::AutoScaling::AutoScalingGroup',
      update_policy,
      properties: {
        AvailabilityZones: ['nova'],
        LaunchConfigurationName: ref('config'),
        MinSize: 1,
        MaxSize: 3,
        VPCZoneIdentifier: [ref('subnet')],
        Tags: [{ Key: 'tier', Value: 'web' }],
      },
    },
    up: {
      type: 'AWS::AutoScaling::ScalingPolicy',
      properties: {
        AutoScalingGroupName: ref('group'),
        AdjustmentType: 'ChangeInCapacity',
        ScalingAdjustment: 1,
      },
    },
  },
  outputs: { addresses: { value: { get_attr: ['group', 'InstanceList'] } } },
});

async function start() {
  const world = await createWorld();
  const name = `scaling-${randomUUID().slice(0, 8)}`;
  const servers = async () => {
    const all = await world.cloud.compute.list(['servers', 'detail'], 'servers', { microversion: '2.47' });
    return all.filter(({ addresses }) => Object.keys(addresses).some((network) => network.startsWith(name)));
  };
  const flavors = async () => (await servers()).map(({ flavor }) => flavor.original_name).sort();
  return { world, name, servers, flavors };
}

it('makes, resizes, suspends, replaces and deletes an instance', async () => {
  const { world, name, servers } = await start();
  const up = (properties) =>
    world.up(name, {
      resources: {
        ...NETWORK,
        vm: {
          type: 'AWS::EC2::Instance',
          properties: { ...launch(properties).properties, SubnetId: ref('subnet') },
        },
      },
      outputs: { address: { value: { get_attr: ['vm', 'PrivateIp'] } } },
    });
  const { outputs } = await up({ Tags: [{ Key: 'tier', Value: 'web' }] });
  const [first] = await servers();
  expect(first.metadata).toMatchObject({ tier: 'web' });
  expect(Object.values(first.addresses).flat()).toMatchObject([{ addr: outputs.address }]);

  expect((await up({ InstanceType: 'm1.micro' })).actions).toEqual({ vm: 'update' });
  expect(await servers()).toMatchObject([{ id: first.id, flavor: { original_name: 'm1.micro' } }]);
  expect((await servers())[0].metadata.tier).toBeUndefined();
  await world.command((session) => suspendStack(session, name, {}));
  expect(await servers()).toMatchObject([{ status: 'SUSPENDED' }]);
  await world.command((session) => resumeStack(session, name, {}));

  expect((await up({ ImageId: 'fedora' })).actions).toEqual({ vm: 'replace' });
  expect((await servers()).map(({ id }) => id === first.id)).toEqual([false]);
  await world.down(name);
  expect(await servers()).toEqual([]);
});

it('launches only new members from a new configuration, until there is a rolling update', async () => {
  const { world, name, servers, flavors } = await start();
  await world.up(name, fleet({}));
  const [oldest] = await servers();
  const id = await world.idOf(name, 'group');
  expect(oldest.metadata).toMatchObject({
    tier: 'web',
    'metering.groupname': id,
    'metering.AutoScalingGroupName': id,
  });

  const micro = { InstanceType: 'm1.micro' };
  await world.up(name, fleet(micro));
  await signal(world, name, 'up');
  expect(await flavors()).toEqual(['m1.micro', 'm1.nano']);
  expect((await world.plan(name, fleet(micro))).actions).toEqual({});

  const { outputs } = await world.up(
    name,
    fleet(micro, { AutoScalingRollingUpdate: { MinInstancesInService: 2 } }),
  );
  expect(await flavors()).toEqual(['m1.micro', 'm1.micro']);
  const now = await servers();
  expect(now.map((server) => server.id)).not.toContain(oldest.id);
  expect(outputs.addresses.split(',').sort()).toEqual(
    now.map(({ addresses }) => Object.values(addresses)[0][0].addr).sort(),
  );
  await world.down(name);
  expect(await servers()).toEqual([]);
});

it('keeps the hidden script of an earlier configuration out of an export', async () => {
  const { world, name } = await start();
  await world.up(name, fleet({ UserData: { get_param: 'script' } }));
  await world.up(name, fleet({}), { parameters: { script: 'echo other' } });
  expect(toJson(await world.command((session) => exportStack(session, name, true)))).toContain(
    '"UserData": "echo hush-hush"',
  );
  expect(toJson(await world.command((session) => exportStack(session, name, false)))).not.toContain(
    'hush-hush',
  );
});

it('warns of an unknown image in a launch configuration, and refuses it once a group uses it', async () => {
  const { world, name } = await start();
  const { warnings } = await world.up(name, {
    resources: { config: launch({ ImageId: '0', InstanceType: '0' }) },
  });
  expect(warnings.map(({ code }) => code)).toEqual(['not-found', 'not-found']);
  expect(await errorCodesOf(world.up(name, fleet({ ImageId: '0' })))).toEqual(['not-found']);
  expect(world.writes).toEqual([]);
});
