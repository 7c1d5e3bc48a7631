const resource = (type: string, properties: object = {}) => ({ type: `OS::${type}`, properties });
const ref = (name: string) => ({ get_resource: name });
const param = (name: string) => ({ get_param: name });

const member = {
  parameters: { subnet: { type: 'string' }, network: { type: 'string' } },
  resources: {
    port: resource('Neutron::Port', {
      name: { list_join: ['.', [param('OS::stack_name'), 'port']] },
      network: param('network'),
      fixed_ips: [{ subnet: param('subnet') }],
    }),
  },
};

const tier = {
  parameters: { ...member.parameters, removed: { type: 'comma_delimited_list' }, count: { type: 'number' } },
  resources: {
    members: resource('Heat::ResourceGroup', {
      count: param('count'),
      removal_policies: [{ resource_list: param('removed') }],
      resource_def: {
        type: 'member.yaml',
        properties: { subnet: param('subnet'), network: param('network') },
      },
    }),
  },
  outputs: { removed: { value: { get_attr: ['members', 'removed_rsrc_list'] } } },
};

export const files = { 'tier.yaml': tier, 'member.yaml': member };

/** A nested stack with a group, a described object, links, and a server that is given a generated password. */
export const template = {
  parameters: {
    removed: { type: 'comma_delimited_list', default: [] },
    count: { type: 'number', default: 3 },
    flavor: { type: 'string', default: 'm1.nano' },
  },
  resources: {
    net: resource('Neutron::Net'),
    subnet: resource('Neutron::Subnet', { network: ref('net'), cidr: '10.93.0.0/24' }),
    router: resource('Neutron::Router'),
    uplink: resource('Neutron::RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
    firewall: resource('Neutron::SecurityGroup', { name: 'recovered', description: 'Mine.' }),
    rule: resource('Neutron::SecurityGroupRule', { security_group: ref('firewall'), protocol: 'icmp' }),
    placement: resource('Nova::ServerGroup', { policies: ['affinity'] }),
    password: resource('Heat::RandomString'),
    server: resource('Nova::Server', {
      image: 'cirros',
      flavor: param('flavor'),
      networks: [{ subnet: ref('subnet') }],
      metadata: { stack: param('OS::stack_id') },
      user_data_format: 'RAW',
      user_data: ref('password'),
    }),
    volume: resource('Cinder::Volume', { size: 1 }),
    attachment: resource('Cinder::VolumeAttachment', {
      instance_uuid: ref('server'),
      volume_id: ref('volume'),
    }),
    tier: {
      type: 'tier.yaml',
      properties: {
        subnet: ref('subnet'),
        network: ref('net'),
        removed: param('removed'),
        count: param('count'),
      },
    },
  },
  outputs: {
    password: { value: ref('password') },
    removed: { value: { get_attr: ['tier', 'removed'] } },
  },
};
