import { isDeepStrictEqual } from 'node:util';
import { type Dict, EMPTY_DICT, identical } from '../document/index.ts';
import type { Identity } from '../openstack/index.ts';
import type { Assessment } from '../plan/index.ts';
import type {
  Address,
  NestedStackRecord,
  ObjectRecord,
  ResourceRecord,
  StackName,
  User,
} from '../state/index.ts';
import { asObject, namesIn, TEMPLATE_TYPE } from '../state/index.ts';
import type { Desired, Scope } from '../tree/index.ts';
import { newGuestSecret } from './credentials.ts';
import { keyFromSeed, nestedStackId, newKey } from './naming.ts';

/** Where a new record belongs, and when it is made. */
export interface RecordOrigin {
  readonly scope: Scope;
  /** The keys of the records that the new record depends on. */
  readonly requires: readonly string[];
  readonly serial: number;
  readonly now: number;
  /** The key that a recovered record had. */
  readonly key?: string | undefined;
}

export function newObjectRecord(desired: Desired, origin: RecordOrigin, createdBy: User): ObjectRecord {
  const ownership = desired.externalId === null ? 'created' : 'external';
  return {
    kind: 'object',
    ownership,
    createdBy,
    attempts: [],
    guestSecret: newGuestSecret(),
    ...newRecord(desired, origin),
  };
}

/** A record for an object that exists, and that no template has any more. The caller fills in what it knows. */
export function blankObjectRecord(scope: Scope, name: string, now: number): ObjectRecord {
  const parent = { id: String(scope.id), name: String(scope.identity.name) };
  const blank = blankRecord(newKey(rootIdOf(scope)), parent, scope.addressOf(name), now, name);
  return { ...blank, kind: 'object', ownership: 'created', attempts: [], guestSecret: newGuestSecret() };
}

export function userOf({ userId, userName }: Identity): User {
  return { id: userId, name: userName };
}

/** A nested stack lives only in the state, so it has an id from the start. */
export function newNestedStackRecord(desired: Desired, origin: RecordOrigin): NestedStackRecord {
  const record = newRecord(desired, origin);
  return { kind: 'stack', ...record, phase: { is: 'ready', id: nestedStackId(record.key) } };
}

/**
 * A record for a nested stack that does not exist yet, so that resources can be moved into it.
 * @param seed Gives its key and its id, which a saved plan may show and must find the same when it is applied.
 */
export function placeholderRecord(
  parent: StackName,
  address: Address,
  now: number,
  seed: string,
): NestedStackRecord {
  const key = keyFromSeed(seed);
  return {
    ...blankRecord(key, parent, address, now),
    kind: 'stack',
    phase: { is: 'ready', id: nestedStackId(key) },
    isPlaceholder: true,
  };
}

type CommonFields = Pick<ResourceRecord, Exclude<keyof ResourceRecord, 'kind'>>;

function newRecord(desired: Desired, { scope, requires, serial, now, key }: RecordOrigin): CommonFields {
  const parent = { id: String(scope.id), name: String(scope.identity.name) };
  const { name } = desired.resource;
  return {
    readings: undefined,
    ...blankRecord(key ?? newKey(rootIdOf(scope)), parent, scope.addressOf(name), now, name),
    ...fromTemplate(desired, requires),
    type: desired.typeName,
    createdInRun: serial,
    properties: desired.properties,
  };
}

function rootIdOf(scope: Scope): string {
  return scope.owner ? rootIdOf(scope.owner.scope) : String(scope.id);
}

function blankRecord(
  key: string,
  parent: StackName,
  address: Address,
  now: number,
  name = namesIn(address).at(-1) ?? '',
): CommonFields {
  return {
    key,
    parentId: parent.id,
    name,
    address,
    type: TEMPLATE_TYPE,
    declaredType: TEMPLATE_TYPE,
    physicalName: `${parent.name}-${name}-${key}`,
    phase: { is: 'new' },
    role: 'current',
    lastEvent: { action: 'INIT', status: 'COMPLETE', reason: '', time: now },
    createdAt: now,
    createdInRun: 0,
    properties: EMPTY_DICT,
    secrecy: false,
    names: {},
    requires: [],
    deletionPolicy: 'Delete',
    hooks: [],
  };
}

/** The fields of a record that are copied from the template, and need no call to the cloud. */
export function fromTemplate(desired: Desired, requires: readonly string[]): Partial<CommonFields> {
  const { resource, externalId, secrecy, names, readings } = desired;
  const { declaredType, deletionPolicy, hooks } = resource;
  const fields = { declaredType, role: 'current', requires, deletionPolicy, hooks } as const;
  // An external object keeps the properties, and so the marks, from when the stack last owned it.
  return externalId === null ? { secrecy, mayLackMarks: undefined, names, readings, ...fields } : fields;
}

export function isUpToDate(record: ResourceRecord, fields: Partial<CommonFields>): boolean {
  return Object.entries(fields).every(([key, value]) =>
    isDeepStrictEqual(record[key as keyof CommonFields], value),
  );
}

/** The fields to store once a create or an update has succeeded. */
export function applied({ desired, remembered }: Assessment): Partial<CommonFields> {
  const { names, readings, secrecy } = desired;
  return { properties: remembered, names, readings, secrecy };
}

export function appliedToObject(assessment: Assessment): Partial<ObjectRecord> {
  const restoredKeys = keysFromSnapshot(assessment);
  return {
    attempts: [],
    restoredKeys: restoredKeys.length > 0 ? restoredKeys : undefined,
    ...applied(assessment),
  };
}

/**
 * The record's `restoredKeys` after this step. A value from a snapshot stays until the template changes that
 * property.
 */
function keysFromSnapshot({ desired: { properties }, remembered, decision }: Assessment): string[] {
  const differs = (form: Dict, key: string): boolean =>
    !identical(form.get(key) ?? null, remembered.get(key) ?? null);
  const before = decision.action === 'replace' ? undefined : asObject(decision.candidate?.record);
  const earlier = before?.restoredKeys?.filter((key) => !differs(before.properties, key)) ?? [];
  const patched =
    properties === remembered
      ? []
      : [...properties.keys()].map(String).filter((key) => differs(properties, key));
  return [...new Set([...earlier, ...patched])];
}
