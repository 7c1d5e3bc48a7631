import { keyAndValue, oneOf, type Props, p } from '../kit/index.ts';
import { RESIZES } from '../nova/server/effects.ts';
import { blockDeviceMappings } from './block-devices.ts';

const securityGroups = p.listOf(p.string({ lookup: 'neutron.security_group' }), { unordered: true });

export const properties = {
  ImageId: p.ref('glance.image', { required: true }),
  InstanceType: p.ref('nova.flavor', { required: true, onChange: 'update', whenChanged: RESIZES }),
  KeyName: p.ref('nova.keypair'),
  AvailabilityZone: p.string(),
  DisableApiTermination: p.string({ unimplemented: true }),
  KernelId: p.string({ unimplemented: true }),
  Monitoring: p.boolean({ unimplemented: true }),
  PlacementGroupName: p.string({ unimplemented: true }),
  PrivateIpAddress: p.string({ unimplemented: true }),
  RamDiskId: p.string({ unimplemented: true }),
  SecurityGroups: securityGroups,
  SecurityGroupIds: securityGroups,
  NetworkInterfaces: p.list({
    onChange: 'update',
    doc: 'The ids of ports, or maps with "NetworkInterfaceId" and "DeviceIndex".',
    history: 'An interface that stays keeps its place in the guest, and new ones come after it.',
  }),
  SourceDestCheck: p.boolean({ unimplemented: true }),
  SubnetId: p.string({
    lookup: 'neutron.subnet',
    onChange: 'update',
    doc: 'The subnet to join, unless there are "NetworkInterfaces".',
  }),
  Tags: p.listOf(keyAndValue, { onChange: 'update', doc: "The server's metadata." }),
  NovaSchedulerHints: p.listOf(keyAndValue),
  Tenancy: p.string({ constraints: [oneOf('dedicated', 'default')], unimplemented: true }),
  UserData: p.string({ doc: 'A script, which runs beside the files that heat-cfntools reads.' }),
  Volumes: p.listOf(
    p.record({ Device: p.string({ required: true }), VolumeId: p.ref('cinder.volume', { required: true }) }),
    { default: [], doc: 'Existing volumes to attach.' },
  ),
  BlockDeviceMappings: blockDeviceMappings,
};

export type InstanceProps = Props<typeof properties>;
