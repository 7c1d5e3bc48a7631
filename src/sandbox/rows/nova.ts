import type { Metadata } from './metadata.ts';

export interface Flavor {
  readonly id: string;
  readonly name: string;
  readonly vcpus: number;
  readonly ram: number;
  readonly disk: number;
  readonly swap?: number;
  readonly ephemeral?: number;
}

export interface KeyPair {
  /** The key pair's name. For any but the default user, it has the prefix `{user id}/`. */
  readonly id: string;
  readonly type: string;
  readonly public_key: string;
  readonly fingerprint: string;
  readonly created_at: string;
}

export interface ServerGroup {
  readonly id: string;
  readonly name: string;
  readonly policy: string;
  readonly rules: object;
}

export type VmState =
  'building' | 'active' | 'stopped' | 'suspended' | 'paused' | 'resized' | 'shelved_offloaded' | 'error';

export interface Interface {
  readonly port_id: string;
  readonly tag: string | null;
  /** Nova made the port, and so deletes it when it is detached. */
  readonly made: boolean;
}

export interface Server {
  readonly id: string;
  readonly name: string;
  readonly description: string | null;
  readonly vm_state: VmState;
  readonly task_state: string | null;
  readonly locked?: boolean;
  /** The user who booted the server. */
  readonly user_id?: string;
  readonly flavor: Flavor;
  /** The image's id, or "" if the server boots from a volume. */
  readonly image_id: string;
  readonly key_name: string | null;
  readonly user_data: string | null;
  readonly metadata: Metadata;
  readonly tags: readonly string[];
  readonly zone: string;
  readonly group_id: string | null;
  readonly config_drive: boolean;
  readonly disk_config: string;
  readonly accessIPv4: string;
  readonly accessIPv6: string;
  readonly interfaces: readonly Interface[];
  /** The flavor and state to restore if an unconfirmed resize is reverted. */
  readonly resized_from: { readonly flavor: Flavor; readonly vm_state: VmState } | null;
  readonly fault: string | null;
  readonly created: string;
  readonly updated: string;
  readonly launched_at: string | null;
}
