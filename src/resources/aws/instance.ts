import { type Attribute, defineResource, inTermsOf } from '../kit/index.ts';
import type { Server } from '../nova/api.ts';
import { firstAddress } from '../nova/server/addresses.ts';
import { server } from '../nova/server/index.ts';
import { asServer, readInterface } from './as-server.ts';
import { checkBlockDevices } from './block-devices.ts';
import { type InstanceProps, properties } from './instance-schema.ts';

const address: Attribute<InstanceProps, Server> = {
  type: 'string',
  doc: 'Its first address. As in Heat, the four attributes are alike.',
  changesWith: ['NetworkInterfaces', 'SubnetId'],
  live: (live) => firstAddress(live) ?? '0.0.0.0',
};

const serverHandlers = inTermsOf<InstanceProps, Server>(server, asServer);

export const instance = defineResource<typeof properties, Server, unknown>({
  type: 'AWS::EC2::Instance',
  doc: "A Nova server, described in EC2's terms.",
  properties,
  attributes: {
    AvailabilityZone: {
      type: 'string',
      changesWith: [],
      live: (live, _context, { props }) => props.AvailabilityZone ?? live['OS-EXT-AZ:availability_zone'],
    },
    PrivateDnsName: address,
    PublicDnsName: address,
    PrivateIp: address,
    PublicIp: address,
  },

  check({ SecurityGroups = [], SecurityGroupIds = [], NetworkInterfaces = [], BlockDeviceMappings }, report) {
    checkBlockDevices(BlockDeviceMappings, report);
    if (NetworkInterfaces.length > 0 && SecurityGroups.length + SecurityGroupIds.length > 0) {
      report(
        ['NetworkInterfaces'],
        'An instance with "NetworkInterfaces" cannot have security groups of its own.',
        'Put them in each interface\'s "GroupSet".',
      );
    }
  },
  undeployable: ({ NetworkInterfaces = [] }) =>
    NetworkInterfaces.every(readInterface)
      ? undefined
      : { key: 'NetworkInterfaces', reason: 'Each must be a port\'s id, or have a "NetworkInterfaceId".' },

  ...serverHandlers,
});
