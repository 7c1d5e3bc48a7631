import { describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';

/** Types that Heat's stock environment defines with templates. Their lists may also be given as text. */

const required = p.string({ required: true });
const commaSeparated = p.any();

const SIZES = ['Bytes', 'Bits'].flatMap((unit) => [
  unit,
  ...['Kilo', 'Mega', 'Giga', 'Tera'].map((prefix) => prefix + unit.toLowerCase()),
]);
const RATES = [...SIZES, 'Count'].map((unit) => `${unit}/Second`);
const UNITS = ['Seconds', 'Microseconds', 'Milliseconds', 'Percent', 'Count', 'None', ...SIZES, ...RATES];

const alarm = describeResource({
  type: 'AWS::CloudWatch::Alarm',
  doc: 'An alarm on a metric, in the terms of CloudWatch.',
  properties: {
    AlarmDescription: p.string(),
    MetricName: required,
    Namespace: p.string({ default: 'system/linux' }),
    Dimensions: commaSeparated,
    Statistic: p.string({
      required: true,
      constraints: [oneOf('SampleCount', 'Average', 'Sum', 'Minimum', 'Maximum')],
    }),
    Period: required,
    EvaluationPeriods: required,
    ComparisonOperator: p.string({
      required: true,
      constraints: [
        oneOf(
          'GreaterThanOrEqualToThreshold',
          'GreaterThanThreshold',
          'LessThanThreshold',
          'LessThanOrEqualToThreshold',
        ),
      ],
    }),
    Threshold: required,
    Units: p.string({ default: 'None', constraints: [oneOf(...UNITS)] }),
    AlarmActions: commaSeparated,
    OKActions: commaSeparated,
    InsufficientDataActions: commaSeparated,
  },
  open: { attributes: true },
});

const database = describeResource({
  type: 'AWS::RDS::DBInstance',
  doc: 'A server that runs MySQL, in the terms of RDS.',
  properties: {
    Engine: p.string({ required: true, constraints: [oneOf('MySQL')] }),
    DBName: required,
    DBInstanceClass: required,
    AllocatedStorage: required,
    DBSecurityGroups: commaSeparated,
    MasterUsername: required,
    MasterUserPassword: p.string({ required: true, secret: true }),
    Port: p.string({ default: '3306' }),
    KeyName: p.string(),
  },
  attributes: { 'Endpoint.Address': { type: 'string' }, 'Endpoint.Port': { type: 'string' } },
  open: { attributes: true },
});

export const stockTemplates: readonly ResourceType[] = [alarm, database];
