import { attr, ref, resource } from '../catalogue/table.ts';

const param = (name) => ({ get_param: name });

export const SECRET = 'hush-of-the-sample';

/** A nested stack with a group, a server, a volume and a RandomString, as files by name. */
export const SAMPLE_STACK = {
  'sample.yaml': {
    parameters: {
      secret: { type: 'string', hidden: true },
      count: { type: 'number', default: 3 },
      removed: { type: 'comma_delimited_list', default: [] },
      tier: { type: 'string', default: 'first' },
    },
    resources: {
      net: resource('OS::Neutron::Net'),
      subnet: resource('OS::Neutron::Subnet', { network: ref('net'), cidr: '10.7.0.0/24' }),
      password: resource('OS::Heat::RandomString', { length: 12 }),
      ports: resource('OS::Heat::ResourceGroup', {
        count: param('count'),
        removal_policies: [{ resource_list: param('removed') }],
        resource_def: resource('OS::Neutron::Port', {
          network: ref('net'),
          fixed_ips: [{ subnet: ref('subnet') }],
          name: 'spare-%index%',
        }),
      }),
      node: resource('node.yaml', {
        network: attr('subnet', 'network_id'),
        password: attr('password', 'value'),
        tier: param('tier'),
      }),
    },
    outputs: {
      password: { value: attr('password', 'value') },
      salted: { value: { digest: ['sha256', param('secret')] } },
      ports: { value: attr('ports', 'refs_map') },
      node: { value: attr('node', 'facts') },
    },
  },
  'node.yaml': {
    parameters: {
      network: { type: 'string' },
      password: { type: 'string', hidden: true },
      tier: { type: 'string' },
    },
    resources: {
      server: resource('OS::Nova::Server', {
        ...{ image: 'cirros', flavor: 'm1.nano', networks: [{ network: param('network') }] },
        ...{ metadata: { tier: param('tier') }, user_data_format: 'RAW' },
        user_data: {
          str_replace: { template: { get_file: 'boot.sh' }, params: { WORD: param('password') } },
        },
      }),
      volume: resource('OS::Cinder::Volume', { size: 1, description: param('tier') }),
      attachment: resource('OS::Cinder::VolumeAttachment', {
        instance_uuid: ref('server'),
        volume_id: ref('volume'),
      }),
    },
    outputs: {
      facts: { value: { server: ref('server'), name: attr('server', 'name'), volume: ref('volume') } },
    },
  },
  'boot.sh': '#!/bin/sh\necho WORD\n',
};
