import { fail, type PlainObject, type Value } from '../../document/index.ts';
import type { HeatCredential } from '../../state/index.ts';
import { heatUrlSigner } from '../guest/transport/heat-credentials.ts';
import { signalFields } from '../guest/transport/signalling.ts';
import { noted } from '../guest/waiting/handles.ts';
import {
  type Adjustment,
  type AdoptedState,
  type Context,
  defineResource,
  type HeatValues,
  isSet,
  oneOf,
  p,
  range,
} from '../kit/index.ts';

/** The most signals that may wait at one policy. `docs/limits.md` lists it for users. */
const MAX_WAITING_SIGNALS = 100;

const signalled = {
  read: async (): Promise<PlainObject> => ({}),
  async finish({ guests }: Context): Promise<void> {
    if (guests.service.urls)
      await guests.note({ url: guests.signedUrl('signal'), route: guests.signalRoute() });
  },

  guest: {
    channels: () => [{ channel: 'listener', optional: true, user: 'An alarm', during: ['CREATE'] }] as const,
  },
  signals: { signal: (context: Context, _self: unknown, body: Value) => takeAlarm(context, body) },
};

const alarmUrl = noted('url', 'A signed URL to POST to. It is null if no service made the policy.');

export const heatPolicy = defineResource({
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
    cooldown: p.number({ onChange: 'update', doc: "In seconds, in place of the group's own." }),
    min_adjustment_step: p.integer({ onChange: 'update', constraints: [range(0)] }),
  },
  ...signalled,
  attributes: {
    alarm_url: { ...alarmUrl, changesWith: [] },
    signal_url: { ...noted('route', 'Where to POST with a Keystone token.'), secret: false, changesWith: [] },
  },
  check({ adjustment_type: type, min_adjustment_step: step }, report) {
    if (isSet(step) && isSet(type) && kindOf(type) !== 'percent') {
      report(['min_adjustment_step'], '"min_adjustment_step" applies only to a change by percent.');
    }
  },

  adoption: { adopt, credential },
  scalingPolicy: {
    adjustment: (props) => ({
      group: props.auto_scaling_group_id,
      kind: kindOf(props.adjustment_type),
      amount: props.scaling_adjustment,
      minimumStep: props.min_adjustment_step,
      cooldown: props.cooldown,
    }),
  },
});

export const awsPolicy = defineResource({
  type: 'AWS::AutoScaling::ScalingPolicy',
  doc: "A change to a group's size, made each time that it is signalled.",
  properties: {
    AutoScalingGroupName: p.string({ required: true }),
    ScalingAdjustment: p.integer({ required: true, onChange: 'update' }),
    AdjustmentType: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('ChangeInCapacity', 'ExactCapacity', 'PercentChangeInCapacity')],
    }),
    Cooldown: p.integer({ onChange: 'update', doc: "In seconds, in place of the group's own." }),
    MinAdjustmentStep: p.integer({ onChange: 'update', constraints: [range(0)] }),
  },
  ...signalled,
  attributes: { AlarmUrl: { ...alarmUrl, changesWith: [] } },
  check({ AdjustmentType: type, MinAdjustmentStep: step }, report) {
    if (isSet(step) && isSet(type) && kindOf(type) !== 'percent') {
      report(['MinAdjustmentStep'], '"MinAdjustmentStep" applies only to a change by percent.');
    }
  },

  naming: {
    reference: ({ id }, { guests }) => String(guests.notes.url ?? id),
    secretReference: true,
  },
  adoption: { adopt, credential },
  scalingPolicy: {
    adjustment: (props) => ({
      group: props.AutoScalingGroupName,
      kind: kindOf(props.AdjustmentType),
      amount: props.ScalingAdjustment,
      minimumStep: props.MinAdjustmentStep,
      cooldown: props.Cooldown,
    }),
  },
});

function adopt(_context: Context, _self: unknown, { attributes }: HeatValues): AdoptedState {
  return {
    notes: { url: attributes.alarm_url ?? attributes.AlarmUrl, route: attributes.signal_url },
    heatDependency: "Its alarms call Heat's address.",
  };
}

function credential(_self: unknown, heatValues: HeatValues): HeatCredential | undefined {
  const { alarm_url, AlarmUrl } = heatValues.attributes;
  return heatUrlSigner(alarm_url ?? AlarmUrl, heatValues);
}

function kindOf(adjustmentType: string): Adjustment['kind'] {
  if (/^percent/i.test(adjustmentType)) return 'percent';
  return /^exact/i.test(adjustmentType) ? 'exact' : 'change';
}

/**
 * Stores an alarm's signal. An alarm also reports that it has ended or has too little data, and neither is
 * a reason to scale.
 */
async function takeAlarm({ guests }: Context, body: Value): Promise<string | undefined> {
  const { current, state } = Object.fromEntries(signalFields(body));
  if (String(current ?? state ?? 'alarm').toLowerCase() !== 'alarm') return undefined;
  if ((await guests.signals()).length >= MAX_WAITING_SIGNALS)
    fail('bad-signal', `The policy already has ${MAX_WAITING_SIGNALS} signals waiting.`);
  await guests.keepSignal(null);
  return 'an alarm asks for scaling';
}
