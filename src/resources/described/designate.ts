import { custom, describeResource, length, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { retired } from './retired.ts';

const domain = retired(
  'OS::Designate::Domain',
  'Retired, and does nothing. Use OS::Designate::Zone instead.',
);

const record = retired(
  'OS::Designate::Record',
  'Retired, and does nothing. Use OS::Designate::RecordSet instead.',
);

const recordSet = describeResource({
  type: 'OS::Designate::RecordSet',
  doc: 'The DNS records of one name and type.',
  properties: {
    name: p.string({ constraints: [length(undefined, 255)] }),
    ttl: p.integer({ onChange: 'update', constraints: [range(1, 2147483647)] }),
    description: p.string({ onChange: 'update', constraints: [length(undefined, 160)] }),
    type: p.string({
      required: true,
      constraints: [oneOf('A', 'AAAA', 'CNAME', 'MX', 'SRV', 'TXT', 'SPF', 'NS', 'PTR', 'SSHFP', 'SOA')],
    }),
    records: p.list({ required: true, onChange: 'update' }),
    zone: p.string({ required: true, constraints: [custom('designate.zone')] }),
  },
});

const zone = describeResource({
  type: 'OS::Designate::Zone',
  doc: 'A DNS zone.',
  properties: {
    name: p.string({ required: true, constraints: [length(undefined, 255)] }),
    ttl: p.integer({ onChange: 'update', constraints: [range(1, 2147483647)] }),
    description: p.string({ onChange: 'update', constraints: [length(undefined, 160)] }),
    email: p.string({ onChange: 'update' }),
    type: p.string({ default: 'PRIMARY', constraints: [oneOf('PRIMARY', 'SECONDARY')] }),
    masters: p.list({ onChange: 'update', support: 'deprecated', renamedTo: 'primaries' }),
    primaries: p.list({ onChange: 'update' }),
  },
  attributes: { serial: { type: 'string' } },
  check({ type, email, primaries = [] }, report) {
    if (type === 'PRIMARY' && !email) report([], 'A PRIMARY zone needs an "email".');
    if (type === 'SECONDARY' && primaries.length === 0) report([], 'A SECONDARY zone needs "primaries".');
  },
});

export const types: readonly ResourceType[] = [domain, record, recordSet, zone];
