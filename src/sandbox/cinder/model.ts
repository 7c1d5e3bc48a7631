import { refuse } from '../core/http.ts';
import type { Row, Table } from '../core/table.ts';
import type { World } from '../core/world.ts';
import type { Stored, Volume } from '../rows/cinder.ts';

export const DEFAULT_TYPE = '__DEFAULT__';

/** Cinder and Nova write most times to the microsecond, with no zone. */
export function preciseTime(world: World): string {
  return world.timestamp.replace('Z', '.000000');
}

export function lookUp<R extends Row>(table: Table<R>, title: string, id: string): R {
  return table.get(id) ?? refuse(404, `${title} ${id} could not be found.`);
}

/**
 * Refuses unless the status is one of `allowed`. Cinder refuses with a 400, where the other services give a
 * 409.
 */
export function expectStatus(title: string, { id, status }: Stored, ...allowed: string[]): void {
  if (!allowed.includes(status))
    refuse(400, `Invalid ${title}: for ${id} the status must be ${allowed.join(' or ')}, not ${status}.`);
}

/** The status that a volume has when nothing is being done to it. */
export function restingStatus(world: World, id: string): string {
  const attachments = world.attachments.where('volume_id', id);
  if (attachments.length === 0) return 'available';
  return attachments.some(({ attached_at }) => attached_at) ? 'in-use' : 'reserved';
}

export function changeVolume(world: World, id: string, changes: Partial<Volume>): Volume {
  return world.volumes.patch(id, { ...changes, updated_at: preciseTime(world) });
}
