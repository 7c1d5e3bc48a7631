import { describeResource, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { checkSizes, isSet } from './checks.ts';
import { retired } from './retired.ts';

const autoScalingGroup = describeResource({
  type: 'OS::Heat::AutoScalingGroup',
  doc: 'A group of resources of any type that grows and shrinks between two sizes.',
  properties: {
    resource: p.map({ required: true, onChange: 'update' }),
    max_size: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
    min_size: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
    cooldown: p.integer({ onChange: 'update' }),
    desired_capacity: p.integer({ onChange: 'update' }),
    rolling_updates: p.record(
      {
        min_in_service: p.integer({ default: 0, constraints: [range(0)] }),
        max_batch_size: p.integer({ default: 1, constraints: [range(1)] }),
        pause_time: p.number({ default: 0, constraints: [range(0)] }),
      },
      { default: { min_in_service: 0, max_batch_size: 1, pause_time: 0 }, onChange: 'update' },
    ),
  },
  attributes: {
    outputs: { type: 'map' },
    outputs_list: { type: 'list' },
    current_size: { type: 'integer' },
    refs: { type: 'list' },
    refs_map: { type: 'map' },
  },
  open: { attributes: true },
  check: (props, report) => checkSizes(props, ['min_size', 'desired_capacity', 'max_size'], report),
});

const scalingPolicy = describeResource({
  type: 'OS::Heat::ScalingPolicy',
  doc: "A change to a group's size, made each time that it is signalled.",
  properties: {
    auto_scaling_group_id: p.string({ required: true }),
    scaling_adjustment: p.number({ required: true, onChange: 'update' }),
    adjustment_type: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('change_in_capacity', 'exact_capacity', 'percent_change_in_capacity')],
    }),
    cooldown: p.number({ onChange: 'update' }),
    min_adjustment_step: p.integer({ onChange: 'update', constraints: [range(0)] }),
  },
  attributes: {
    alarm_url: { type: 'string', secret: true },
    signal_url: { type: 'string' },
  },
  check({ adjustment_type: type, min_adjustment_step: step }, report) {
    if (isSet(step) && isSet(type) && !/^percent/i.test(type)) {
      report(['min_adjustment_step'], '"min_adjustment_step" applies only to a change by percent.');
    }
  },
});

const haRestarter = retired(
  'OS::Heat::HARestarter',
  'Retired, and does nothing. Mark the resource unhealthy and update the stack instead.',
);

export const types: readonly ResourceType[] = [autoScalingGroup, scalingPolicy, haRestarter];
