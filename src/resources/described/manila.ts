import { custom, describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';

const securityService = describeResource({
  type: 'OS::Manila::SecurityService',
  doc: "The LDAP, Kerberos or Active Directory server that authenticates a share's clients.",
  properties: {
    name: p.string({ onChange: 'update' }),
    type: p.string({ required: true, constraints: [oneOf('ldap', 'kerberos', 'active_directory')] }),
    dns_ip: p.string({ onChange: 'update' }),
    server: p.string({ onChange: 'update' }),
    domain: p.string({ onChange: 'update' }),
    user: p.string({ onChange: 'update' }),
    password: p.string({ onChange: 'update', secret: true }),
    description: p.string({ onChange: 'update' }),
  },
});

const share = describeResource({
  type: 'OS::Manila::Share',
  doc: 'A shared file system, with its access rules.',
  properties: {
    share_protocol: p.string({
      required: true,
      constraints: [oneOf('NFS', 'CIFS', 'GlusterFS', 'HDFS', 'CEPHFS')],
    }),
    size: p.integer({ required: true }),
    snapshot: p.string({ constraints: [custom('manila.share_snapshot')] }),
    name: p.string({ onChange: 'update' }),
    metadata: p.map({ onChange: 'update' }),
    share_network: p.string({ constraints: [custom('manila.share_network')] }),
    description: p.string({ onChange: 'update' }),
    share_type: p.string({ constraints: [custom('manila.share_type')] }),
    is_public: p.boolean({ default: false, onChange: 'update' }),
    access_rules: p.listOf(
      p.record({
        access_to: p.string({ required: true }),
        access_type: p.string({ required: true, constraints: [oneOf('ip', 'user', 'cert', 'cephx')] }),
        access_level: p.string({ constraints: [oneOf('ro', 'rw')] }),
      }),
      { default: [], onChange: 'update' },
    ),
  },
  attributes: {
    availability_zone: { type: 'string' },
    host: { type: 'string' },
    export_locations: { type: 'list' },
    share_server_id: { type: 'string' },
    created_at: { type: 'string' },
    status: { type: 'string' },
    project_id: { type: 'string' },
  },
});

const shareNetwork = describeResource({
  type: 'OS::Manila::ShareNetwork',
  doc: 'The network on which shares are served.',
  properties: {
    name: p.string({ onChange: 'update' }),
    neutron_network: p.ref('neutron.network', { onChange: 'update' }),
    neutron_subnet: p.ref('neutron.subnet', { onChange: 'update' }),
    nova_network: p.string({ onChange: 'update', support: 'hidden' }),
    description: p.string({ onChange: 'update' }),
    security_services: p.listOf(p.string(), { default: [], onChange: 'update' }),
  },
  attributes: {
    segmentation_id: { type: 'string' },
    cidr: { type: 'string' },
    ip_version: { type: 'string' },
    network_type: { type: 'string' },
  },
});

const shareType = describeResource({
  type: 'OS::Manila::ShareType',
  doc: 'A kind of share that users can ask for.',
  properties: {
    name: p.string({ required: true }),
    is_public: p.boolean({ default: true }),
    driver_handles_share_servers: p.boolean({ required: true }),
    extra_specs: p.map({ onChange: 'update' }),
    snapshot_support: p.boolean({ default: true }),
  },
});

export const types: readonly ResourceType[] = [securityService, share, shareNetwork, shareType];
