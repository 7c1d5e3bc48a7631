import { type Builder, leftOut, ref } from './builder.ts';

const PUBLIC_KEYS = [
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f one',
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIB8eHRwbGhkYFxYVFBMSERAPDg0MCwoJCAcGBQQDAgEA two',
];

/** A nested template with one object, which takes its parent's network. */
const CELL = {
  parameters: {
    label: { type: 'string', default: 'cell' },
    network: { type: 'string', default: 'heat-net' },
  },
  resources: {
    port: {
      type: 'OS::Neutron::Port',
      properties: { network: { get_param: 'network' }, tags: [{ get_param: 'label' }] },
    },
  },
  outputs: { label: { value: { get_param: 'label' } } },
};

export function networking(builder: Builder) {
  const { random } = builder;
  for (const [index, name] of ['front', 'back'].entries()) {
    if (!random.often(name, 3 - index)) continue;
    const block = `10.${index + 50}.${builder.renumbers ? random.pick(`${name} block`, [0, 1, 2]) : 0}`;
    builder.blocks[name] = block;
    builder.add(name, 'OS::Neutron::Net', { port_security_enabled: undefined, admin_state_up: undefined });
    builder.add(`${name}_subnet`, 'OS::Neutron::Subnet', {
      [random.pick(`${name} spelling`, ['network', 'network_id'])]: ref(name),
      cidr: `${block}.0/24`,
      allocation_pools: [
        { start: `${block}.10`, end: `${block}.${random.pick(`${name} pool`, [100, 150])}` },
      ],
      dns_nameservers: random.pick(`${name} dns`, [undefined, ['192.0.2.53']]),
      ...leftOut('ip_version', 'prefixlen', 'gateway_ip', 'ipv6_ra_mode', 'ipv6_address_mode'),
    });
  }
  builder.maybe(2, 'router', 'OS::Neutron::Router', { external_gateway_info: { network: 'public' } });
  if (builder.has('router', 'front')) {
    builder.add('uplink', 'OS::Neutron::RouterInterface', {
      router: ref('router'),
      subnet: ref('front_subnet'),
    });
  }
}

export function firewall(builder: Builder) {
  const rule = (port: number) => ({ protocol: 'tcp', port_range_min: port, port_range_max: port });
  const rules = builder.random.pick('rules', [
    undefined,
    [rule(22)],
    [rule(22), rule(80)],
    [{ direction: 'egress' }],
  ]);
  builder.maybe(2, 'firewall', 'OS::Neutron::SecurityGroup', { rules });
  if (!builder.has('firewall')) return;
  const wired = { security_group: ref('firewall'), ...rule(builder.random.pick('rule port', [443, 8443])) };
  builder.maybe(2, 'rule', 'OS::Neutron::SecurityGroupRule', { ...wired, remote_ip_prefix: undefined });
}

export function ports(builder: Builder) {
  for (const name of ['port', 'spare_port']) {
    const network =
      name === 'port' ? builder.has('front') && 'front' : builder.among(`${name} network`, ['front', 'back']);
    if (!network || !builder.random.often(name, name === 'port' ? 3 : 1)) continue;
    builder.add(name, 'OS::Neutron::Port', {
      network: ref(network),
      fixed_ips: [{ subnet: ref(`${network}_subnet`), ip_address: builder.address(name, network) }],
      security_groups:
        builder.has('firewall') && builder.random.often(`${name} guarded`, 2) ? [ref('firewall')] : undefined,
      ...leftOut('replacement_policy', 'no_fixed_ips', 'port_security_enabled'),
    });
  }
}

export function storage(builder: Builder) {
  const { random } = builder;
  const size = random.fixed.often('growing', 1) ? random.version + 1 : 1;
  builder.maybe(2, 'volume', 'OS::Cinder::Volume', {
    size,
    image: random.pick('volume image', [undefined, undefined, 'cirros']),
  });
}

export function guests(builder: Builder) {
  const { random } = builder;
  builder.maybe(1, 'key', 'OS::Nova::KeyPair', {
    public_key: random.pick('key', PUBLIC_KEYS),
    type: undefined,
  });
  builder.maybe(1, 'placement', 'OS::Nova::ServerGroup');
  builder.maybe(1, 'script', 'OS::Heat::SoftwareConfig', { inputs: undefined, outputs: undefined });
  builder.maybe(1, 'cloud_config', 'OS::Heat::CloudConfig');
  const parts = ['script', 'cloud_config']
    .filter((name) => builder.has(name))
    .map((name) => ({ config: ref(name) }));
  builder.maybe(1, 'mime', 'OS::Heat::MultipartMime', { parts });
}

