import {
  Collection,
  defineResource,
  fieldAttributes,
  listUnderEach,
  type ObjectType,
  type OpenObject,
  oneOf,
  type Property,
  type Props,
  p,
  range,
  restHandlers,
  type Schema,
} from '../kit/index.ts';
import { common } from './common.ts';

const policies = new Collection<OpenObject>('network', ['qos', 'policies'], 'policy', 'policies');

const policyProperties = {
  name: common.name,
  description: common.description,
  shared: p.boolean({ default: false, onChange: 'update', doc: 'Whether every project may use it.' }),
  tenant_id: common.tenant_id,
};

type PolicyProps = Props<typeof policyProperties>;

const policy = defineResource({
  type: 'OS::Neutron::QoSPolicy',
  doc: 'A set of QoS rules for ports and networks.',
  properties: policyProperties,

  ...restHandlers<PolicyProps, OpenObject>(policies, {
    fields: ({ name, ...rest }, context) => ({ ...rest, name: name ?? context.physicalName() }),
  }),
  attributes: fieldAttributes<PolicyProps>({ rules: ['list', 'Its rules.', []] }),

  naming: { provides: { kind: 'neutron.qos_policy', name: ({ name }) => name } },
  deletion: { heldByDependents: true },
  capture: { usual: { is_default: false } },
});

const ruleFields = {
  policy: p.ref('neutron.qos_policy', { required: true }),
  tenant_id: p.string({ doc: "It has no effect: a rule is in its policy's project." }),
};

type RuleProps = Props<typeof ruleFields> & { readonly direction?: string };

/** A policy has at most one rule of a kind for each direction. */
function defineRule(type: string, kind: string, doc: string, fields: Schema): ObjectType {
  const rulesOf = ({ policy }: RuleProps): Collection<OpenObject> =>
    new Collection('network', ['qos', 'policies', policy, `${kind}s`], kind);
  return defineResource({
    type,
    doc,
    properties: { ...fields, ...ruleFields },
    ...restHandlers<RuleProps, OpenObject>(rulesOf, {
      fields: ({ policy, tenant_id, ...rest }) => rest,
      key: ['direction'],
    }),

    planning: {
      claims: ({ policy, direction = 'egress' }: RuleProps) => [
        { key: `${direction} ${kind.replaceAll('_', ' ')} of QoS policy ${policy}` },
      ],
    },
    deletion: { deletedWith: ({ policy }: RuleProps) => [policy] },
    capture: {
      list: async (survey) =>
        listUnderEach(await survey.all<OpenObject>(policy.type), 'policy', ({ rules }) =>
          (rules as OpenObject[]).filter((rule) => `${rule.type}_rule` === kind),
        ),
      sketch: (rule: OpenObject) => ({ belongsTo: String(rule.policy) }),
    },
  });
}

function rate(doc: string): Property {
  return p.integer({ required: true, onChange: 'update', constraints: [range(0)], doc });
}

function direction(...allowed: string[]): Property {
  return p.string({
    default: 'egress',
    onChange: 'update',
    constraints: [oneOf(...allowed)],
    doc: 'As the port sees it.',
  });
}

export const qosTypes: readonly ObjectType[] = [
  policy,
  defineRule(
    'OS::Neutron::QoSBandwidthLimitRule',
    'bandwidth_limit_rule',
    'Caps the bandwidth of the ports under a QoS policy.',
    {
      max_kbps: rate('In kilobits a second.'),
      max_burst_kbps: p.integer({
        default: 0,
        onChange: 'update',
        constraints: [range(0)],
        doc: 'In kilobits.',
      }),
      direction: direction('egress', 'ingress'),
    },
  ),
  defineRule(
    'OS::Neutron::QoSDscpMarkingRule',
    'dscp_marking_rule',
    'Marks the packets that leave the ports under a QoS policy.',
    {
      dscp_mark: p.integer({
        required: true,
        onChange: 'update',
        constraints: [
          oneOf(0, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40, 46, 48, 56),
        ],
      }),
    },
  ),
  defineRule(
    'OS::Neutron::QoSMinimumBandwidthRule',
    'minimum_bandwidth_rule',
    'Guarantees bandwidth to the ports under a QoS policy.',
    {
      min_kbps: rate('In kilobits a second.'),
      direction: direction('egress', 'ingress'),
    },
  ),
  defineRule(
    'OS::Neutron::QoSMinimumPacketRateRule',
    'minimum_packet_rate_rule',
    'Guarantees a packet rate to the ports under a QoS policy.',
    {
      min_kpps: rate('In thousands of packets a second.'),
      direction: direction('any', 'egress', 'ingress'),
    },
  ),
];
