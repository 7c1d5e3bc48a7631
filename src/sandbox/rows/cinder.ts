import type { Metadata } from './metadata.ts';

export interface Stored {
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
  /** The metadata of the image that the volume holds, which makes it bootable. */
  readonly image: Metadata | null;
  /** The read-only flag. Cinder shows it among the metadata, but stores it separately. */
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

/** A volume's attachment to a server. Nova lists it as soon as it is requested, and Cinder once it is complete. */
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