export function servers(builder: Builder) {
  const { random } = builder;
  for (const name of ['server', 'standby']) {
    if (!random.often(name, name === 'server' ? 3 : 1)) continue;
    const networks = [0, 1].flatMap((index) =>
      index && random.often(`${name} single`, 3) ? [] : nic(builder, `${name} ${index}`),
    );
    const userData = random.pick(`${name} user data`, ['one', 'two', 'script']);
    builder.add(name, 'OS::Nova::Server', {
      image: random.pick(`${name} image`, ['cirros', 'fedora']),
      flavor: random.pick(`${name} flavor`, ['m1.nano', 'm1.micro']),
      networks: networks.length > 0 ? networks : [{ allocate_network: 'none' }],
      key_name: builder.has('key') ? ref('key') : undefined,
      scheduler_hints:
        builder.has('placement') && name === 'server' ? { group: ref('placement') } : undefined,
      user_data: builder.has(userData) ? ref(userData) : userData,
      user_data_format: 'RAW',
      user_data_update_policy: random.fixed.pick(`${name} user data policy`, ['REPLACE', 'REBUILD']),
      image_update_policy: random.pick(`${name} image policy`, ['REBUILD', 'REPLACE']),
      ...leftOut('admin_user', 'personality', 'software_config_transport'),
    });
  }
  const host = builder.among('host', ['server', 'standby']);
  if (host && builder.has('volume')) {
    const wired = {
      instance_uuid: ref(host),
      volume_id: ref('volume'),
      mountpoint: random.fixed.pick('device', [undefined, '/dev/vdc']),
    };
    builder.maybe(3, 'attachment', 'OS::Cinder::VolumeAttachment', wired);
  }
}

function nic(builder: Builder, key: string): object[] {
  const kind = builder.random.pick(`${key} kind`, ['network', 'uuid', 'subnet', 'port', 'port']);
  const port = kind === 'port' && builder.take(builder.among(`${key} port`, ['port', 'spare_port']));
  if (port) return [{ port: ref(port) }];
  const network = builder.among(`${key} network`, ['front', 'back']);
  if (!network) return [];
  const fixed_ip = builder.address(key, network);
  return [
    kind === 'subnet' || builder.renumbers
      ? { subnet: ref(`${network}_subnet`), fixed_ip }
      : { [kind === 'uuid' ? kind : 'network']: ref(network), fixed_ip },
  ];
}

export function floating(builder: Builder) {
  const way = builder.has('uplink', 'port')
    ? builder.random.pick('association', ['none', 'direct', 'apart'])
    : 'none';
  builder.maybe(2, 'floating', 'OS::Neutron::FloatingIP', {
    floating_network: 'public',
    port_id: way === 'direct' ? ref('port') : undefined,
  });
  if (way === 'apart' && builder.has('floating')) {
    builder.add('association', 'OS::Neutron::FloatingIPAssociation', {
      floatingip_id: ref('floating'),
      port_id: ref('port'),
    });
  }
}

export function plain(builder: Builder) {
  builder.maybe(1, 'nothing', 'OS::Heat::None');
  builder.maybe(1, 'password', 'OS::Heat::RandomString');
  builder.maybe(1, 'delay', 'OS::Heat::Delay', leftOut('actions'));
  builder.maybe(1, 'probe', 'OS::Heat::TestResource', { fail: undefined });
  const source = builder.has('front') ? { get_attr: ['front_subnet', 'cidr'] } : 'none';
  builder.maybe(2, 'value', 'OS::Heat::Value', { value: source, type: undefined });
  if (builder.has('value')) builder.outputs.value = { value: { get_attr: ['value', 'value'] } };
  if (builder.has('probe')) builder.outputs.probe = { value: { get_attr: ['probe', 'output'] } };
}

