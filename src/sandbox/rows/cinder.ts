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
