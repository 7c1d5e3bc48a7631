import { fail } from '../../document/index.ts';
import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import { type Context, type Handlers, type Ordering, relationHandlers } from '../kit/index.ts';
import { type FloatingIp, floatingIps, type Port, ports } from './api.ts';
import { claimKey } from './claims.ts';

/**
 * A floating IP needs a route to its port. The port's subnets may not be known yet, so it waits for every
 * resource of these types.
 */
export const AFTER_ROUTING: readonly Ordering[] = [
  'OS::Neutron::Router',
  'OS::Neutron::RouterInterface',
  'OS::Neutron::RouterGateway',
  'AWS::EC2::SubnetRouteTableAssociation',
  'AWS::EC2::VPCGatewayAttachment',
].map((type) => ({ type }));

/** A floating IP with its target: a port or, failing that, a server's first port that has an IPv4 address. */
export interface FloatingIpTarget {
  readonly floatingIp: string;
  readonly port?: string | undefined;
  readonly server?: string | undefined;
}

/** Makes sure that a router connects the floating IP's network to the port. */
export type EnsureRoute = (cloud: Cloud, port: Port, floatingIp: FloatingIp) => Promise<void>;

/** Removes the `earlier` associations, unless others have changed them since, and makes the `wanted` one. */
export async function repoint(
  cloud: Cloud,
  wanted: FloatingIpTarget | undefined,
  earlier: readonly FloatingIpTarget[],
  ensureRoute?: EnsureRoute,
): Promise<void> {
  for (const association of earlier) {
    if (association.floatingIp !== wanted?.floatingIp && (await ifPointing(cloud, association)))
      await unlessMissing(floatingIps.update(cloud, association.floatingIp, { port_id: null }));
  }
  if (!wanted || (await ifPointing(cloud, wanted))) return;
  const port = wanted.port
    ? await ports.get(cloud, wanted.port)
    : await firstPortOf(cloud, wanted.server ?? '');
  await ensureRoute?.(cloud, port, await floatingIps.get(cloud, wanted.floatingIp));
  await floatingIps.update(cloud, wanted.floatingIp, { port_id: port.id });
}

/** Handlers for a type that only associates a floating IP with a target. */
export function associationHandlers<P>(
  targetOf: (props: P) => FloatingIpTarget,
  ensureRoute?: EnsureRoute,
): Handlers<P, { inPlace: boolean }, undefined> {
  return {
    // An association whose port was deleted for a replacement is not gone: an update points it at the new
    // port.
    async read({ cloud }, { props }) {
      const association = targetOf(props);
      return (
        (await floatingIps.read(cloud, association.floatingIp)) && {
          inPlace: Boolean(await ifPointing(cloud, association)),
        }
      );
    },
    fault: ({ inPlace }) => (inPlace ? undefined : 'its floating IP no longer leads there'),
    ...relationHandlers(({ cloud }: Context, props: P | undefined, forms) =>
      repoint(cloud, props && targetOf(props), forms.map(targetOf), ensureRoute),
    ),

    naming: { reference: (_self, context) => context.physicalName() },
    planning: {
      claims(props) {
        const { floatingIp, port, server } = targetOf(props);
        const target = port
          ? claimKey.floatingIpOfPort(port, undefined)
          : claimKey.floatingIpOfServer(server ?? '');
        return [{ key: claimKey.association(floatingIp) }, { key: target, sometimesShared: true }];
      },
      after: AFTER_ROUTING,
    },
    deletion: {
      isLink: true,
      deletedWith(props) {
        const { floatingIp, port, server } = targetOf(props);
        return [floatingIp, port ?? server];
      },
    },
  };
}

async function ifPointing(
  cloud: Cloud,
  { floatingIp, port, server }: FloatingIpTarget,
): Promise<FloatingIp | undefined> {
  const live = await floatingIps.read(cloud, floatingIp);
  if (!live?.port_id) return undefined;
  const isThere = port
    ? live.port_id === port
    : (await ports.read(cloud, live.port_id))?.device_id === server;
  return isThere ? live : undefined;
}

async function firstPortOf(cloud: Cloud, server: string): Promise<Port> {
  const all = await ports.list(cloud, { device_id: server });
  const [first] = all
    .filter(({ fixed_ips }) => fixed_ips.some(({ ip_address }) => ip_address.includes('.')))
    .sort((left, right) => Date.parse(String(left.created_at)) - Date.parse(String(right.created_at)));
  return first ?? fail('not-found', `The server ${server} has no port with an IPv4 address.`);
}