export function nesting(builder: Builder) {
  const { random } = builder;
  builder.files['cell.yaml'] = CELL;
  const network = builder.has('back') && !builder.renumbers ? ref('back') : 'heat-net';
  const after = builder.has('back') ? ['back_subnet'] : undefined;
  const label = builder.has('value')
    ? { str_replace: { template: { get_attr: ['value', 'value'] }, params: { '/': '-' } } }
    : 'plain';
  const parameters = { label, network };
  const kind = random.pick('nesting', ['none', 'none', 'file', 'stack', 'cfn', 'group', 'chain']);
  const members = {
    resources: Array(random.pick('links', [1, 2])).fill('cell.yaml'),
    resource_properties: parameters,
  };
  const group = {
    count: random.pick('count', [0, 1, 3]),
    resource_def: { type: 'cell.yaml', properties: parameters },
    index_var: undefined,
  };
  if (kind === 'file') builder.add('nest', 'cell.yaml', parameters, after);
  if (kind === 'stack')
    builder.add(
      'nest',
      'OS::Heat::Stack',
      { template: { get_file: 'cell.yaml' }, parameters, timeout: undefined },
      after,
    );
  if (kind === 'cfn') {
    builder.add(
      'nest',
      'AWS::CloudFormation::Stack',
      { TemplateURL: 'cell.yaml', Parameters: parameters, TimeoutInMinutes: undefined },
      after,
    );
  }
  if (kind === 'group') builder.add('nest', 'OS::Heat::ResourceGroup', group, after);
  if (kind === 'chain') builder.add('nest', 'OS::Heat::ResourceChain', members, after);
  if (kind === 'file' || kind === 'group') builder.outputs.nest = { value: { get_attr: ['nest', 'label'] } };
}

export function trunking(builder: Builder) {
  const { random } = builder;
  if (builder.has('uplink') && !builder.renumbers) {
    const blocks = random.pick('routes', [[], [1], [1, 2], [2, 3]]);
    const routes = blocks.map((block) => ({
      destination: `10.90.${block}.0/24`,
      nexthop: `${builder.blocks.front}.9`,
    }));
    builder.maybe(2, random.pick('route set', ['routes', 'other_routes']), 'OS::Neutron::ExtraRouteSet', {
      router: ref('router'),
      routes,
    });
  }
  if (!random.often('trunk', 1)) return;
  for (const name of ['parent', 'child'])
    builder.resources[name] = { type: 'OS::Neutron::Port', properties: { network: 'heat-net' } };
  const segmentation_id = random.pick('vlan', [undefined, 10, 20]);
  const sub_ports = segmentation_id && [{ port: ref('child'), segmentation_type: 'vlan', segmentation_id }];
  builder.add(random.pick('trunk name', ['trunk', 'other_trunk']), 'OS::Neutron::Trunk', {
    port: ref('parent'),
    sub_ports,
  });
}

/** Each group has a desired size and a rolling update: without them, the result hangs on history. */
export function scaling(builder: Builder) {
  const { random } = builder;
  const kinds = ['cells', 'cells', 'elastic', 'elastic', 'fixed', 'instance'];
  const kind = random.often('scales', 1) ? random.pick('scaling', kinds) : 'none';
  const size = random.pick('scaled size', [0, 1, 2]);
  const inService = random.pick('in service', [0, 2]);
  const label = random.pick('scaled label', ['one', 'two']);
  if (kind === 'cells') {
    builder.files['cell.yaml'] = CELL;
    builder.add('fleet', 'OS::Heat::AutoScalingGroup', {
      min_size: 0,
      max_size: 2,
      desired_capacity: size,
      resource: { type: 'cell.yaml', properties: { label } },
      rolling_updates: { min_in_service: inService },
    });
    builder.add('policy', 'OS::Heat::ScalingPolicy', {
      auto_scaling_group_id: ref('fleet'),
      min_adjustment_step: undefined,
    });
    builder.outputs.fleet = { value: { get_attr: ['fleet', 'outputs_list', 'label'] } };
  }
  if (kind === 'none' || kind === 'cells') return;

  const launch = {
    ImageId: 'cirros',
    InstanceType: random.pick('launch flavor', ['m1.nano', 'm1.micro']),
    UserData: label,
  };
  if (kind === 'instance')
    return builder.add('fleet', 'AWS::EC2::Instance', {
      ...launch,
      SubnetId: 'private-subnet',
      AvailabilityZone: undefined,
    });
  builder.add('launch', 'AWS::AutoScaling::LaunchConfiguration', launch);
  const launching = { AvailabilityZones: ['nova'], LaunchConfigurationName: ref('launch') };
  // Its servers would name no network, and the project has two.
  if (kind === 'fixed') return builder.add('fleet', 'OS::Heat::InstanceGroup', { ...launching, Size: 0 });
  builder.add('fleet', 'AWS::AutoScaling::AutoScalingGroup', {
    ...launching,
    MinSize: 0,
    MaxSize: 2,
    DesiredCapacity: size,
    VPCZoneIdentifier: ['private-subnet'],
  });
  const update_policy = { AutoScalingRollingUpdate: { MinInstancesInService: inService } };
  Object.assign(builder.resources.fleet, { update_policy });
  builder.add('policy', 'AWS::AutoScaling::ScalingPolicy', {
    AutoScalingGroupName: ref('fleet'),
    MinAdjustmentStep: undefined,
  });
}
