import type { Plain, PlainObject } from '../document/index.ts';
import type { Phase } from './phase.ts';
import type { StatusReport } from './status.ts';
import type { StoredValue } from './stored-value.ts';

/**
 * A record as format 5 stores it, in JSON. Released states hold this shape, so a field may be added only if it
 * is optional. Any other change needs a new format, and a conversion such as `format-4.ts`.
 */
export type StoredRecord = StoredObject | StoredNestedStack;

export interface StoredBase {
  readonly key: string;
  readonly parentId: string;
  readonly name: string;
  readonly address: string;
  readonly type: string;
  readonly declaredType: string;
  readonly physicalName: string;
  readonly phase: Phase;
  readonly role: 'current' | 'replaced';
  readonly seemedVanished?: boolean | undefined;
  readonly isUnhealthy?: boolean | undefined;
  readonly replaceEvenWithData?: boolean | undefined;
  readonly lastEvent: StatusReport & { readonly time: number };
  readonly createdAt: number;
  readonly createdInRun: number;
  readonly properties: StoredValue;
  /** The path to each secret leaf. */
  readonly secrecy: readonly (readonly string[])[];
  readonly mayLackMarks?: boolean | undefined;
  readonly names: Readonly<Record<string, string>>;
  readonly readings?: Readonly<Record<string, string>> | undefined;
  readonly data?: Plain | undefined;
  readonly requires: readonly string[];
  readonly deletionPolicy: 'Delete' | 'Retain' | 'Snapshot';
  readonly hooks: readonly string[];
}

export interface StoredObject extends StoredBase {
  readonly kind: 'object';
  readonly ownership: 'created' | 'imported' | 'external';
  readonly createdBy?: { readonly id?: string | undefined; readonly name: string } | undefined;
  readonly madeInStack?: string | undefined;
  readonly recoveredToken?: string | undefined;
  readonly differsFromProperties?: boolean | undefined;
  readonly attempts: readonly StoredValue[];
  readonly restoredKeys?: readonly string[] | undefined;
  readonly mark?: string | undefined;
  readonly copyLabel?: string | undefined;
  readonly guestSecret: string;
  readonly notes?: PlainObject | undefined;
}

export interface StoredNestedStack extends StoredBase {
  readonly kind: 'stack';
  readonly isPlaceholder?: boolean | undefined;
  readonly reference?: string | undefined;
}
