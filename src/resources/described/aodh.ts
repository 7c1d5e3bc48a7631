import { custom, describeResource, length, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { retired } from './retired.ts';

const query = p.listOf(
  p.record({
    field: p.string(),
    type: p.string({
      default: 'string',
      constraints: [oneOf('integer', 'float', 'string', 'boolean', 'datetime')],
    }),
    op: p.string({ constraints: [oneOf('le', 'ge', 'eq', 'lt', 'gt', 'ne')] }),
    value: p.string(),
  }),
  { onChange: 'update' },
);

const queues = p.listOf(p.string({ constraints: [custom('zaqar.queue')] }), {
  default: [],
  onChange: 'update',
});

const alarmFields = {
  description: p.string({ onChange: 'update' }),
  enabled: p.boolean({ default: true, onChange: 'update' }),
  alarm_actions: p.list({ onChange: 'update' }),
  ok_actions: p.list({ onChange: 'update' }),
  insufficient_data_actions: p.list({ onChange: 'update' }),
  alarm_queues: queues,
  ok_queues: queues,
  insufficient_data_queues: queues,
  repeat_actions: p.boolean({ default: true, onChange: 'update' }),
  severity: p.string({
    default: 'low',
    onChange: 'update',
    constraints: [oneOf('low', 'moderate', 'critical')],
  }),
  time_constraints: p.listOf(
    p.record({
      name: p.string({ required: true }),
      start: p.string({ required: true, constraints: [custom('cron_expression')] }),
      description: p.string(),
      duration: p.integer({ required: true, constraints: [range(0)] }),
      timezone: p.string({ constraints: [custom('timezone')] }),
    }),
    { default: [] },
  ),
};

const thresholdFields = {
  comparison_operator: p.string({
    onChange: 'update',
    constraints: [oneOf('le', 'ge', 'eq', 'lt', 'gt', 'ne')],
  }),
  evaluation_periods: p.integer({ onChange: 'update' }),
  threshold: p.number({ required: true, onChange: 'update' }),
};

const gnocchiFields = {
  aggregation_method: p.string({ onChange: 'update' }),
  granularity: p.integer({ onChange: 'update' }),
  ...thresholdFields,
};

const alarm = describeResource({
  type: 'OS::Aodh::Alarm',
  doc: 'An alarm on a Ceilometer meter. Use one of the Gnocchi alarms instead.',
  support: 'deprecated',
  properties: {
    meter_name: p.string({ required: true }),
    period: p.integer({ onChange: 'update' }),
    statistic: p.string({ onChange: 'update', constraints: [oneOf('count', 'avg', 'sum', 'min', 'max')] }),
    matching_metadata: p.map({ default: {}, onChange: 'update' }),
    query,
    ...alarmFields,
    ...thresholdFields,
  },
});

const combinationAlarm = retired(
  'OS::Aodh::CombinationAlarm',
  'Retired, and does nothing. Use OS::Aodh::CompositeAlarm instead.',
);

const compositeAlarm = describeResource({
  type: 'OS::Aodh::CompositeAlarm',
  doc: 'An alarm on several thresholds joined by "and" and "or".',
  properties: {
    composite_rule: p.record(
      {
        operator: p.string({ required: true, onChange: 'update', constraints: [oneOf('or', 'and')] }),
        rules: p.list({ required: true, onChange: 'update', constraints: [length(2)] }),
      },
      { required: true, onChange: 'update' },
    ),
    ...alarmFields,
  },
});

const eventAlarm = describeResource({
  type: 'OS::Aodh::EventAlarm',
  doc: 'An alarm that fires when a matching event arrives.',
  properties: {
    event_type: p.string({ default: '*', onChange: 'update' }),
    query,
    ...alarmFields,
  },
});

const gnocchiAggregationByMetricsAlarm = describeResource({
  type: 'OS::Aodh::GnocchiAggregationByMetricsAlarm',
  doc: 'An alarm on the aggregate of some Gnocchi metrics.',
  properties: {
    metrics: p.list({ required: true, onChange: 'update' }),
    ...alarmFields,
    ...gnocchiFields,
  },
});

const gnocchiAggregationByResourcesAlarm = describeResource({
  type: 'OS::Aodh::GnocchiAggregationByResourcesAlarm',
  doc: 'An alarm on one metric, aggregated over the resources that a query finds.',
  properties: {
    metric: p.string({ required: true, onChange: 'update' }),
    query: p.string({ required: true, onChange: 'update' }),
    resource_type: p.string({ required: true, onChange: 'update' }),
    ...alarmFields,
    ...gnocchiFields,
  },
});

const gnocchiResourcesAlarm = describeResource({
  type: 'OS::Aodh::GnocchiResourcesAlarm',
  doc: 'An alarm on one metric of one resource.',
  properties: {
    metric: p.string({ required: true, onChange: 'update' }),
    resource_id: p.string({ required: true, onChange: 'update' }),
    resource_type: p.string({ required: true, onChange: 'update' }),
    ...alarmFields,
    ...gnocchiFields,
  },
});

const lbMemberHealthAlarm = describeResource({
  type: 'OS::Aodh::LBMemberHealthAlarm',
  doc: "An alarm that fires when a member of a load balancer's pool is unhealthy.",
  properties: {
    pool: p.string({ required: true, onChange: 'update', lookup: 'octavia.pool' }),
    stack: p.string({ required: true }),
    autoscaling_group_id: p.string({ required: true, onChange: 'update' }),
    ...alarmFields,
  },
});

export const types: readonly ResourceType[] = [
  alarm,
  combinationAlarm,
  compositeAlarm,
  eventAlarm,
  gnocchiAggregationByMetricsAlarm,
  gnocchiAggregationByResourcesAlarm,
  gnocchiResourcesAlarm,
  lbMemberHealthAlarm,
];
