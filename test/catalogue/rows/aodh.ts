import { fetched, type Stack } from '../table.ts';

const read = fetched('alarming', 'alarms/:id');
const HOOK = 'http://hearth.invalid/signal';

export const stacks: Stack[] = [
  {
    title: 'Aodh',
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
      threshold: {
        type: 'OS::Aodh::Alarm',
        base: { meter_name: 'cpu_util', matching_metadata: { 'metadata.user_metadata.stack': 's' } },
        read,
        steps: [
          { set: { threshold: 50, period: 120 }, shows: { threshold_rule: { threshold: 50, period: 120 } } },
          { set: { threshold: 70 }, shows: { threshold_rule: { threshold: 70, period: 60 } } },
        ],
      },
      watch: {
        type: 'AWS::CloudWatch::Alarm',
        base: {
          MetricName: 'memory',
          Statistic: 'Average',
          Period: 60,
          EvaluationPeriods: 1,
          AlarmActions: [HOOK],
        },
        read,
        steps: [
          {
            set: { ComparisonOperator: 'GreaterThanThreshold', Threshold: 50 },
            shows: { alarm_actions: [HOOK], threshold_rule: { comparison_operator: 'gt', statistic: 'avg' } },
          },
          {
            set: { ComparisonOperator: 'LessThanThreshold', Threshold: 5 },
            shows: { threshold_rule: { threshold: 5 } },
          },
        ],
      },
    },
  },
];
