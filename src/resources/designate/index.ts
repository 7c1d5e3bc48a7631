import {
  Collection,
  defineResource,
  fieldAttributes,
  length,
  type OpenObject,
  oneOf,
  type Props,
  p,
  type ResourceType,
  range,
  restHandlers,
} from '../kit/index.ts';

const LONGEST_DESCRIPTION = 160;

const zones = new Collection<OpenObject>('dns', ['zones'], 'zone', 'zones', {
  longestDescription: LONGEST_DESCRIPTION,
  bare: true,
  updatesWith: 'patch',
});

function recordSetsOf(zone: string): Collection<OpenObject> {
  return new Collection('dns', ['zones', zone, 'recordsets'], 'record_set', 'recordsets', {
    bare: true,
    longestDescription: LONGEST_DESCRIPTION,
  });
}

const publishing = {
  ready: ({ status }: OpenObject): boolean => status !== 'PENDING',
  fault: ({ status }: OpenObject): string | undefined =>
    status === 'ERROR' ? 'Designate reports its status as ERROR.' : undefined,
};

const TTL = { onChange: 'update', constraints: [range(1, 2147483647)] } as const;

const description = p.string({
  onChange: 'update',
  constraints: [length(undefined, 160)],
  doc: 'What it is for.',
});

const zoneProperties = {
  name: p.string({ required: true, constraints: [length(undefined, 255)], doc: 'With a final dot.' }),
  ttl: p.integer({
    ...TTL,
    history: 'Taking it away leaves the last value, since only the cloud knows its default.',
    doc: 'For how many seconds its records may be cached.',
  }),
  description,
  email: p.string({ onChange: 'update', doc: 'Whom its SOA record names.' }),
  type: p.string({ default: 'PRIMARY', constraints: [oneOf('PRIMARY', 'SECONDARY')] }),
  masters: p.list({ onChange: 'update', support: 'deprecated', renamedTo: 'primaries' }),
  primaries: p.list({ onChange: 'update', doc: 'The servers that a secondary zone is copied from.' }),
  attributes: p.map({ doc: "Keys and values by which Designate's scheduler picks the zone's pool." }),
};

type ZoneProps = Props<typeof zoneProperties>;

const zone = defineResource({
  type: 'OS::Designate::Zone',
  doc: 'A DNS zone.',
  properties: zoneProperties,

  ...restHandlers<ZoneProps, OpenObject>(zones, {
    ...publishing,
    fields: ({ name, type, description, ttl, email, primaries, attributes }) => ({
      name,
      type,
      description,
      attributes,
      ...(type === 'PRIMARY' ? { ttl, email } : { masters: primaries }),
    }),
    // Designate shows a primary without its port if that is the usual one.
    shows: ({ type, primaries }) =>
      type === 'PRIMARY'
        ? {}
        : { masters: primaries?.map((primary) => String(primary).replace(/^([^:]+):53$/, '$1')) },
  }),

  attributes: fieldAttributes<ZoneProps>({ serial: ['string', 'The serial number of its SOA record.'] }),
  check({ type, email, ttl, primaries = [] }, report, _given, warn) {
    if (type === 'PRIMARY' && !email) report([], 'A PRIMARY zone needs an "email".');
    if (type === 'PRIMARY' && primaries.length > 0)
      warn(['primaries'], 'A PRIMARY zone has no use for "primaries".');
    if (type === 'SECONDARY' && primaries.length === 0) report([], 'A SECONDARY zone needs "primaries".');
    if (type === 'SECONDARY' && (email || ttl))
      warn([], 'A SECONDARY zone takes its "email" and "ttl" from its primary.');
  },

  naming: { provides: { kind: 'designate.zone', name: ({ name }) => name } },
  planning: { claims: ({ name }) => [{ key: `DNS zone ${name.toLowerCase()}` }] },
});

const recordSetProperties = {
  name: p.string({
    constraints: [length(undefined, 255)],
    doc: "Generated if absent. Without a final dot, the zone's name is added to it.",
  }),
  ttl: p.integer({ ...TTL, doc: "By default, the zone's." }),
  description,
  type: p.string({
    required: true,
    constraints: [
      oneOf(
        'A',
        'AAAA',
        'CNAME',
        'MX',
        'SRV',
        'TXT',
        'SPF',
        'NS',
        'PTR',
        'SSHFP',
        'SOA',
        'CAA',
        'CERT',
        'NAPTR',
      ),
    ],
  }),
  records: p.list({ required: true, onChange: 'update', unordered: true, doc: 'Each as in a zone file.' }),
  zone: p.ref('designate.zone', { required: true }),
};

const LONGEST_LABEL = 63;

const recordSet = defineResource({
  type: 'OS::Designate::RecordSet',
  doc: 'The DNS records of one name and type.',
  properties: recordSetProperties,

  ...restHandlers<Props<typeof recordSetProperties>, OpenObject>(({ zone }) => recordSetsOf(zone), {
    ...publishing,
    fields: ({ name, zone, ...rest }) => rest,
    async initial(context, props) {
      const name = props.name || context.physicalName(LONGEST_LABEL);
      return {
        name: name.endsWith('.') ? name : `${name}.${(await zones.get(context.cloud, props.zone)).name}`,
      };
    },
    defaults: { ttl: null },
  }),
  undeployable: ({ type }) =>
    type === 'SOA'
      ? { key: 'type', reason: 'Designate makes the SOA record itself. Set the zone\'s "email" and "ttl".' }
      : undefined,

  planning: {
    claims({ name, type, zone }) {
      if (!name) return [];
      // A CNAME shares its name with no other record.
      const place = type === 'CNAME' ? { zone } : { zone, type };
      return [{ key: `DNS name ${name.toLowerCase()}`, place }];
    },
  },
  deletion: { deletedWith: ({ zone }) => [zone] },
});

export const types: readonly ResourceType[] = [zone, recordSet];
