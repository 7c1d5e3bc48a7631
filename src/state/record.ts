import type { Dict, Plain, PlainObject } from '../document/index.ts';
import type { DeletionPolicy, SecretPath } from '../template/index.ts';

/** Heat's words, since its API shows them. */
export type Action =
  | 'INIT'
  | 'CREATE'
  | 'ADOPT'
  | 'UPDATE'
  | 'DELETE'
  | 'ROLLBACK'
  | 'CHECK'
  | 'SUSPEND'
  | 'RESUME'
  | 'SNAPSHOT'
  | 'RESTORE';

export type Status = 'IN_PROGRESS' | 'COMPLETE' | 'FAILED';

export interface State {
  readonly action: Action;
  readonly status: Status;
  readonly reason: string;
}

/** The `type` of every resource that a template file defines. */
export const TEMPLATE_TYPE = 'template';

/**
 * What is remembered of one object: enough to find, read and delete it with no template. A resource
 * has two records while it is being replaced. A nested stack is the record of the resource that owns it.
 */
export interface ResourceRecord extends State {
  /** Unique and random. It ends the object's token and its generated name. */
  readonly key: string;
  /** The root stack's id, or the `physicalId` of the record that owns the nested stack. */
  readonly stackId: string;
  readonly name: string;
  /** The names from the root stack down, such as `web/0/server`. */
  readonly address: string;
  /** A built-in type, or `TEMPLATE_TYPE`. */
  readonly type: string;
  readonly declaredType: string;
  readonly physicalName: string;
  /** Absent until the cloud has answered the create call. */
  readonly physicalId?: string | undefined;
  /** Present from before the create call until it is certain whether the call made an object. */
  readonly intent?: Intent | undefined;
  /** Its last action was cut short, and did not fail by a fault of its own. */
  readonly interrupted: boolean;
  /** A replacement has taken over. It waits to be deleted, or revived by a rollback. */
  readonly retired: boolean;
  /** The stack only refers to it, and never changes or deletes it. */
  readonly external: boolean;
  /** A nested stack that only holds what was moved into it. The next run gives it its type and properties. */
  readonly isPlaceholder?: boolean | undefined;
  /** The serial number of the run that made it. */
  readonly bornIn: number;
  /** Absent from the records of older releases. */
  readonly createdBy?: User | undefined;
  /** As last applied: normalised, with ids in place of names. */
  readonly properties: Dict;
  /** The properties of each update since then that did not finish. */
  readonly attempts: readonly Dict[];
  /** The properties that hold a secret. */
  readonly secretKeys: readonly string[];
  /** Where in those properties the secrets are. Without it, each is secret whole. */
  readonly secretPaths?: readonly SecretPath[] | undefined;
  /** It was there before the stack took it, so a rollback gives it back. */
  readonly wasImported?: boolean | undefined;
  /** The properties for which the object has what a snapshot gave it, such as a server's image. */
  readonly restoredKeys?: readonly string[] | undefined;
  /** The id that each name came to, by `{kind} {name}`. */
  readonly names: Readonly<Record<string, string>>;
  /** What its properties got from attributes that change by themselves, as JSON texts. */
  readonly readings?: Readonly<Record<string, string>> | undefined;
  readonly data?: Plain | undefined;
  /** What `get_resource` last gave for a nested stack. A group's `removal_policies` may name it by that. */
  readonly reference?: string | undefined;
  /** Random. The credentials of its guests are derived from it. */
  readonly guestSecret: string;
  /** What its type has kept with `Guests.note`. */
  readonly notes?: PlainObject | undefined;
  /** The keys of the records that must outlive it. */
  readonly requires: readonly string[];
  readonly deletionPolicy: DeletionPolicy;
  /** The label of the copy that the policy Snapshot last began. */
  readonly copyLabel?: string | undefined;
  readonly hooks: readonly string[];
  readonly createdAt: number;
  readonly updatedAt: number;
}

/** A user of the cloud. A stack's history knows only the name. */
export interface User {
  readonly id?: string | undefined;
  readonly name: string;
}

export interface Intent {
  /** What a search by natural key found before the create call. These are never ours. */
  readonly preexisting: readonly string[];
}

export function stateText({ action, status }: State): string {
  return `${action}_${status}`;
}
