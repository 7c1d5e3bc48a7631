import { fetched, ref, resource, type Stack } from '../table.ts';

const read = fetched('alarming', 'alarms/:id');
const HOOK = 'http://hearth.invalid/signal';

export const stacks: Stack[] = [
  {
    title: 'Aodh',
    fixtures: {
      balancer: resource('OS::Octavia::LoadBalancer', { vip_subnet: 'private-subnet' }),
      pool: resource('OS::Octavia::Pool', {
        loadbalancer: ref('balancer'),
        protocol: 'TCP',
        lb_algorithm: 'SOURCE_IP',
      }),
    },
    rows: {
      event: {
        type: 'OS::Aodh::EventAlarm',
        read,
        steps: [
          {
            set: {
              event_type: 'compute.*',
              alarm_actions: [HOOK],
              query: [{ field: 'traits.state', op: 'eq', value: 'error' }],
            },
            shows: {
              alarm_actions: [HOOK],
              event_rule: { event_type: 'compute.*', query: [{ value: 'error' }] },
            },
          },
          {
            set: { severity: 'critical' },
            shows: { severity: 'critical', alarm_actions: [], event_rule: { event_type: '*', query: [] } },
          },
        ],
      },
      health: {
        type: 'OS::Aodh::LBMemberHealthAlarm',
        base: { pool: ref('pool'), stack: { get_param: 'OS::stack_id' } },
        read,
        steps: ['one', 'two'].map((autoscaling_group_id) => ({
          set: { autoscaling_group_id },
          shows: { loadbalancer_member_health_rule: { pool_id: ref('pool'), autoscaling_group_id } },
        })),
      },
    },
  },
];
