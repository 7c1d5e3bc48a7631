import { describeResource, length, oneOf, p, type ResourceType } from '../kit/index.ts';
import { alarmFields, defineAlarm } from './alarm.ts';

const COMPARISON = oneOf('le', 'ge', 'eq', 'lt', 'gt', 'ne');

const query = p.listOf(
  p.record({
    field: p.string(),
    type: p.string({
      default: 'string',
      constraints: [oneOf('integer', 'float', 'string', 'boolean', 'datetime')],
    }),
    op: p.string({ constraints: [COMPARISON] }),
    value: p.string(),
  }),
  { onChange: 'update', doc: 'The conditions that a sample or an event must meet.' },
);

const thresholdFields = {
  comparison_operator: p.string({ onChange: 'update', constraints: [COMPARISON] }),
  evaluation_periods: p.integer({
    onChange: 'update',
    doc: 'For how many periods the comparison must hold.',
  }),
  threshold: p.number({ required: true, onChange: 'update' }),
};

const gnocchiFields = {
  aggregation_method: p.string({ onChange: 'update', doc: 'Such as mean or rate:mean.' }),
  granularity: p.integer({ onChange: 'update', doc: 'The length of a period, in seconds.' }),
  ...thresholdFields,
};

const required = p.string({ required: true, onChange: 'update' });

/** Only validates: Aodh dropped this type of alarm when Ceilometer stopped storing samples. */
const thresholdAlarm = describeResource({
  type: 'OS::Aodh::Alarm',
  doc: 'An alarm on a Ceilometer meter. Use one of the Gnocchi alarms instead.',
  support: 'deprecated',
  properties: {
    meter_name: p.string({ required: true }),
    period: p.integer({ onChange: 'update', doc: 'In seconds.' }),
    statistic: p.string({ onChange: 'update', constraints: [oneOf('count', 'avg', 'sum', 'min', 'max')] }),
    matching_metadata: p.map({
      default: {},
      onChange: 'update',
      doc: 'The metadata that a sample must have.',
    }),
    query,
    ...alarmFields,
    ...thresholdFields,
  },
});

const compositeAlarm = defineAlarm({
  type: 'OS::Aodh::CompositeAlarm',
  doc: 'An alarm on several thresholds joined by "and" and "or".',
  kind: 'composite',
  properties: {
    composite_rule: p.record(
      {
        operator: p.string({ required: true, onChange: 'update', constraints: [oneOf('or', 'and')] }),
        rules: p.list({
          required: true,
          onChange: 'update',
          constraints: [length(2)],
          doc: "In Aodh's own form.",
        }),
      },
      { required: true, onChange: 'update' },
    ),
  },
  rule: ({ composite_rule: { operator, rules } }) => ({ [operator]: rules }),
});

const eventAlarm = defineAlarm({
  type: 'OS::Aodh::EventAlarm',
  doc: 'An alarm that fires when a matching event arrives.',
  kind: 'event',
  properties: {
    event_type: p.string({ default: '*', onChange: 'update', doc: 'It may have wildcards.' }),
    query,
  },
});

const metricsAlarm = defineAlarm({
  type: 'OS::Aodh::GnocchiAggregationByMetricsAlarm',
  doc: 'An alarm on the aggregate of some Gnocchi metrics.',
  kind: 'gnocchi_aggregation_by_metrics_threshold',
  properties: {
    metrics: p.list({ required: true, onChange: 'update', doc: 'Their ids.' }),
    ...gnocchiFields,
  },
});

const resourcesAlarm = defineAlarm({
  type: 'OS::Aodh::GnocchiAggregationByResourcesAlarm',
  doc: 'An alarm on one metric, aggregated over the resources that a query finds.',
  kind: 'gnocchi_aggregation_by_resources_threshold',
  properties: { metric: required, query: required, resource_type: required, ...gnocchiFields },
});

const resourceAlarm = defineAlarm({
  type: 'OS::Aodh::GnocchiResourcesAlarm',
  doc: 'An alarm on one metric of one resource.',
  kind: 'gnocchi_resources_threshold',
  properties: { metric: required, resource_id: required, resource_type: required, ...gnocchiFields },
});

const prometheusAlarm = defineAlarm({
  type: 'OS::Aodh::PrometheusAlarm',
  doc: 'An alarm on the result of a Prometheus query.',
  kind: 'prometheus',
  properties: {
    query: p.string({ required: true, onChange: 'update', doc: 'In PromQL.' }),
    comparison_operator: thresholdFields.comparison_operator,
    threshold: thresholdFields.threshold,
  },
});

const memberHealthAlarm = defineAlarm({
  type: 'OS::Aodh::LBMemberHealthAlarm',
  doc: "An alarm that fires when a member of a load balancer's pool is unhealthy.",
  kind: 'loadbalancer_member_health',
  properties: {
    pool: p.string({ required: true, onChange: 'update', lookup: 'octavia.pool' }),
    stack: p.string({ required: true, doc: 'The id of the stack that holds the group.' }),
    autoscaling_group_id: required,
  },
  rule: ({ pool, stack, autoscaling_group_id }) => ({ pool_id: pool, stack_id: stack, autoscaling_group_id }),
});

export const types: readonly ResourceType[] = [
  thresholdAlarm,
  compositeAlarm,
  eventAlarm,
  metricsAlarm,
  resourcesAlarm,
  resourceAlarm,
  prometheusAlarm,
  memberHealthAlarm,
];
