import {
  custom,
  describeResource,
  length,
  nameAndDescription,
  oneOf,
  p,
  pattern,
  type ResourceType,
  range,
} from '../kit/index.ts';

const share = p.record({
  id: p.string({ required: true }),
  path: p.string(),
  access_level: p.string({ default: 'rw', constraints: [oneOf('rw', 'ro')] }),
});

const templateName = p.string({
  onChange: 'update',
  constraints: [
    length(1, 50),
    pattern(
      '^(([a-zA-Z]|[a-zA-Z][a-zA-Z0-9\\-]*[a-zA-Z0-9])\\.)*([A-Za-z]|[A-Za-z][A-Za-z0-9\\-]*[A-Za-z0-9])$',
    ),
  ],
});

const cluster = describeResource({
  type: 'OS::Sahara::Cluster',
  doc: 'A data-processing cluster, such as Hadoop or Spark.',
  properties: {
    name: p.string({
      constraints: [
        length(1, 80),
        pattern(
          '^(([a-zA-Z]|[a-zA-Z][a-zA-Z0-9\\-]*[a-zA-Z0-9])\\.)*([A-Za-z]|[A-Za-z][A-Za-z0-9\\-]*[A-Za-z0-9])$',
        ),
      ],
    }),
    plugin_name: p.string({ required: true, constraints: [custom('sahara.plugin')] }),
    hadoop_version: p.string({ required: true }),
    cluster_template_id: p.string({ required: true, constraints: [custom('sahara.cluster_template')] }),
    key_name: p.string({ constraints: [custom('nova.keypair')] }),
    image: p.string({
      constraints: [custom('glance.image')],
      support: 'hidden',
      renamedTo: 'default_image_id',
    }),
    default_image_id: p.ref('sahara.image'),
    neutron_management_network: p.ref('neutron.network', { required: true }),
    use_autoconfig: p.boolean(),
    shares: p.listOf(share),
  },
  attributes: {
    status: { type: 'string' },
    info: { type: 'map' },
  },
});

const clusterTemplate = describeResource({
  type: 'OS::Sahara::ClusterTemplate',
  doc: 'The node groups and settings from which clusters are made.',
  properties: {
    name: templateName,
    description: p.string({ default: '', onChange: 'update' }),
    plugin_name: p.string({ required: true, onChange: 'update', constraints: [custom('sahara.plugin')] }),
    hadoop_version: p.string({ required: true, onChange: 'update' }),
    default_image_id: p.string({ onChange: 'update', constraints: [custom('sahara.image')] }),
    neutron_management_network: p.ref('neutron.network', { onChange: 'update' }),
    anti_affinity: p.listOf(p.string(), { onChange: 'update' }),
    cluster_configs: p.map({ onChange: 'update' }),
    node_groups: p.listOf(
      p.record({
        name: p.string({ required: true }),
        count: p.integer({ required: true, constraints: [range(1)] }),
        node_group_template_id: p.string({ required: true }),
      }),
      { onChange: 'update' },
    ),
    use_autoconfig: p.boolean(),
    shares: p.listOf(share, { onChange: 'update' }),
  },
});

const dataSource = describeResource({
  type: 'OS::Sahara::DataSource',
  doc: "Where a job's input or output is kept.",
  properties: {
    ...nameAndDescription,
    type: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('swift', 'hdfs', 'maprfs', 'manila')],
    }),
    url: p.string({ required: true, onChange: 'update' }),
    credentials: p.record(
      { user: p.string({ required: true }), password: p.string({ required: true, secret: true }) },
      { onChange: 'update' },
    ),
  },
});

const imageRegistry = describeResource({
  type: 'OS::Sahara::ImageRegistry',
  doc: 'Registers an image for use in clusters.',
  properties: {
    image: p.ref('glance.image', { required: true }),
    username: p.string({ required: true, onChange: 'update' }),
    description: p.string({ default: '', onChange: 'update' }),
    tags: p.listOf(p.string(), { default: [], onChange: 'update' }),
  },
});

const job = describeResource({
  type: 'OS::Sahara::Job',
  doc: 'A data-processing job that runs when it is signalled.',
  properties: {
    name: p.string({
      onChange: 'update',
      constraints: [length(1, 50), pattern('^[a-zA-Z0-9][a-zA-Z0-9\\-_\\.]*$')],
    }),
    type: p.string({ required: true, constraints: [custom('sahara.job_type')] }),
    mains: p.listOf(p.ref('sahara.job_binary'), { default: [], constraints: [length(undefined, 1)] }),
    libs: p.listOf(p.ref('sahara.job_binary'), { default: [] }),
    description: p.string({ onChange: 'update' }),
    is_public: p.boolean({ default: false, onChange: 'update' }),
    is_protected: p.boolean({ default: false, onChange: 'update' }),
    default_execution_data: p.record(
      {
        cluster: p.ref('sahara.cluster', { required: true }),
        input: p.ref('sahara.data_source'),
        output: p.ref('sahara.data_source'),
        configs: p.map({ default: {} }),
        params: p.map({ default: {} }),
        args: p.listOf(p.string(), { default: [] }),
        is_public: p.boolean({ default: false }),
        interface: p.map({ default: {} }),
      },
      { onChange: 'update' },
    ),
  },
  attributes: {
    default_execution_url: { type: 'string' },
    executions: { type: 'list' },
  },
});

const jobBinary = describeResource({
  type: 'OS::Sahara::JobBinary',
  doc: "Where a job's program or library is kept.",
  properties: {
    ...nameAndDescription,
    url: p.string({ required: true, onChange: 'update' }),
    credentials: p.record(
      { user: p.string({ required: true }), password: p.string({ required: true, secret: true }) },
      { onChange: 'update' },
    ),
  },
});

const nodeGroupTemplate = describeResource({
  type: 'OS::Sahara::NodeGroupTemplate',
  doc: 'The size and processes of one kind of cluster node.',
  properties: {
    name: templateName,
    description: p.string({ default: '', onChange: 'update' }),
    plugin_name: p.string({ required: true, onChange: 'update', constraints: [custom('sahara.plugin')] }),
    hadoop_version: p.string({ required: true, onChange: 'update' }),
    flavor: p.ref('nova.flavor', { required: true, onChange: 'update' }),
    volumes_per_node: p.integer({ default: 0, onChange: 'update', constraints: [range(0)] }),
    volumes_size: p.integer({ onChange: 'update', constraints: [range(1)] }),
    volume_type: p.string({ onChange: 'update', constraints: [custom('cinder.vtype')] }),
    security_groups: p.listOf(p.string(), { onChange: 'update' }),
    auto_security_group: p.boolean({ onChange: 'update' }),
    availability_zone: p.string({ onChange: 'update' }),
    volumes_availability_zone: p.string({ onChange: 'update' }),
    node_processes: p.listOf(p.string(), { required: true, onChange: 'update', constraints: [length(1)] }),
    floating_ip_pool: p.string({ onChange: 'update', lookup: 'neutron.network' }),
    node_configs: p.map({ onChange: 'update' }),
    image_id: p.string({ onChange: 'update', constraints: [custom('sahara.image')] }),
    is_proxy_gateway: p.boolean({ onChange: 'update' }),
    volume_local_to_instance: p.boolean({ onChange: 'update' }),
    use_autoconfig: p.boolean({ onChange: 'update' }),
    shares: p.listOf(share, { onChange: 'update' }),
  },
});

export const types: readonly ResourceType[] = [
  cluster,
  clusterTemplate,
  dataSource,
  imageRegistry,
  job,
  jobBinary,
  nodeGroupTemplate,
];
