import { flag, shape, unwrap } from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import { later } from '../core/transitions.ts';
import type { World } from '../core/world.ts';
import { find, standard } from '../neutron/collection.ts';
import { SUBNET } from '../neutron/kinds.ts';
import { addPort, dropPort } from '../neutron/ports.ts';
import type { KindName, Part } from '../rows/octavia.ts';
import { addressPortLabels, settleDriverPorts } from './driver-ports.ts';
import { childrenOf, findPart, KINDS, listenersOf } from './kinds.ts';

type Fields = Part['fields'];

const settle = later('octavia.settle', 400, (world, id: string) => {
  const { balancer, status } = world.balancerParts.at(id);
  world.balancerParts.patch(balancer, { status: 'ACTIVE' });
  if (status === 'PENDING_DELETE') drop(world, world.balancerParts.at(id));
  else world.balancerParts.patch(id, { status: 'ACTIVE' });
  settleDriverPorts(world);
});

/** Starts a change to a part. Its load balancer refuses other changes until this one is complete. */
function begin(world: World, part: Part): Part {
  const balancer = world.balancerParts.get(part.balancer);
  if (balancer && balancer.status !== 'ACTIVE')
    refuse(409, `Load Balancer ${balancer.id} is immutable and cannot be updated.`);
  if (balancer) world.balancerParts.patch(balancer.id, { status: 'PENDING_UPDATE' });
  settle(world, part.id);
  return world.balancerParts.put(part);
}

/** @param pathParent The parent's id, for a kind whose path has it. */
export function createPart(world: World, kind: KindName, pathParent: string, body: unknown): Part {
  const { fixed, changeable, unique } = KINDS[kind];
  const given: Fields = unwrap(body, kind, shape({ ...fixed, ...changeable, admin_state_up: flag }));
  const { loadbalancer_id, listener_id, pool_id, ...fields } = given;
  const id = world.random.uuid();
  if (kind === 'loadbalancer') {
    const placed = { ...fields, ...takeAddress(world, id, fields) };
    return begin(world, { id, kind, balancer: id, parent: '', status: 'PENDING_CREATE', fields: placed });
  }

  const parent = parentFor(world, kind, given, pathParent);
  const part = begin(world, {
    id,
    kind,
    balancer: parent.balancer,
    parent: parent.id,
    status: 'PENDING_CREATE',
    fields,
  });
  const isTwin = (other: Part): boolean =>
    other.id !== id && !!unique?.every((key) => other.fields[key] === fields[key]);
  if (childrenOf(world, parent, kind).some(isTwin))
    refuse(409, `The ${parent.kind} has such a ${kind} already.`);
  if (kind === 'pool' && listener_id) {
    const listener = findPart(world, 'listener', listener_id);
    if (listener.fields.default_pool_id)
      refuse(409, `The listener ${listener.id} has a default pool already.`);
    setDefaultPool(world, listener, id);
  }
  return part;
}

export function updatePart(world: World, part: Part, body: unknown): Part {
  const given: Fields = unwrap(
    body,
    part.kind,
    shape({ ...KINDS[part.kind].changeable, admin_state_up: flag }),
  );
  // Changing a policy's action clears the previous action's target.
  const forgotten = given.action ? { redirect_pool_id: undefined, redirect_url: undefined } : {};
  return begin(world, {
    ...part,
    status: 'PENDING_UPDATE',
    fields: { ...part.fields, ...forgotten, ...given },
  });
}

export function deletePart(world: World, part: Part): void {
  const others = world.balancerParts.where('balancer', part.balancer).filter(({ id }) => id !== part.id);
  begin(world, { ...part, status: 'PENDING_DELETE' });
  if (part.kind === 'loadbalancer' && others.length > 0)
    refuse(400, `The load balancer ${part.id} has children.`);
  if (others.some(({ fields }) => fields.redirect_pool_id === part.id))
    refuse(409, `The pool ${part.id} is in use by an L7 policy.`);
}

function parentFor(world: World, kind: KindName, given: Fields, pathParent: string): Part {
  if (kind === 'member' || kind === 'healthmonitor')
    return findPart(world, 'pool', given.pool_id ?? pathParent);
  if (kind === 'rule') return findPart(world, 'l7policy', pathParent);
  if (kind === 'l7policy') return findPart(world, 'listener', given.listener_id);
  return findPart(
    world,
    'loadbalancer',
    given.loadbalancer_id ?? findPart(world, 'listener', given.listener_id).balancer,
  );
}

function takeAddress(world: World, id: string, { vip_subnet_id, vip_address, provider }: Fields): Fields {
  const subnet = find(world, SUBNET, String(vip_subnet_id));
  const address = { subnet_id: subnet.id, ...(vip_address ? { ip_address: String(vip_address) } : {}) };
  const port = addPort(
    world,
    { network_id: subnet.network_id, fixed_ips: [address], ...addressPortLabels(id, provider) },
    standard(world),
  );
  return { vip_port_id: port.id, vip_address: port.fixed_ips[0]?.ip_address };
}

function setDefaultPool(world: World, { id, fields }: Part, pool: string | null): void {
  world.balancerParts.patch(id, { fields: { ...fields, default_pool_id: pool } });
}

function drop(world: World, part: Part): void {
  for (const child of world.balancerParts.where('parent', part.id)) drop(world, child);
  for (const listener of listenersOf(world, part)) setDefaultPool(world, listener, null);
  if (part.kind === 'loadbalancer') dropPort(world, String(part.fields.vip_port_id));
  world.balancerParts.delete(part.id);
}
