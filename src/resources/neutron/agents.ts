import { type Cloud, CloudError, unlessMissing } from '../../openstack/index.ts';
import type { Instance } from '../kit/index.ts';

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

/** Leaves the object on exactly the agents that its properties name, if any of its forms has named one. */
export async function placeOnAgents<P>(
  { network }: Cloud,
  { collection, agents, hosted, idField }: Scheduler,
  { id, props, forms }: Instance<P>,
  agentsOf: (props: P) => readonly string[],
): Promise<void> {
  const wanted = agentsOf(props);
  const [applied = [], ...attempted] = forms.map(agentsOf);
  const onlyUndoing = wanted.length === 0 && applied.length === 0;
  if (onlyUndoing && attempted.flat().length === 0) return;

  const hosts = await network
    .list<{ id: string }>([collection, id, agents], 'agents')
    .catch((error: unknown) => {
      // A login that cannot see the agents has placed nothing on them, so there is nothing to undo.
      if (onlyUndoing && error instanceof CloudError && [403, 404].includes(error.facts.status ?? 0))
        return [];
      throw error;
    });
  const current = hosts.map((agent) => agent.id);
  for (const agent of current) {
    if (!wanted.includes(agent)) await unlessMissing(network.delete(['agents', agent, hosted, id]));
  }
  for (const agent of new Set(wanted)) {
    if (!current.includes(agent)) await network.post(['agents', agent, hosted], { [idField]: id });
  }
}
