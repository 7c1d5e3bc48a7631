import { echoed, fetched, ref, type Stack, unique } from '../table.ts';

const ZONE = `${unique('zone')}.example.org.`;

export const stacks: Stack[] = [
  {
    title: 'Designate',
    rows: {
      zone: echoed(
        'OS::Designate::Zone',
        fetched('dns', 'zones/:id'),
        { name: ZONE },
        { email: 'one@example.org', ttl: 600, description: 'née' },
        { email: 'two@example.org', ttl: 900 },
      ),
      records: {
        type: 'OS::Designate::RecordSet',
        base: { zone: ref('zone'), name: 'www' },
        read: fetched('dns', 'zones/:zone/recordsets/:id'),
        steps: [
          {
            set: { type: 'A', records: ['192.0.2.1'], ttl: 60 },
            shows: { name: `www.${ZONE}`, ttl: 60, status: 'ACTIVE' },
          },
          { set: { type: 'A', records: ['192.0.2.2'] }, shows: { records: ['192.0.2.2'], ttl: null } },
          { set: { type: 'CNAME', records: ['example.com.'] }, shows: { type: 'CNAME' }, replaced: true },
        ],
      },
    },
  },
];
