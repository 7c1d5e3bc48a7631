import { type Cloud, unlessMissing } from '../../openstack/index.ts';

/** The routes by which one kind of object is placed on agents. Only an administrator may use them. */
interface Scheduler {
  readonly collection: string;
  readonly agents: string;
  readonly hosted: string;
  readonly idField: string;
}

export const DHCP: Scheduler = {
  collection: 'networks',
  agents: 'dhcp-agents',
  hosted: 'dhcp-networks',
  idField: 'network_id',
};

export const L3: Scheduler = {
  collection: 'routers',
  agents: 'l3-agents',
  hosted: 'l3-routers',
  idField: 'router_id',
};

/** Leaves the object on exactly the `wanted` agents. */
export async function placeOnAgents(
  { network }: Cloud,
  { collection, agents, hosted, idField }: Scheduler,
  id: string,
  wanted: readonly string[],
): Promise<void> {
  const current = (await network.list<{ id: string }>([collection, id, agents], 'agents')).map(
    (agent) => agent.id,
  );
  for (const agent of current) {
    if (!wanted.includes(agent)) await unlessMissing(network.delete(['agents', agent, hosted, id]));
  }
  for (const agent of new Set(wanted)) {
    if (!current.includes(agent)) await network.post(['agents', agent, hosted], { [idField]: id });
  }
}
