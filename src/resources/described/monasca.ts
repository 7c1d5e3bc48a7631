import { custom, describeResource, length, oneOf, p, type ResourceType } from '../kit/index.ts';

const alarmDefinition = describeResource({
  type: 'OS::Monasca::AlarmDefinition',
  doc: 'An expression over metrics, and whom to notify when it changes state.',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    expression: p.string({ required: true }),
    match_by: p.list({ default: [] }),
    severity: p.string({
      default: 'low',
      onChange: 'update',
      constraints: [oneOf('low', 'medium', 'high', 'critical')],
    }),
    ok_actions: p.listOf(p.string({ constraints: [custom('monasca.notification')] }), {
      default: [],
      onChange: 'update',
    }),
    alarm_actions: p.listOf(p.string({ constraints: [custom('monasca.notification')] }), {
      default: [],
      onChange: 'update',
    }),
    undetermined_actions: p.listOf(p.string({ constraints: [custom('monasca.notification')] }), {
      default: [],
      onChange: 'update',
    }),
    actions_enabled: p.boolean({ default: true, onChange: 'update' }),
  },
});

const notification = describeResource({
  type: 'OS::Monasca::Notification',
  doc: 'An address to which alarms are sent.',
  properties: {
    name: p.string({ onChange: 'update' }),
    type: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('email', 'webhook', 'pagerduty')],
    }),
    address: p.string({ required: true, onChange: 'update', constraints: [length(undefined, 512)] }),
    period: p.integer({ onChange: 'update', constraints: [oneOf(0, 60)] }),
  },
});

export const types: readonly ResourceType[] = [alarmDefinition, notification];
