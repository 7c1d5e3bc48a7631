import { isDict, isList, toText, type Value } from '../../document/index.ts';
import { thresholdAlarm } from '../aodh/index.ts';
import { defineResource, inTermsOf, oneOf, type Props, p, SECRET_SHOW } from '../kit/index.ts';

const required = p.string({ required: true });
const commaSeparated = p.any({ doc: 'A list, or text with commas.' });

const STATISTICS = { SampleCount: 'count', Average: 'avg', Sum: 'sum', Minimum: 'min', Maximum: 'max' };
const COMPARISONS = {
  GreaterThanOrEqualToThreshold: 'ge',
  GreaterThanThreshold: 'gt',
  LessThanThreshold: 'lt',
  LessThanOrEqualToThreshold: 'le',
};
const SIZES = ['Bytes', 'Bits'].flatMap((unit) => [
  unit,
  ...['Kilo', 'Mega', 'Giga', 'Tera'].map((prefix) => prefix + unit.toLowerCase()),
]);
const RATES = [...SIZES, 'Count'].map((unit) => `${unit}/Second`);
const UNITS = ['Seconds', 'Microseconds', 'Milliseconds', 'Percent', 'Count', 'None', ...SIZES, ...RATES];

const properties = {
  AlarmDescription: p.string(),
  MetricName: required,
  Namespace: p.string({ default: 'system/linux', doc: 'It has no effect.' }),
  Dimensions: commaSeparated,
  Statistic: p.string({
    required: true,
    constraints: [oneOf(...Object.keys(STATISTICS))],
  }),
  Period: required,
  EvaluationPeriods: required,
  ComparisonOperator: p.string({
    required: true,
    constraints: [oneOf(...Object.keys(COMPARISONS))],
  }),
  Threshold: required,
  Units: p.string({ default: 'None', doc: 'It has no effect.', constraints: [oneOf(...UNITS)] }),
  AlarmActions: commaSeparated,
  OKActions: commaSeparated,
  InsufficientDataActions: commaSeparated,
};

export const cloudWatchAlarm = defineResource({
  type: 'AWS::CloudWatch::Alarm',
  doc: 'An OS::Aodh::Alarm, in the terms of CloudWatch.',
  properties,
  open: { attributes: true },
  anyAttribute: () => null,
  attributes: { show: SECRET_SHOW },

  ...inTermsOf<Props<typeof properties>>(thresholdAlarm, (props) => ({
    description: props.AlarmDescription,
    meter_name: props.MetricName,
    period: Number(props.Period),
    evaluation_periods: Number(props.EvaluationPeriods),
    threshold: Number(props.Threshold),
    statistic: STATISTICS[props.Statistic as keyof typeof STATISTICS],
    comparison_operator: COMPARISONS[props.ComparisonOperator as keyof typeof COMPARISONS],
    matching_metadata: dimensionsOf(props.Dimensions),
    alarm_actions: itemsOf(props.AlarmActions),
    ok_actions: itemsOf(props.OKActions),
    insufficient_data_actions: itemsOf(props.InsufficientDataActions),
  })),
  judge: () => ({ effect: 'update' }),
});

function itemsOf(value: Value | undefined): string[] {
  if (value === undefined) return [];
  return isList(value) ? value.map(toText) : toText(value).split(',');
}

/** From `[{Name: …, Value: …}]`. */
function dimensionsOf(value: Value | undefined): Record<string, string> {
  const pairs = value !== undefined && isList(value) ? value.filter(isDict) : [];
  return Object.fromEntries(pairs.map((pair) => ['Name', 'Value'].map((key) => toText(pair.get(key) ?? ''))));
}
