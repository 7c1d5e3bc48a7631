import { isDeepStrictEqual } from 'node:util';
import type { Cloud } from '../../openstack/index.ts';
import { defineResource, type Instance, oneOf, type Props, p, restHandlers } from '../kit/index.ts';
import {
  ports,
  type Rule,
  type RuleFields,
  type SecurityGroup,
  securityGroupRules,
  securityGroups,
} from './api.ts';
import { common } from './common.ts';
import { usersOf } from './port-users.ts';
import { ruleProperties, ruleText } from './rules.ts';

const properties = {
  name: common.name,
  description: p.string({ onChange: 'update', doc: 'What it is for.' }),
  rules: p.listOf(
    p.record({
      ...ruleProperties,
      protocol: p.string({ doc: 'An IP protocol, by name or number. By default, any.' }),
      remote_mode: p.string({
        default: 'remote_ip_prefix',
        constraints: [oneOf('remote_ip_prefix', 'remote_group_id')],
        doc: 'Which of the two properties says who is at the other end.',
      }),
      remote_group_id: p.ref('neutron.security_group', {
        doc: 'The group whose ports are at the other end. By default, this one.',
      }),
    }),
    {
      default: [],
      onChange: 'update',
      unordered: true,
      doc: 'The traffic to allow. Everything may go out, unless one of the rules is for egress.',
    },
  ),
};

type GroupProps = Props<typeof properties>;

/** By their text. */
type Rules = ReadonlyMap<string, RuleFields>;

const OPEN_EGRESS: readonly RuleFields[] = [
  { direction: 'egress', ethertype: 'IPv4' },
  { direction: 'egress', ethertype: 'IPv6' },
];

export const securityGroup = defineResource({
  type: 'OS::Neutron::SecurityGroup',
  doc: 'The traffic that ports allow. What no rule allows is dropped.',
  properties,

  ...restHandlers<GroupProps, SecurityGroup>(securityGroups, {
    fields: ({ name, description }, context) => ({ name: name ?? context.physicalName(), description }),
    async complete({ cloud }, self, update) {
      if (!update) await addFirstRules(cloud, self);
      else if (update.changed('rules')) await changeRules(cloud, self);
    },
  }),

  check({ name }, report) {
    if (name === 'default')
      report(['name'], 'The name "default" is kept for the group that every project has.');
  },

  provides: { kind: 'neutron.security_group', name: ({ name }) => name },
  heldByDependents: true,
  needs: (props) => ({
    'network.security_group': 1,
    'network.security_group_rule': allRules(props, '').size,
  }),

  async blockers({ cloud }, { id }) {
    const filtered = await ports.list(cloud, { security_groups: id });
    return filtered.filter(({ security_groups }) => security_groups?.includes(id)).flatMap(usersOf);
  },
});

function writtenRules({ rules }: GroupProps, id: string): RuleFields[] {
  return rules.map(({ remote_mode, remote_group_id, remote_ip_prefix, protocol, ...rest }) => ({
    ...rest,
    protocol: protocol || undefined,
    ...(remote_mode === 'remote_group_id'
      ? { remote_group_id: remote_group_id ?? id }
      : { remote_ip_prefix }),
  }));
}

function limitsEgress({ rules }: GroupProps): boolean {
  return rules.some(({ direction }) => direction === 'egress');
}

function byText(rules: readonly RuleFields[]): Rules {
  return new Map(rules.map((rule) => [ruleText(rule), rule]));
}

function allRules(props: GroupProps, id: string): Rules {
  return byText([...writtenRules(props, id), ...(limitsEgress(props) ? [] : OPEN_EGRESS)]);
}

/** A new group has the cloud's default rules, of which those for egress give way to the template's. */
async function addFirstRules(cloud: Cloud, { id, props }: Instance<GroupProps>): Promise<void> {
  const wanted = byText(writtenRules(props, id));
  if (wanted.size === 0) return;
  const { security_group_rules: live } = await securityGroups.get(cloud, id);
  const stale = live.filter(
    (rule) => limitsEgress(props) && rule.direction === 'egress' && !wanted.has(ruleText(rule)),
  );
  await remove(cloud, stale);
  await addMissing(cloud, id, wanted, live);
}

/** Touches only the rules that change, so that traffic flows on and rules added by others stay. */
async function changeRules(cloud: Cloud, { id, props, forms }: Instance<GroupProps>): Promise<void> {
  const wanted = allRules(props, id);
  const earlier = forms.map((form) => allRules(form, id));
  const { security_group_rules: live } = await securityGroups.get(cloud, id);

  // A twin of a new rule may be a resource that is about to be deleted, so the group makes its own.
  const twins = live.filter((rule) => {
    const text = ruleText(rule);
    return wanted.has(text) && earlier.some((rules) => !isDeepStrictEqual(rules.get(text), wanted.get(text)));
  });
  const stale = live.filter(
    (rule) => !wanted.has(ruleText(rule)) && earlier.some((rules) => rules.has(ruleText(rule))),
  );

  await remove(cloud, twins);
  await addMissing(
    cloud,
    id,
    wanted,
    live.filter((rule) => !twins.includes(rule)),
  );
  await remove(cloud, stale);
}

async function addMissing(cloud: Cloud, id: string, wanted: Rules, live: readonly Rule[]): Promise<void> {
  const present = byText(live);
  const missing = [...wanted].filter(([text]) => !present.has(text));
  if (missing.length === 0) return;
  const rules = missing.map(([, rule]) => ({ ...rule, security_group_id: id }));
  await cloud.network.post(securityGroupRules.route, { security_group_rules: rules });
}

async function remove(cloud: Cloud, rules: readonly Rule[]): Promise<void> {
  for (const { id } of rules) await securityGroupRules.delete(cloud, id);
}
