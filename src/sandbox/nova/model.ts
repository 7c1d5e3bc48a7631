import { refuse } from '../core/http.ts';
import type { World } from '../core/world.ts';
import type { Server, VmState } from '../rows/nova.ts';

export function findServer(world: World, id: string): Server {
  return world.servers.get(id) ?? refuse(404, `Instance ${id} could not be found.`);
}

/** A server that is about to be changed. A lock stops everyone but an administrator. */
export function findUnlockedServer(world: World, id: string): Server {
  const server = findServer(world, id);
  if (server.locked && !world.rules.admin) refuse(409, `Instance ${id} is locked.`);
  return server;
}

export function changeServer(world: World, id: string, changes: Partial<Server>): Server {
  return world.servers.patch(id, { ...changes, updated: world.timestamp });
}

/** Refuses with a 409 unless the server is in one of `states` and has no task. */
export function expectState(server: Server, action: string, states: readonly VmState[]): void {
  const { id, vm_state, task_state } = server;
  const obstacle = states.includes(vm_state)
    ? task_state && `task_state ${task_state}`
    : `vm_state ${vm_state}`;
  if (obstacle) refuse(409, `Instance ${id} is in ${obstacle}, which does not allow '${action}'.`);
}
