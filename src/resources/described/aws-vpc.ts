import { custom, describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';

const unimplementedTags = p.listOf(
  p.record(
    { Key: p.string({ required: true }), Value: p.string({ required: true }) },
    { unimplemented: true },
  ),
);

const rule = p.record({
  CidrIp: p.string(),
  FromPort: p.string(),
  ToPort: p.string(),
  IpProtocol: p.string(),
  SourceSecurityGroupId: p.string(),
  SourceSecurityGroupName: p.string(),
  SourceSecurityGroupOwnerId: p.string({ unimplemented: true }),
});

const vpc = describeResource({
  type: 'AWS::EC2::VPC',
  doc: 'A Neutron network with a router of its own.',
  properties: {
    CidrBlock: p.string(),
    InstanceTenancy: p.string({
      default: 'default',
      constraints: [oneOf('default', 'dedicated')],
      unimplemented: true,
    }),
    Tags: unimplementedTags,
  },
});

const subnet = describeResource({
  type: 'AWS::EC2::Subnet',
  doc: 'A range of addresses in a VPC.',
  properties: {
    AvailabilityZone: p.string(),
    CidrBlock: p.string({ required: true }),
    VpcId: p.string({ required: true }),
    Tags: unimplementedTags,
  },
  attributes: { AvailabilityZone: { type: 'string' } },
});

const internetGateway = describeResource({
  type: 'AWS::EC2::InternetGateway',
  doc: "Stands for the cloud's external network.",
  properties: { Tags: unimplementedTags },
});

const vpcGatewayAttachment = describeResource({
  type: 'AWS::EC2::VPCGatewayAttachment',
  doc: "Gives a VPC's route tables a way out to the external network.",
  properties: {
    VpcId: p.string({ required: true }),
    InternetGatewayId: p.string(),
    VpnGatewayId: p.string({ unimplemented: true }),
  },
});

const routeTable = describeResource({
  type: 'AWS::EC2::RouteTable',
  doc: 'A Neutron router for a VPC.',
  properties: {
    VpcId: p.string({ required: true }),
    Tags: unimplementedTags,
  },
});

const subnetRouteTableAssociation = describeResource({
  type: 'AWS::EC2::SubnetRouteTableAssociation',
  doc: "Moves a subnet to a route table's router.",
  properties: {
    RouteTableId: p.string({ required: true }),
    SubnetId: p.string({ required: true, constraints: [custom('neutron.subnet')] }),
  },
});

const networkInterface = describeResource({
  type: 'AWS::EC2::NetworkInterface',
  doc: "A Neutron port on a VPC's subnet.",
  properties: {
    Description: p.string(),
    GroupSet: p.list({ onChange: 'update' }),
    PrivateIpAddress: p.string(),
    SourceDestCheck: p.boolean({ unimplemented: true }),
    SubnetId: p.string({ required: true, constraints: [custom('neutron.subnet')] }),
    Tags: unimplementedTags,
  },
  attributes: { PrivateIpAddress: { type: 'string' } },
});

const securityGroup = describeResource({
  type: 'AWS::EC2::SecurityGroup',
  doc: "A Neutron security group, with its rules in EC2's terms.",
  properties: {
    GroupDescription: p.string({ required: true }),
    VpcId: p.string(),
    SecurityGroupIngress: p.listOf(rule, { onChange: 'update' }),
    SecurityGroupEgress: p.listOf(rule, { onChange: 'update' }),
  },
});

export const types: readonly ResourceType[] = [
  vpc,
  subnet,
  internetGateway,
  vpcGatewayAttachment,
  routeTable,
  subnetRouteTableAssociation,
  networkInterface,
  securityGroup,
];
