import { fail } from '../document/index.ts';
import { blankObjectRecord } from '../engine/index.ts';
import { findType, normalise } from '../resources/index.ts';
import type { ObjectRecord } from '../state/index.ts';
import { holdsData, type Scope } from '../tree/index.ts';
import type { HeatHistory } from './heat-history.ts';
import { type HeatEvent, type HeatResource, timeOf } from './heat-reader.ts';
import { asInHeat } from './heat-status.ts';

/** A failed update leaves objects that Heat would have deleted at its end. Hearth's next run deletes them. */

/** The record of a resource that the template no longer has. */
export async function removedObject(
  scope: Scope,
  history: HeatHistory,
  found: HeatResource,
): Promise<ObjectRecord> {
  const { resource_name: name, resource_type: type, physical_resource_id: id, creation_time } = found;
  const record =
    (await recordOf(scope, history, found, timeOf(creation_time))) ??
    fail(
      'cannot-adopt',
      `Heat has yet to delete "${scope.addressOf(name)}" (${type} ${id}), which the template no longer has.`,
      {
        hint: 'Update the stack in Heat until that is done.',
      },
    );
  // Heat does not show the deletion policy that the resource had, which may have been Retain.
  return holdsData(record) ? { ...record, deletionPolicy: 'Retain' } : record;
}

/** The record of an object that was being replaced, from its last event. */
export async function replacedObject(
  scope: Scope,
  history: HeatHistory,
  last: HeatEvent,
): Promise<ObjectRecord | undefined> {
  const record = await recordOf(scope, history, last, timeOf(last.event_time));
  const deletionPolicy = scope.blueprint.resources.get(last.resource_name)?.deletionPolicy ?? 'Retain';
  return record && { ...record, role: 'replaced', deletionPolicy };
}

/** `undefined` for a nested stack, and if Heat's events do not say what the object is. */
async function recordOf(
  scope: Scope,
  history: HeatHistory,
  found: HeatResource | HeatEvent,
  time: number,
): Promise<ObjectRecord | undefined> {
  const applied = await history.applied(found.resource_name, found.physical_resource_id || undefined);
  const type = applied && findType(applied.type);
  if (!applied || type?.kind !== 'object') return undefined;
  const record = {
    ...blankObjectRecord(scope, found.resource_name, time),
    type: type.sameAs ?? type.type,
    declaredType: applied.type,
    properties: normalise(type, applied.properties).values,
    mayLackMarks: true,
  };
  return asInHeat(record, found);
}
