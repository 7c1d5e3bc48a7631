import { type Check, flag, integer, nullable, oneOf, shape, text } from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import type { World } from '../core/world.ts';
import type { Network } from '../rows/neutron.ts';
import { absent, badInput, type Collection, dnsDomain, listOrNull } from './collection.ts';
import { NETWORK } from './kinds.ts';

const MTU = 1450;

const mtu: Check<number> = (value, field) => {
  const size = integer(0)(value, field);
  return size > MTU ? badInput(`the MTU can be at most ${MTU}`) : size || MTU;
};

const UPDATABLE = {
  name: text,
  description: text,
  admin_state_up: flag,
  shared: flag,
  'router:external': flag,
  is_default: flag,
  port_security_enabled: flag,
  mtu,
  dns_domain: dnsDomain,
  qos_policy_id: absent('QosPolicy'),
};
const PROVIDER = {
  'provider:network_type': oneOf('flat', 'vlan', 'vxlan'),
  'provider:physical_network': nullable(text),
  'provider:segmentation_id': nullable(integer(0)),
};
const toCreate = shape({ ...UPDATABLE, ...PROVIDER, availability_zone_hints: listOrNull(text) });
const toUpdate = shape(UPDATABLE);
const ADMIN_ONLY = ['shared', 'router:external', 'is_default', ...Object.keys(PROVIDER)];

/** The lab has no network agents, and so no zones for them. */
export function refuseZones(hints: readonly string[] = []): void {
  if (hints.length > 0)
    refuse(404, `Availability zone ${hints[0]} could not be found.`, 'AvailabilityZoneNotFound');
}

function remove(world: World, { id }: Network): void {
  const port = world.ports.first('network_id', id);
  if (port) refuse(409, `Network ${id} is in use: it still has ports, such as ${port.id}.`, 'NetworkInUse');
  for (const subnet of world.subnets.where('network_id', id)) {
    world.subnets.delete(subnet.id);
    world.cursors.delete(subnet.id);
  }
  world.networks.delete(id);
}

export const networks: Collection<Network> = {
  ...NETWORK,
  filters: ['name', 'status', 'admin_state_up', 'shared', 'router:external', 'is_default', 'mtu'],
  adminOnly: { create: ADMIN_ONLY, update: ADMIN_ONLY },
  create(world, body, base) {
    const given = toCreate(body, 'network');
    refuseZones(given.availability_zone_hints);
    demand(world, 'network.network');
    const network = {
      ...base,
      name: '',
      status: 'ACTIVE',
      admin_state_up: true,
      shared: false,
      'router:external': false,
      is_default: false,
      port_security_enabled: true,
      mtu: MTU,
      dns_domain: '',
      qos_policy_id: null,
      availability_zone_hints: [],
      availability_zones: [],
      ipv4_address_scope: null,
      ipv6_address_scope: null,
      l2_adjacency: true,
      ...given,
    };
    return world.networks.put(network);
  },
  update: (_world, _network, body) => toUpdate(body, 'network'),
  remove,
  show: (world, network) => ({
    ...network,
    subnets: world.subnets.where('network_id', network.id).map(({ id }) => id),
  }),
};
