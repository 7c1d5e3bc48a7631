import type { HeatCredential } from '../../../state/index.ts';
import { adoptCollector, collectorCredential } from '../../guest/transport/collecting.ts';
import type { AdoptedState, Context, HeatValues, Instance } from '../../kit/index.ts';
import { fetchServer } from '../api.ts';
import { collects } from './guest.ts';
import { portsOfServer } from './ports.ts';
import type { ServerProps } from './schema.ts';

/**
 * The name of a port that Heat made for an entry with a subnet. Nova does not delete such a port with the
 * server.
 */
const HEATS_PORT = /-[a-z\d]{12}-port-\d+$/;

export async function adopt(
  { cloud }: Context,
  { id, props }: Instance<ServerProps>,
  heatValues: HeatValues,
): Promise<AdoptedState> {
  const [live, ports] = await Promise.all([fetchServer(cloud, id), portsOfServer(cloud, id)]);
  const given = new Set(props.networks?.map(({ port }) => port));
  const ownPorts = ports.filter((port) => HEATS_PORT.test(port.name ?? '') && !given.has(port.id));
  const collector = collects(props) ? adoptCollector(props, heatValues) : {};
  return {
    notes: {
      ownPorts: ownPorts.map((port) => port.id),
      ...collector.notes,
    },
    uses: {
      'glance.image': live?.image ? [live.image.id] : [],
      'nova.flavor': live?.flavor.id ? [live.flavor.id] : [],
      'nova.keypair': props.key_name ? [props.key_name] : [],
      'neutron.network': ports.map(({ network_id }) => network_id),
      'neutron.subnet': ports.flatMap(({ fixed_ips }) => fixed_ips.map(({ subnet_id }) => subnet_id)),
      'neutron.security_group': ports.flatMap(({ security_groups = [] }) => security_groups),
    },
    heatDependency: collector.heatDependency,
  };
}

export function credential(
  { props }: Instance<ServerProps>,
  heatValues: HeatValues,
): HeatCredential | undefined {
  return collects(props) ? collectorCredential(props, heatValues) : undefined;
}
