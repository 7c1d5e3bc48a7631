import { isDeepStrictEqual } from 'node:util';
import type { Assessment, Desired, Scope } from '../plan/index.ts';
import type { ResourceRecord } from '../resources/index.ts';
import { newGuestSecret } from './credentials.ts';
import { newKey } from './naming.ts';

type Bookkeeping = Pick<
  ResourceRecord,
  'declaredType' | 'retired' | 'external' | 'requires' | 'deletionPolicy' | 'hooks'
> &
  Partial<Pick<ResourceRecord, 'secretKeys' | 'names'>>;

/** The parts of a record that follow the template with no call to the cloud. */
export function bookkeeping(
  { resource, externalId, secretKeys, names }: Desired,
  requires: readonly string[],
): Bookkeeping {
  const { declaredType, deletionPolicy, hooks } = resource;
  const external = externalId !== null;
  const facts = { declaredType, retired: false, external, requires, deletionPolicy, hooks };
  // An external object's properties, if it has any, are those of when the stack owned it.
  return external ? facts : { ...facts, secretKeys: [...secretKeys], names };
}

export function isUpToDate(record: ResourceRecord, facts: Bookkeeping): boolean {
  return Object.entries(facts).every(([key, fact]) =>
    isDeepStrictEqual(record[key as keyof Bookkeeping], fact),
  );
}

/** What a record says once its create or update has succeeded. */
export function applied({ desired, remembered }: Assessment): Partial<ResourceRecord> {
  return { properties: remembered, attempts: [], names: desired.names, secretKeys: [...desired.secretKeys] };
}

export function newRecord(
  scope: Scope,
  desired: Desired,
  requires: readonly string[],
  serial: number,
  now: number,
): ResourceRecord {
  const { name } = desired.resource;
  const key = newKey();
  return {
    secretKeys: [],
    names: {},
    ...bookkeeping(desired, requires),
    key,
    guestSecret: newGuestSecret(),
    stackId: String(scope.id),
    name,
    address: scope.addressOf(name),
    type: desired.typeName,
    physicalName: `${scope.identity.name}-${name}-${key}`,
    action: 'INIT',
    status: 'COMPLETE',
    reason: '',
    interrupted: false,
    bornIn: serial,
    properties: desired.properties,
    attempts: [],
    createdAt: now,
    updatedAt: now,
  };
}
