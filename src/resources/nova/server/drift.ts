import { type Context, type Deviation, deviations, type Instance } from '../../kit/index.ts';
import type { Server } from '../api.ts';
import { toMetadata } from '../metadata.ts';
import { serverName } from './boot.ts';
import { portsOfServer } from './ports.ts';
import type { ServerProps } from './schema.ts';

export async function drift(
  context: Context,
  self: Instance<ServerProps>,
  live: Server,
): Promise<Deviation[]> {
  const { props } = self;
  const wanted = {
    name: serverName(context, props),
    flavor: props.flavor,
    image: live.image ? props.image : undefined,
    metadata: toMetadata(props.metadata),
    tags: props.tags,
  };
  const shown = {
    ...live,
    flavor: live.status === 'VERIFY_RESIZE' ? `${live.flavor.id}, unconfirmed` : live.flavor.id,
    image: live.image ? live.image.id : '',
  };
  return [...deviations(wanted, shown), ...(await lostInterfaces(context, self))];
}

/**
 * Reports drift if an interface of `networks` is missing. One that someone added is not drift, and an
 * update leaves it alone.
 */
async function lostInterfaces(
  { cloud }: Context,
  { id, props }: Instance<ServerProps>,
): Promise<Deviation[]> {
  const wanted = (props.networks ?? []).filter(({ allocate_network }) => !allocate_network);
  if (wanted.length === 0) return [];
  const ports = await portsOfServer(cloud, id);
  const isAttached = (portId: string): boolean => ports.some((port) => port.id === portId);
  if (ports.length >= wanted.length && wanted.every(({ port }) => !port || isAttached(port))) return [];
  const expected = wanted.map(({ port, network, subnet }) => (port ? { port } : { network, subnet }));
  const actual = ports.map((port) => ({ port: port.id, network: port.network_id }));
  return [{ property: 'networks', expected, actual }];
}
