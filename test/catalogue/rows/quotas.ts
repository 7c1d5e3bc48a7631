import { fetched, type Row, type Stack } from '../table.ts';

/** The second step takes one limit away, which must go back to `usual`. */
function quota(type: string, read: Row['read'], staying: string, going: string, usual: number | null): Row {
  return {
    type,
    base: { project: 'alt' },
    read: async (probe) => {
      const [{ id }] = await probe.cloud.keystone.list<{ id: string }>(['projects'], 'projects', {
        query: { name: 'alt' },
      });
      return read({ ...probe, id });
    },
    steps: [
      { set: { [staying]: 71, [going]: 72 }, shows: { [staying]: 71, [going]: 72 } },
      { set: { [staying]: 73 }, shows: { [staying]: 73, [going]: usual } },
    ],
    deleted: { [going]: usual, [staying]: usual },
  };
}

export const stacks: Stack[] = [
  {
    title: 'Quotas',
    admin: true,
    rows: {
      compute: quota(
        'OS::Nova::Quota',
        fetched('compute', 'os-quota-sets/:id', 'quota_set'),
        'cores',
        'instances',
        -1,
      ),
      network: quota('OS::Neutron::Quota', fetched('network', 'quotas/:id', 'quota'), 'port', 'router', -1),
      volume: quota(
        'OS::Cinder::Quota',
        fetched('volume', 'os-quota-sets/:id', 'quota_set'),
        'volumes',
        'snapshots',
        -1,
      ),
      balancing: quota(
        'OS::Octavia::Quota',
        fetched('loadBalancer', 'lbaas/quotas/:id', 'quota'),
        'pool',
        'member',
        -1,
      ),
    },
  },
];
