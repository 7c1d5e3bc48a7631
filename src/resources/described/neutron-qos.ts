import { custom, describeResource, oneOf, p, type ResourceType, range } from '../kit/index.ts';

const ruleFields = {
  policy: p.string({ required: true, constraints: [custom('neutron.qos_policy')] }),
  tenant_id: p.string(),
};

const qosBandwidthLimitRule = describeResource({
  type: 'OS::Neutron::QoSBandwidthLimitRule',
  doc: 'Caps the bandwidth of the ports under a QoS policy.',
  properties: {
    max_kbps: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
    max_burst_kbps: p.integer({ default: 0, onChange: 'update', constraints: [range(0)] }),
    direction: p.string({ default: 'egress', onChange: 'update', constraints: [oneOf('egress', 'ingress')] }),
    ...ruleFields,
  },
});

const qosDscpMarkingRule = describeResource({
  type: 'OS::Neutron::QoSDscpMarkingRule',
  doc: 'Marks the packets that leave the ports under a QoS policy.',
  properties: {
    dscp_mark: p.integer({
      required: true,
      onChange: 'update',
      constraints: [oneOf(0, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40, 46, 48, 56)],
    }),
    ...ruleFields,
  },
});

const qosMinimumBandwidthRule = describeResource({
  type: 'OS::Neutron::QoSMinimumBandwidthRule',
  doc: 'Guarantees bandwidth to the ports under a QoS policy.',
  properties: {
    min_kbps: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
    direction: p.string({ default: 'egress', onChange: 'update', constraints: [oneOf('egress', 'ingress')] }),
    ...ruleFields,
  },
});

const qosMinimumPacketRateRule = describeResource({
  type: 'OS::Neutron::QoSMinimumPacketRateRule',
  doc: 'Guarantees a packet rate to the ports under a QoS policy.',
  properties: {
    min_kpps: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
    direction: p.string({
      default: 'egress',
      onChange: 'update',
      constraints: [oneOf('any', 'egress', 'ingress')],
    }),
    ...ruleFields,
  },
});

const qosPolicy = describeResource({
  type: 'OS::Neutron::QoSPolicy',
  doc: 'A set of QoS rules for ports and networks.',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    shared: p.boolean({ default: false, onChange: 'update' }),
    tenant_id: p.string(),
  },
  attributes: { rules: { type: 'list' } },
});

const meteringLabel = describeResource({
  type: 'OS::Neutron::MeteringLabel',
  doc: "A counter of routers' traffic.",
  properties: {
    name: p.string(),
    description: p.string(),
    shared: p.boolean({ default: false }),
  },
  attributes: {
    name: { type: 'string' },
    description: { type: 'string' },
    shared: { type: 'string' },
  },
});

const meteringRule = describeResource({
  type: 'OS::Neutron::MeteringRule',
  doc: 'Says which traffic a metering label counts.',
  properties: {
    metering_label_id: p.string({ required: true }),
    remote_ip_prefix: p.string({ required: true }),
    direction: p.string({ default: 'ingress', constraints: [oneOf('ingress', 'egress')] }),
    excluded: p.boolean({ default: false }),
  },
  attributes: {
    direction: { type: 'string' },
    excluded: { type: 'string' },
    metering_label_id: { type: 'string' },
    remote_ip_prefix: { type: 'string' },
  },
});

export const types: readonly ResourceType[] = [
  qosBandwidthLimitRule,
  qosDscpMarkingRule,
  qosMinimumBandwidthRule,
  qosMinimumPacketRateRule,
  qosPolicy,
  meteringLabel,
  meteringRule,
];
