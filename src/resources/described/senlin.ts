import { custom, describeResource, oneOf, p, type ResourceType, range } from '../kit/index.ts';

const cluster = describeResource({
  type: 'OS::Senlin::Cluster',
  doc: 'A Senlin cluster of nodes with one profile.',
  properties: {
    profile: p.ref('senlin.profile', { required: true, onChange: 'update' }),
    name: p.string({ onChange: 'update' }),
    desired_capacity: p.integer({ default: 0, onChange: 'update' }),
    min_size: p.integer({ default: 0, onChange: 'update', constraints: [range(0)] }),
    max_size: p.integer({ default: -1, onChange: 'update', constraints: [range(-1)] }),
    metadata: p.map({ default: {}, onChange: 'update' }),
    timeout: p.integer({ onChange: 'update', constraints: [range(0)] }),
    policies: p.listOf(
      p.record({ policy: p.ref('senlin.policy', { required: true }), enabled: p.boolean({ default: true }) }),
      { default: [], onChange: 'update' },
    ),
  },
  attributes: {
    name: { type: 'string' },
    metadata: { type: 'map' },
    desired_capacity: { type: 'integer' },
    nodes: { type: 'list' },
    min_size: { type: 'integer' },
    max_size: { type: 'integer' },
    policies: { type: 'list' },
    collect: { type: 'list' },
  },
});

const node = describeResource({
  type: 'OS::Senlin::Node',
  doc: 'One node of a Senlin cluster.',
  properties: {
    name: p.string({ onChange: 'update' }),
    metadata: p.map({ onChange: 'update' }),
    profile: p.ref('senlin.profile', { required: true, onChange: 'update' }),
    cluster: p.ref('senlin.cluster', { onChange: 'update' }),
  },
  attributes: {
    details: { type: 'map' },
    cluster_id: { type: 'string' },
  },
});

const policy = describeResource({
  type: 'OS::Senlin::Policy',
  doc: 'Rules that Senlin applies when it acts on a cluster.',
  properties: {
    name: p.string({ onChange: 'update' }),
    type: p.string({ required: true, constraints: [custom('senlin.policy_type')] }),
    properties: p.map(),
    bindings: p.listOf(
      p.record({
        cluster: p.ref('senlin.cluster', { required: true }),
        enabled: p.boolean({ default: true }),
      }),
      { onChange: 'update' },
    ),
  },
});

const profile = describeResource({
  type: 'OS::Senlin::Profile',
  doc: 'How Senlin makes a node.',
  properties: {
    name: p.string({ onChange: 'update' }),
    type: p.string({ required: true, constraints: [custom('senlin.profile_type')] }),
    metadata: p.map({ onChange: 'update' }),
    properties: p.map(),
  },
});

const receiver = describeResource({
  type: 'OS::Senlin::Receiver',
  doc: 'A webhook or queue that starts an action on a cluster.',
  properties: {
    cluster: p.string({ required: true, constraints: [custom('senlin.cluster')] }),
    action: p.string({ required: true, constraints: [oneOf('CLUSTER_SCALE_OUT', 'CLUSTER_SCALE_IN')] }),
    name: p.string(),
    type: p.string({ default: 'webhook', constraints: [oneOf('webhook')] }),
    params: p.map(),
  },
  attributes: { channel: { type: 'map' } },
});

export const types: readonly ResourceType[] = [cluster, node, policy, profile, receiver];
