import type { Dict, Plain, PlainObject } from '../document/index.ts';
import type { DeletionPolicy, Secrecy } from '../template/index.ts';
import type { Address } from './address.ts';
import { type Phase, progressOf } from './phase.ts';
import type { StatusReport } from './status.ts';

/** The `type` of every resource that a template file defines. */
export const TEMPLATE_TYPE = 'template';

/**
 * What is remembered of one resource: enough to find, read and delete it with no template.
 * A resource has two records while it is being replaced.
 */
export type ResourceRecord = ObjectRecord | NestedStackRecord;

interface BaseRecord {
  /** Unique and random. It is the end of the object's token and of its generated name. */
  readonly key: string;
  /** The id of the root stack or nested stack that holds the resource. */
  readonly parentId: string;
  readonly name: string;
  readonly address: Address;
  /** A built-in type, or `TEMPLATE_TYPE`. */
  readonly type: string;
  /** The type as the template spells it, before the resource registry maps it. */
  readonly declaredType: string;
  /** The name that the object gets if the template gives it none. */
  readonly physicalName: string;

  readonly phase: Phase;
  /** A `replaced` record waits to be deleted, unless a rollback makes it `current` again. */
  readonly role: 'current' | 'replaced';
  /** It was replaced because it seemed to have vanished, so no guard has weighed its loss. */
  readonly seemedVanished?: boolean | undefined;
  /** Set by a failed check or by a user. The next update replaces the resource, unless it holds data. */
  readonly isUnhealthy?: boolean | undefined;
  /** What listings show. Nothing is decided by it. */
  readonly lastEvent: StatusReport & { readonly time: number };
  readonly createdAt: number;
  /** The serial number of the run that made the record. */
  readonly createdInRun: number;

  /** As last applied: normalised, with ids in place of names. */
  readonly properties: Dict;
  /** Marks the secret leaves of the properties. */
  readonly secrecy: Secrecy;
  /** Format 4 lost some marks. Until a run has renewed them, the properties are also searched for secrets. */
  readonly mayLackMarks?: boolean | undefined;
  /** The id that each name in the properties was resolved to, by `{kind} {name}`. */
  readonly names: Readonly<Record<string, string>>;
  /** What the properties got from volatile attributes, as JSON texts. */
  readonly readings?: Readonly<Record<string, string>> | undefined;
  /** What the resource's type keeps between runs, such as a generated password or a group's removed indexes. */
  readonly data?: Plain | undefined;

  /** The keys of the records that must outlive this one. */
  readonly requires: readonly string[];
  readonly deletionPolicy: DeletionPolicy;
  readonly hooks: readonly string[];
}

/** An object in the cloud, or one that lives only in the state, such as a random string. */
export interface ObjectRecord extends BaseRecord {
  readonly kind: 'object';
  /** A rollback gives an `imported` object back. An `external` one is never changed or deleted. */
  readonly ownership: 'created' | 'imported' | 'external';
  /** Some objects, such as key pairs, are visible only to this user. Format 4 does not have it. */
  readonly createdBy?: User | undefined;
  /** The properties of each update that has not finished. The object may reflect any of them, in any phase. */
  readonly attempts: readonly Dict[];
  /** The properties for which the object has what a snapshot gave it, such as a server's image. */
  readonly restoredKeys?: readonly string[] | undefined;
  /** The label of the copy that the deletion policy Snapshot last began. */
  readonly copyLabel?: string | undefined;
  /** Random. The credentials of the object's guests are derived from it. */
  readonly guestSecret: string;
  readonly notes?: Notes | undefined;
}

/** A resource that expands into a stack. The id in its phase is the `parentId` of that stack's records. */
export interface NestedStackRecord extends BaseRecord {
  readonly kind: 'stack';
  /** The stack only holds what was moved into it. The next run gives it its type and properties. */
  readonly isPlaceholder?: boolean | undefined;
  /** What `get_resource` last gave for the stack. A group's `removal_policies` may name it by that. */
  readonly reference?: string | undefined;
}

/** What a type has noted about an object's guests. The named keys are read outside that type too. */
export interface Notes extends PlainObject {
  /** The address at which the guest was told to call Hearth. */
  readonly listener?: string | undefined;
  /** The object's signal route, which has the resource's name in it. */
  readonly route?: string | undefined;
  /** The guest's Keystone user, and that user's project. */
  readonly userId?: string | undefined;
  readonly projectId?: string | undefined;
  /** The guest still polls the Heat that made it. */
  readonly isCutOff?: boolean | undefined;
}

/** A user of the cloud. A stack's history knows only the name. */
export interface User {
  readonly id?: string | undefined;
  readonly name: string;
}

export function isExternal(record: ResourceRecord): boolean {
  return record.kind === 'object' && record.ownership === 'external';
}

/** Whether all work on the resource has succeeded, and it is not marked unhealthy. */
export function isSound({ phase, isUnhealthy }: ResourceRecord): boolean {
  return progressOf(phase) === undefined && !isUnhealthy;
}

/** Every set of properties that the object may reflect. */
export function formsOf(record: ResourceRecord): Dict[] {
  return record.kind === 'object' ? [record.properties, ...record.attempts] : [record.properties];
}

/** `undefined` for a nested stack's record. */
export function asObject(record: ResourceRecord | undefined): ObjectRecord | undefined {
  return record?.kind === 'object' ? record : undefined;
}
