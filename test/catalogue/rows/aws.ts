import { expect } from 'vitest';
import { attr, fetched, kept, type Probe, ref, resource, type Stack } from '../table.ts';
import { portBehind } from './nova.ts';

const neutron = (path: string, key: string) => fetched('network', path, key);
const VpcId = ref('home');
const INSTANCE = { ImageId: 'cirros', InstanceType: 'm1.nano', SubnetId: ref('range') };
const ssh = (port: number) => [{ IpProtocol: 'tcp', FromPort: port, ToPort: port, CidrIp: '192.0.2.0/24' }];
const having = (item: object) => expect.arrayContaining([expect.objectContaining(item)]);

const routerOn =
  (subnet: string) =>
  async ({ cloud, idOf }: Probe) => {
    const query = { fixed_ips: `subnet_id=${idOf(subnet)}`, device_owner: 'network:router_interface' };
    return (await cloud.network.list(['ports'], 'ports', { query }))[0];
  };

async function readVpc(probe: Probe) {
  const network = await neutron('networks/:id', 'network')(probe);
  return (
    network && {
      routers: await probe.cloud.network.list(['routers'], 'routers', { query: { name: network.name } }),
    }
  );
}

export const stacks: Stack[] = [
  {
    title: 'EC2',
    fixtures: {
      home: resource('AWS::EC2::VPC'),
      range: resource('AWS::EC2::Subnet', { VpcId, CidrBlock: '10.85.0.0/24' }),
      routed: resource('AWS::EC2::Subnet', { VpcId, CidrBlock: '10.85.1.0/24' }),
      first_table: resource('AWS::EC2::RouteTable', { VpcId }),
      second_table: resource('AWS::EC2::RouteTable', { VpcId }),
      other: resource('AWS::EC2::Instance', INSTANCE),
      spare_address: resource('AWS::EC2::EIP'),
      other_interface: resource('AWS::EC2::NetworkInterface', { SubnetId: ref('range') }),
    },
    rows: {
      vpc: {
        type: 'AWS::EC2::VPC',
        read: readVpc,
        steps: [
          { set: { CidrBlock: '10.86.0.0/16' }, shows: { routers: [{ status: 'ACTIVE' }] } },
          { set: { CidrBlock: '10.87.0.0/16' }, shows: { routers: [{ status: 'ACTIVE' }] }, replaced: true },
        ],
      },
      subnet: {
        type: 'AWS::EC2::Subnet',
        base: { VpcId },
        read: routerOn('subnet'),
        steps: [
          {
            set: { CidrBlock: '10.85.2.0/24', AvailabilityZone: 'a' },
            shows: { fixed_ips: [{ ip_address: '10.85.2.1' }] },
            attributes: { AvailabilityZone: 'a' },
          },
          {
            set: { CidrBlock: '10.85.2.0/23' },
            shows: { fixed_ips: [{ ip_address: '10.85.2.1' }] },
            replaced: true,
          },
        ],
      },
      table: {
        type: 'AWS::EC2::RouteTable',
        read: neutron('routers/:id', 'router'),
        steps: [
          { set: { VpcId: ref('vpc') }, shows: { external_gateway_info: null } },
          {
            set: { VpcId },
            shows: { external_gateway_info: { network_id: expect.any(String) } },
            replaced: true,
          },
        ],
      },
      routing: {
        type: 'AWS::EC2::SubnetRouteTableAssociation',
        base: { SubnetId: ref('routed') },
        read: routerOn('routed'),
        steps: [
          { set: { RouteTableId: ref('first_table') }, shows: { device_id: ref('first_table') } },
          {
            set: { RouteTableId: ref('second_table') },
            shows: { device_id: ref('second_table') },
            replaced: true,
          },
        ],
      },
      internet: kept('AWS::EC2::InternetGateway', {}, {}, { set: { Tags: [] }, replaced: true }),
      way_out: {
        type: 'AWS::EC2::VPCGatewayAttachment',
        base: { VpcId, InternetGatewayId: ref('internet') },
        read: async (probe) =>
          (await neutron('routers/:first_table', 'router')(probe))?.external_gateway_info,
        steps: [
          { shows: { network_id: expect.any(String) } },
          { shows: { network_id: expect.any(String) }, replaced: true },
        ],
      },
      group: {
        type: 'AWS::EC2::SecurityGroup',
        base: { GroupDescription: 'web' },
        read: neutron('security-groups/:id', 'security_group'),
        steps: [
          {
            set: { SecurityGroupIngress: ssh(22) },
            shows: { description: 'web', security_group_rules: having({ port_range_min: 22 }) },
          },
          {
            set: { SecurityGroupEgress: ssh(443) },
            shows: { security_group_rules: [{ direction: 'egress', port_range_min: 443 }] },
          },
        ],
      },
      interface: {
        type: 'AWS::EC2::NetworkInterface',
        base: { SubnetId: ref('range'), PrivateIpAddress: '10.85.0.250' },
        read: neutron('ports/:id', 'port'),
        steps: [
          {
            set: { GroupSet: [ref('group')] },
            shows: { security_groups: [ref('group')] },
            attributes: { PrivateIpAddress: '10.85.0.250' },
          },
          { shows: { security_groups: [expect.any(String)] } },
        ],
      },
      instance: {
        type: 'AWS::EC2::Instance',
        base: INSTANCE,
        read: fetched('compute', 'servers/:id', 'server'),
        steps: [
          { shows: { status: 'ACTIVE' } },
          { set: { Tags: [{ Key: 'a', Value: 'b' }] }, shows: { metadata: { a: 'b' } } },
        ],
      },
      address: {
        type: 'AWS::EC2::EIP',
        read: portBehind('address'),
        steps: [
          {
            set: { InstanceId: ref('instance') },
            shows: { device_id: ref('instance') },
            attributes: { AllocationId: ref('address') },
          },
          { set: { InstanceId: ref('other') }, shows: { device_id: ref('other') } },
        ],
      },
      association: {
        type: 'AWS::EC2::EIPAssociation',
        base: { AllocationId: attr('spare_address', 'AllocationId') },
        read: portBehind('spare_address'),
        steps: [
          { set: { NetworkInterfaceId: ref('interface') }, shows: { id: ref('interface') } },
          { set: { NetworkInterfaceId: ref('other_interface') }, shows: { id: ref('other_interface') } },
          {
            set: { AllocationId: null, EIP: ref('spare_address'), InstanceId: ref('instance') },
            shows: { device_id: ref('instance') },
          },
        ],
      },
      // None of the properties of these two can change, so their update is one that changes nothing.
      volume: {
        type: 'AWS::EC2::Volume',
        base: { AvailabilityZone: 'nova', Size: 1, Tags: [{ Key: 'a', Value: 'b' }] },
        read: fetched('volume', 'volumes/:id', 'volume'),
        steps: [{ shows: { size: 1, metadata: { a: 'b' } } }, { shows: { size: 1 } }],
      },
      attachment: {
        type: 'AWS::EC2::VolumeAttachment',
        base: { InstanceId: ref('instance'), VolumeId: ref('volume'), Device: '/dev/vdc' },
        read: async (probe) => (await fetched('volume', 'volumes/:volume', 'volume')(probe))?.attachments,
        steps: [{ shows: [{ server_id: ref('instance') }] }, { shows: [{ server_id: ref('instance') }] }],
      },
    },
  },
  {
    title: 'Elastic load balancing',
    // Its server names no network, so it is deployed where there is only one to choose.
    admin: true,
    parameters: {
      LbImageId: { type: 'string', default: 'fedora' },
      LbFlavor: { type: 'string', default: 'm1.nano' },
    },
    fixtures: { web: resource('AWS::EC2::Instance', { ImageId: 'cirros', InstanceType: 'm1.nano' }) },
    rows: {
      balancer: {
        type: 'AWS::ElasticLoadBalancing::LoadBalancer',
        base: {
          AvailabilityZones: ['nova'],
          Listeners: [{ LoadBalancerPort: 80, InstancePort: 8080, Protocol: 'HTTP' }],
        },
        async read({ cloud }) {
          const servers = await cloud.compute.list(['servers', 'detail'], 'servers', { microversion: '2.3' });
          const script = servers.find(({ name }) => name.includes('LB_instance'))?.[
            'OS-EXT-SRV-ATTR:user_data'
          ];
          return script && Buffer.from(script, 'base64').toString();
        },
        steps: [
          {
            shows: expect.not.stringContaining(':8080'),
            attributes: { DNSName: expect.stringMatching(/^[\d.]+$/) },
          },
          { set: { Instances: [ref('web')] }, shows: expect.stringMatching(/server instance0 [\d.]+:8080/) },
        ],
      },
    },
  },
];
