import { defineResource, oneOf, type Props, p, restHandlers, withoutToken } from '../kit/index.ts';
import { ports, type RuleFields, type SecurityGroup, securityGroups } from './api.ts';
import { securityGroupCapture } from './capture/security-groups.ts';
import { common } from './common.ts';
import { addFirstRules, changeRules, withDefaultEgress } from './group-rules.ts';
import { usersOf } from './port-users.ts';
import { removeStrayRules, ruleDrift } from './rule-drift.ts';
import { ruleOpenings, ruleProperties } from './rules.ts';

const STATEFUL_CHANGE = {
  effect: 'replace',
  note: 'Neutron cannot change it while ports use the group',
  sparesUsers: true,
} as const;

const properties = {
  name: common.name,
  description: common.description,
  rules: p.listOf(
    p.record({
      ...ruleProperties,
      description: p.string({ doc: 'What it is for. Neutron cannot change it, so the rule is made again.' }),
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
      doc: "The traffic to allow. Unless a rule is for egress, the cloud's defaults say what may go out: usually everything.",
    },
  ),
  stateful: p.boolean({
    onChange: 'update',
    whenChanged: STATEFUL_CHANGE,
    doc: 'Whether replies are let through without a rule, as they are by default.',
    changeExceptions:
      'Its ports move to the new group. Writing out the value that the group has replaces nothing.',
  }),
};

type GroupProps = Props<typeof properties>;

const handlers = restHandlers<GroupProps, SecurityGroup>(securityGroups, {
  fields: ({ name, description, stateful }, context) => ({
    name: name ?? context.physicalName(),
    description,
    stateful,
  }),
  defaults: { stateful: true },
  async complete(context, { id, props, forms }, update) {
    const rules = writtenRules(props, id);
    if (!update) await addFirstRules(context, id, rules);
    else if (update.changed('rules')) {
      const drifted = update.drift.find(({ property }) => property === 'rules');
      if (drifted) await removeStrayRules(context, id, drifted);
      const earlier = forms.map((form) => writtenRules(form, id));
      await changeRules(context, id, rules, earlier, drifted !== undefined);
    }
  },
});

export const securityGroup = defineResource({
  type: 'OS::Neutron::SecurityGroup',
  doc: 'The traffic that ports allow. What no rule allows is dropped.',
  properties,

  ...handlers,

  drift: async (context, self, live) => [
    ...(await handlers.drift(context, self, live)),
    ...(await ruleDrift(context, live, writtenRules(self.props, self.id))),
  ],

  async read({ cloud }, { id }) {
    const live = await securityGroups.read(cloud, id);
    return live && { ...live, security_group_rules: live.security_group_rules.map(withoutToken) };
  },

  check({ name, rules }, report, _given, warn) {
    if (name === 'default')
      report(['name'], 'The name "default" is kept for the group that every project has.');
    // The list is sorted by now, so an index would point at another rule.
    if (rules.some((rule) => rule.remote_mode === 'remote_ip_prefix' && rule.remote_group_id)) {
      warn(
        ['rules'],
        'The "remote_group_id" of a rule is ignored, as in Heat, so the rule is not limited to that group.',
        'Add "remote_mode: remote_group_id" to the rule.',
      );
    }
    if (rules.some((rule) => rule.remote_mode === 'remote_group_id' && rule.remote_ip_prefix)) {
      warn(
        ['rules'],
        'The "remote_ip_prefix" of a rule is ignored, as in Heat, because its "remote_mode" is "remote_group_id".',
        'Write two rules to allow both.',
      );
    }
  },

  naming: { provides: { kind: 'neutron.security_group', name: ({ name }) => name } },
  impact: { openings: (props) => writtenRules(props, 'its own').flatMap(ruleOpenings) },
  planning: {
    judge(key, before, after, live) {
      if (key !== 'stateful') return undefined;
      // Writing out the default, or the value that the group has already, needs no new group.
      const present = live?.stateful ?? before.stateful ?? true;
      return present === (after.stateful ?? true) ? { effect: 'update' } : undefined;
    },
    needs: (props) => ({
      'network.security_group': 1,
      'network.security_group_rule': withDefaultEgress(writtenRules(props, '')).size,
    }),
  },
  deletion: {
    heldByDependents: true,
    async blockers({ cloud }, { id }) {
      const filtered = await ports.list(cloud, { security_groups: id });
      return usersOf(
        cloud,
        filtered.filter(({ security_groups }) => security_groups?.includes(id)),
      );
    },
  },
  capture: securityGroupCapture,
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
