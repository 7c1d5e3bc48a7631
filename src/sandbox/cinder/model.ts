import type { Metadata } from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import type { Row, Table } from '../core/table.ts';
import type { World } from '../core/world.ts';

interface Stored {
  readonly id: string;
  readonly name: string | null;
  readonly description: string | null;
  readonly status: string;
  readonly size: number;
  readonly metadata: Metadata;
  readonly created_at: string;
  readonly updated_at: string | null;
}

export interface Volume extends Stored {
  readonly availability_zone: string;
  /** The type's name. */
  readonly volume_type: string;
  readonly multiattach: boolean;
  readonly snapshot_id: string | null;
  readonly source_volid: string | null;
  /** The image that it holds, which makes it bootable. */
  readonly image: Metadata | null;
  /** Cinder shows the flag among the metadata, but keeps it apart. */
  readonly readonly?: boolean;
}

export interface Snapshot extends Stored {
  readonly volume_id: string;
}

export interface Backup extends Stored {
  readonly volume_id: string;
  /** The volume as it was, for a restore. */
  readonly saved: Volume;
}

export interface VolumeType {
  readonly id: string;
  readonly name: string;
  readonly multiattach: boolean;
}

/** A volume's place on a server. Nova shows it from the start, and Cinder once it is made. */
export interface Attachment {
  readonly id: string;
  readonly server_id: string;
  readonly volume_id: string;
  readonly device: string;
  readonly tag: string | null;
  readonly root: boolean;
  readonly delete_on_termination: boolean;
  readonly attached_at: string | null;
}

export const DEFAULT_TYPE = '__DEFAULT__';

/** Cinder and Nova write most times to the microsecond, with no zone. */
export function preciseTime(world: World): string {
  return world.timestamp.replace('Z', '.000000');
}

export function lookUp<R extends Row>(table: Table<R>, title: string, id: string): R {
  return table.get(id) ?? refuse(404, `${title} ${id} could not be found.`);
}

/** Cinder's answer to a busy object is a 400, where the other services give a 409. */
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
