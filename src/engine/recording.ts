import { isDeepStrictEqual } from 'node:util';
import { type Dict, EMPTY_DICT, identical } from '../document/index.ts';
import type { Identity } from '../openstack/index.ts';
import type { Assessment } from '../plan/index.ts';
import { type ResourceRecord, TEMPLATE_TYPE, type User } from '../state/index.ts';
import { type Desired, type Scope, storedSecrecy } from '../tree/index.ts';
import { newGuestSecret } from './credentials.ts';
import { newKey } from './naming.ts';

type Bookkeeping = Pick<
  ResourceRecord,
  'declaredType' | 'retired' | 'external' | 'requires' | 'deletionPolicy' | 'hooks'
> &
  Partial<Pick<ResourceRecord, 'secretKeys' | 'secretPaths' | 'names' | 'readings'>>;

/** The parts of a record that follow the template with no call to the cloud. */
export function bookkeeping(
  { resource, externalId, secrecy, names, readings }: Desired,
  requires: readonly string[],
): Bookkeeping {
  const { declaredType, deletionPolicy, hooks } = resource;
  const external = externalId !== null;
  const facts = { declaredType, retired: false, external, requires, deletionPolicy, hooks };
  // An external object's properties, if it has any, are those of when the stack owned it.
  return external ? facts : { ...facts, ...storedSecrecy(secrecy), names, readings };
}

export function isUpToDate(record: ResourceRecord, facts: Bookkeeping): boolean {
  return Object.entries(facts).every(([key, fact]) =>
    isDeepStrictEqual(record[key as keyof Bookkeeping], fact),
  );
}

/** What a record says once its create or update has succeeded. */
export function applied(assessment: Assessment): Partial<ResourceRecord> {
  const { desired, remembered } = assessment;
  const restoredKeys = keysFromSnapshot(assessment);
  return {
    properties: remembered,
    attempts: [],
    names: desired.names,
    readings: desired.readings,
    ...storedSecrecy(desired.secrecy),
    restoredKeys: restoredKeys.length > 0 ? restoredKeys : undefined,
  };
}

/** What a snapshot has set stays until the template changes that property. */
function keysFromSnapshot({ desired: { properties }, remembered, decision }: Assessment): string[] {
  const differs = (form: Dict, key: string): boolean =>
    !identical(form.get(key) ?? null, remembered.get(key) ?? null);
  const before = decision.action === 'replace' ? undefined : decision.candidate?.record;
  const earlier = before?.restoredKeys?.filter((key) => !differs(before.properties, key)) ?? [];
  const patched =
    properties === remembered
      ? []
      : [...properties.keys()].map(String).filter((key) => differs(properties, key));
  return [...new Set([...earlier, ...patched])];
}

export function newRecord(
  scope: Scope,
  desired: Desired,
  requires: readonly string[],
  serial: number,
  now: number,
): ResourceRecord {
  const { name } = desired.resource;
  return {
    ...blankRecord(String(scope.id), String(scope.identity.name), name, now),
    ...bookkeeping(desired, requires),
    address: scope.addressOf(name),
    type: desired.typeName,
    bornIn: serial,
    properties: desired.properties,
  };
}

export function userOf({ userId, userName }: Identity): User {
  return { id: userId, name: userName };
}

/** For a nested stack that something is moved into before any run has made it. */
export function placeholderRecord(
  parent: { readonly id: string; readonly name: string },
  name: string,
  address: string,
  now: number,
): ResourceRecord {
  return {
    ...blankRecord(parent.id, parent.name, name, now),
    ...{ address, type: TEMPLATE_TYPE, declaredType: TEMPLATE_TYPE, isPlaceholder: true, bornIn: 0 },
    ...{ retired: false, external: false, requires: [], deletionPolicy: 'Delete', hooks: [] },
  };
}

function blankRecord(stackId: string, stackName: string, name: string, now: number) {
  const key = newKey();
  return {
    key,
    guestSecret: newGuestSecret(),
    stackId,
    name,
    physicalName: `${stackName}-${name}-${key}`,
    action: 'INIT',
    status: 'COMPLETE',
    reason: '',
    interrupted: false,
    properties: EMPTY_DICT,
    attempts: [],
    ...storedSecrecy(false),
    names: {},
    createdAt: now,
    updatedAt: now,
  } satisfies Partial<ResourceRecord>;
}
