import {
  adminStateUp,
  contributedBy,
  defineResource,
  fieldAttributes,
  oneOf,
  type Props,
  p,
  range,
} from '../kit/index.ts';
import { l7Policies, rulesOf } from './api.ts';
import { policyCapture, policyRuleCapture } from './capture.ts';
import { checkL7Policy, checkL7Rule } from './checks.ts';
import { partHandlers } from './parts.ts';
import { l7RuleFields } from './shared-fields.ts';

const policyProperties = {
  name: p.string({ onChange: 'update', doc: 'Generated if absent.' }),
  description: p.string({ onChange: 'update', doc: 'What it is for.' }),
  admin_state_up: adminStateUp,
  action: p.string({
    required: true,
    onChange: 'update',
    constraints: [oneOf('REJECT', 'REDIRECT_TO_POOL', 'REDIRECT_TO_URL')],
  }),
  redirect_pool: p.ref('octavia.pool', { onChange: 'update' }),
  redirect_url: p.string({ onChange: 'update' }),
  position: p.number({
    onChange: 'update',
    constraints: [range(1)],
    history: 'Octavia numbers the policies with no gaps, so a place hangs on which others are there already.',
    doc: "Its place among the listener's policies, from 1. By default, the last.",
  }),
  listener: p.ref('octavia.listener', { required: true }),
};

type PolicyProps = Props<typeof policyProperties>;

export const l7Policy = defineResource({
  type: 'OS::Octavia::L7Policy',
  doc: 'Redirects or rejects the HTTP requests that match all its rules.',
  properties: policyProperties,

  // Octavia itself clears the target that a new action has no use for.
  ...partHandlers<PolicyProps>(l7Policies, (props) => props, {
    fields: ({ name, listener, redirect_pool, ...rest }, context) => ({
      ...rest,
      name: name ?? context.physicalName(),
      listener_id: listener,
      redirect_pool_id: redirect_pool,
    }),
  }),

  attributes: fieldAttributes<PolicyProps>({
    rules: [
      'list',
      'Its rules, each as a map with an "id".',
      [],
      contributedBy('OS::Octavia::L7Rule', 'l7policy'),
    ],
  }),
  check: checkL7Policy,

  naming: { provides: { kind: 'octavia.l7policy', name: ({ name }) => name } },
  deletion: { deletedWith: ({ listener }) => [listener] },
  capture: policyCapture,
});

const ruleProperties = { l7policy: p.ref('octavia.l7policy', { required: true }), ...l7RuleFields };

export const l7Rule = defineResource({
  type: 'OS::Octavia::L7Rule',
  doc: 'One test of an HTTP request.',
  properties: ruleProperties,

  ...partHandlers<Props<typeof ruleProperties>>(
    ({ l7policy }) => rulesOf(l7policy),
    (props) => props,
    {
      fields: ({ l7policy, ...rest }) => rest,
      key: ['type', 'compare_type'],
      defaults: { key: null },
    },
  ),
  check: checkL7Rule,

  deletion: { deletedWith: ({ l7policy }) => [l7policy] },
  capture: policyRuleCapture,
});
