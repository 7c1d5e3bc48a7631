import { type Builder, leftOut, ref } from './builder.ts';

export function vpc(builder: Builder) {
  const { random } = builder;
  if (!random.often('vpc', 1)) return;
  const VpcId = ref('vpc');
  builder.add('vpc', 'AWS::EC2::VPC');
  builder.add('range', 'AWS::EC2::Subnet', {
    VpcId,
    CidrBlock: random.pick('range', ['10.60.0.0/24', '10.60.1.0/24']),
  });
  builder.maybe(2, 'ingress', 'AWS::EC2::SecurityGroup', {
    SecurityGroupIngress: random.pick('ingress', [
      undefined,
      [{ IpProtocol: 'tcp', FromPort: 22, ToPort: 22 }],
    ]),
  });
  builder.add('interface', 'AWS::EC2::NetworkInterface', {
    SubnetId: ref('range'),
    GroupSet: builder.has('ingress') ? [ref('ingress')] : undefined,
    PrivateIpAddress: undefined,
  });

  // Without a route table, whether the VPC's own router has a gateway hangs on history.
  if (!random.fixed.often('routed', 2)) return;
  builder.add('table', 'AWS::EC2::RouteTable', { VpcId });
  builder.add('routing', 'AWS::EC2::SubnetRouteTableAssociation', {
    RouteTableId: ref('table'),
    SubnetId: ref('range'),
  });
  if (!random.often('internet', 3)) return;
  builder.add('internet', 'AWS::EC2::InternetGateway');
  builder.add('way_out', 'AWS::EC2::VPCGatewayAttachment', { VpcId, InternetGatewayId: ref('internet') });
  builder.add('elastic', 'AWS::EC2::EIP', leftOut('Domain'));
  builder.maybe(2, 'elastic_link', 'AWS::EC2::EIPAssociation', {
    AllocationId: { get_attr: ['elastic', 'AllocationId'] },
    NetworkInterfaceId: ref('interface'),
  });
}

/** None of their properties can change, and so neither can the server. */
export function elasticBlocks(builder: Builder) {
  if (!builder.random.fixed.often('blocks', 1)) return;
  const Volume = { AvailabilityZone: 'nova', Size: 1 };
  builder.resources.block = { type: 'AWS::EC2::Volume', properties: Volume };
  const properties = { ImageId: 'cirros', InstanceType: 'm1.nano', SubnetId: 'private-subnet' };
  builder.resources.block_host = { type: 'AWS::EC2::Instance', properties };
  builder.maybe(3, 'block_link', 'AWS::EC2::VolumeAttachment', {
    InstanceId: ref('block_host'),
    VolumeId: ref('block'),
    Device: '/dev/vdc',
  });
  if (!builder.random.often('old floating', 2)) return;
  builder.add('old_floating', 'OS::Nova::FloatingIP');
  builder.maybe(3, 'old_link', 'OS::Nova::FloatingIPAssociation', {
    server_id: ref('block_host'),
    floating_ip: ref('old_floating'),
  });
}

export function containers(builder: Builder) {
  builder.maybe(1, 'bucket', 'AWS::S3::Bucket');
  builder.maybe(1, 'container', 'OS::Swift::Container', leftOut('X-Account-Meta'));
}

export function oldRouting(builder: Builder) {
  if (builder.random.often('old router', 1)) {
    builder.add('old_router', 'OS::Neutron::Router');
    builder.maybe(3, 'gateway', 'OS::Neutron::RouterGateway', {
      router_id: ref('old_router'),
      network: 'public',
    });
  }
  if (!builder.has('uplink') || builder.renumbers) return;
  builder.maybe(1, 'route', 'OS::Neutron::ExtraRoute', {
    router_id: ref('router'),
    destination: builder.random.pick('route', ['10.91.0.0/24', '10.91.1.0/24']),
    nexthop: `${builder.blocks.front}.9`,
  });
}
