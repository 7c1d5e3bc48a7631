import { flag, integer, listOf, matching, shape, text, unwrap, uuid } from '../core/checks.ts';
import { ok, type Routes, refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import type { World } from '../core/world.ts';
import type { Standard, SubPort, Trunk } from '../rows/neutron.ts';
import { type Collection, find, revise } from './collection.ts';
import { PORT, TRUNK } from './kinds.ts';

const subPort = shape(
  { port_id: uuid, segmentation_type: matching(/^vlan$/, 'vlan'), segmentation_id: integer(1, 4094) },
  'port_id',
);
const COMMON = { name: text, description: text, admin_state_up: flag };
const toCreate = shape({ ...COMMON, port_id: uuid, sub_ports: listOf(subPort) }, 'port_id');
const toUpdate = shape(COMMON);

const byPort = ({ port_id, sub_ports }: Trunk): string[] => [port_id, ...sub_ports.map((one) => one.port_id)];

/** Refuses if a trunk uses the port. */
export function checkNotInTrunk(world: World, portId: string): void {
  const [trunk] = world.trunks.where(byPort, portId);
  if (!trunk) return;
  const fault = trunk.port_id === portId ? 'PortInUseAsTrunkParent' : 'PortInUseAsSubPort';
  refuse(409, `Port ${portId} is in use by trunk ${trunk.id}.`, fault);
}

function checkFree(world: World, portId: string, fault: string): void {
  find(world, PORT, portId);
  if (world.trunks.count(byPort, portId) > 0)
    refuse(409, `Port ${portId} is in use by another trunk.`, fault);
}

function withSubPorts(world: World, trunk: Trunk, added: readonly ReturnType<typeof subPort>[]): SubPort[] {
  for (const { port_id } of added) {
    checkFree(world, port_id, 'TrunkPortInUse');
    if (world.ports.at(port_id).device_id) refuse(409, `Port ${port_id} is in use by a device.`, 'PortInUse');
  }
  const all = [...trunk.sub_ports, ...(added as SubPort[])];
  if (new Set(all.map(({ segmentation_id }) => segmentation_id)).size < all.length)
    refuse(409, `Trunk ${trunk.id} already has a sub-port with that segmentation id.`, 'DuplicateSubPort');
  return all;
}

function create(world: World, body: unknown, base: Standard): Trunk {
  const { sub_ports = [], ...given } = toCreate(body, 'trunk');
  demand(world, 'network.trunk');
  checkFree(world, given.port_id, 'ParentPortInUse');
  const trunk = { ...base, name: '', status: 'DOWN', admin_state_up: true, sub_ports: [], ...given };
  return world.trunks.put({ ...trunk, sub_ports: withSubPorts(world, trunk, sub_ports) });
}

function findEnabled(world: World, id: string): Trunk {
  const trunk = find(world, TRUNK, id);
  return trunk.admin_state_up ? trunk : refuse(409, `Trunk ${id} is currently disabled.`, 'TrunkDisabled');
}

export const trunks: Collection<Trunk> = {
  ...TRUNK,
  filters: ['name', 'port_id', 'status', 'admin_state_up'],
  create,
  update: (_world, _trunk, body) => toUpdate(body, 'trunk'),
  remove: (world, { id }) => world.trunks.delete(findEnabled(world, id).id),
};

export const subPortRoutes: Routes = {
  'PUT trunks/*/add_subports': (world, { id, body }) => {
    const sub_ports = withSubPorts(world, findEnabled(world, id), unwrap(body, 'sub_ports', listOf(subPort)));
    return ok(revise(world, world.trunks, id, { sub_ports }));
  },
  'PUT trunks/*/remove_subports': (world, { id, body }) => {
    const { sub_ports } = findEnabled(world, id);
    const leaving = unwrap(body, 'sub_ports', listOf(subPort)).map(({ port_id }) => port_id);
    const stranger = leaving.find((portId) => !sub_ports.some(({ port_id }) => port_id === portId));
    if (stranger) refuse(404, `Port ${stranger} is no sub-port of trunk ${id}.`, 'SubPortNotFound');
    const staying = sub_ports.filter(({ port_id }) => !leaving.includes(port_id));
    return ok(revise(world, world.trunks, id, { sub_ports: staying }));
  },
};
