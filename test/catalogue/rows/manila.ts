import { expect } from 'vitest';
import { fetched, networkOf, type Probe, ref, resource, type Stack, unique } from '../table.ts';

async function share(probe: Probe) {
  const live = await fetched('share', 'shares/:id', 'share')(probe);
  if (!live) return undefined;
  const rules = await probe.cloud.share.list(['share-access-rules'], 'access_list', {
    query: { share_id: probe.id },
  });
  return {
    ...live,
    keys: Object.keys(live.metadata).sort(),
    rules: rules.map(({ access_to, access_level, state }) => `${access_to} ${access_level} ${state}`).sort(),
  };
}

async function shareNetwork(probe: Probe) {
  const live = await fetched('share', 'share-networks/:id', 'share_network')(probe);
  const query = { share_network_id: probe.id };
  return (
    live && {
      ...live,
      services: await probe.cloud.share.list(['security-services'], 'security_services', { query }),
    }
  );
}

async function shareType(probe: Probe) {
  const live = await fetched('share', 'types/:id', 'share_type')(probe);
  return live && { ...live, keys: Object.keys(live.extra_specs).sort() };
}

const rule = (access_to: string, access_level?: string) => ({
  access_type: 'ip',
  access_to,
  ...(access_level && { access_level }),
});

export const stacks: Stack[] = [
  {
    title: 'Manila',
    fixtures: {
      ...networkOf('10.61.0'),
      other: resource('OS::Manila::SecurityService', { type: 'ldap' }),
      // Its share server takes ports on the subnet, which must not keep the stack from being deleted.
      serving: resource('OS::Manila::ShareNetwork', { neutron_subnet: ref('subnet') }),
      served: resource('OS::Manila::Share', {
        share_protocol: 'CIFS',
        size: 1,
        share_type: 'served',
        share_network: ref('serving'),
      }),
    },
    rows: {
      directory: {
        type: 'OS::Manila::SecurityService',
        base: { type: 'ldap' },
        read: fetched('share', 'security-services/:id', 'security_service'),
        steps: [
          {
            name: 'née',
            server: '192.0.2.1',
            user: 'joiner',
            password: 'first-password',
            description: 'one',
          },
          { server: '192.0.2.2', password: 'second-password' },
        ].map((set) => ({ set, shows: { name: null, user: null, ...set } })),
      },
      network: {
        type: 'OS::Manila::ShareNetwork',
        read: shareNetwork,
        steps: [
          {
            set: { name: 'one', neutron_subnet: ref('subnet'), security_services: [ref('directory')] },
            shows: { name: 'one', neutron_net_id: ref('net'), services: [{ id: ref('directory') }] },
          },
          {
            set: { description: 'two', security_services: [ref('other')] },
            shows: {
              name: null,
              description: 'two',
              neutron_subnet_id: null,
              services: [{ id: ref('other') }],
            },
          },
          {
            set: { neutron_network: ref('net'), neutron_subnet: ref('subnet') },
            shows: { neutron_subnet_id: ref('subnet'), services: [] },
          },
        ],
      },
      share: {
        type: 'OS::Manila::Share',
        base: { share_protocol: 'NFS' },
        read: share,
        steps: [
          {
            set: {
              size: 1,
              name: 'one',
              metadata: { a: 1, b: 'x' },
              access_rules: [rule('10.0.0.0/24'), rule('10.0.1.1')],
            },
            shows: {
              name: 'one',
              metadata: { a: '1' },
              rules: ['10.0.0.0/24 rw active', '10.0.1.1 rw active'],
            },
            attributes: { status: 'available', export_locations: [expect.any(String), expect.any(String)] },
          },
          {
            set: {
              size: 2,
              description: 'two',
              metadata: { b: 'y' },
              access_rules: [rule('10.0.0.0/24', 'ro')],
            },
            shows: { size: 2, name: null, description: 'two', keys: ['b'], rules: ['10.0.0.0/24 ro active'] },
          },
          { set: { size: 2 }, shows: { keys: [], rules: [] } },
        ],
      },
    },
  },
  {
    title: 'Manila for administrators',
    admin: true,
    rows: {
      kind: {
        type: 'OS::Manila::ShareType',
        base: { name: unique('kind'), driver_handles_share_servers: false },
        read: shareType,
        steps: [
          {
            set: { extra_specs: { tier: 1 } },
            shows: { extra_specs: { tier: '1', snapshot_support: 'True' } },
          },
          { shows: { keys: ['driver_handles_share_servers', 'snapshot_support'] } },
          { set: { is_public: false }, shows: { 'share_type_access:is_public': false }, replaced: true },
        ],
      },
    },
  },
];
