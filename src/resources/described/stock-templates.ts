import { cloudWatchAlarm } from '../aws/alarm.ts';
import { describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';

/** Types that Heat's stock environment defines with templates. Their lists may also be given as text. */

const required = p.string({ required: true });
const commaSeparated = p.any();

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

export const stockTemplates: readonly ResourceType[] = [cloudWatchAlarm, database];
