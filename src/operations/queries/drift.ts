import { type CloudObserver, objectsInService } from '../../engine/index.ts';
import { type Drift, judgeRepair, shownDeviation } from '../../plan/index.ts';
import type { Deviation } from '../../resources/index.ts';
import type { ResourceRecord } from '../../state/index.ts';
import { ignoresChanges, type LifecycleRules, progressOf } from '../../state/index.ts';
import { objectTypeOf, type Records } from '../../tree/index.ts';
import { notSuspended } from '../preconditions.ts';
import { observerFor } from '../session/root-scope.ts';
import type { Session } from '../session/session.ts';
import { loadRecords, requireStack } from '../session/stored-stack.ts';

/** These are printed as JSON, so their fields are public. */
export interface DriftReport {
  readonly stack: string;
  readonly drifted: readonly Drifted[];
  /** The servers that are not running. That alone is no drift. */
  readonly stopped: readonly Stopped[];
  /** How many objects were compared, and had no drift. */
  readonly unchanged: number;
}

export interface Stopped {
  readonly resource: string;
  readonly type: string;
  /** Such as "stopped" or "shelved". */
  readonly state: string;
}

export interface Drifted {
  readonly resource: string;
  readonly type: string;
  readonly state: 'changed' | 'gone' | 'broken';
  /** If the object is broken, what is wrong with it. */
  readonly reason: string | null;
  /** For one that is gone, those of the object that has taken its place. */
  readonly properties: readonly Deviation[];
  /** The names of the properties that no update can put back, if there are any. */
  readonly beyondRepair?: readonly string[];
}

/** Compares each object with what was last applied to it. It takes no lease, and writes nothing anywhere. */
export async function detectDrift(session: Session, name: string): Promise<DriftReport> {
  const { record: stack } = await requireStack(session, name);
  notSuspended({ stack });
  const records = await loadRecords(session, stack);
  const observer = observerFor(session, stack, records);
  const objects = comparable(records);
  const findings = await Promise.all(
    objects.map((record) => examine(session, observer, record, stack.rules)),
  );
  const drifted = findings.filter((finding) => finding !== undefined);
  const stopped = (await Promise.all(objects.map((record) => stoppedState(observer, record)))).flat();
  return { stack: name, drifted, stopped, unchanged: objects.length - drifted.length };
}

/** The drift of every object, for a plan that is to repair it. */
export async function driftOf(records: Records, observer: CloudObserver): Promise<Drift> {
  const found = comparable(records).map(
    async (record) => [record.key, await observer.deviations(record)] as const,
  );
  return new Map(await Promise.all(found));
}

/** The objects that can be checked for drift. One with unfinished work has no known state to compare with. */
function comparable(records: Records): ResourceRecord[] {
  return objectsInService(records).filter(
    (record) => objectTypeOf(record)?.create && progressOf(record.phase) === undefined,
  );
}

async function examine(
  { secrets }: Session,
  observer: CloudObserver,
  record: ResourceRecord,
  rules: LifecycleRules | undefined,
): Promise<Drifted | undefined> {
  const type = objectTypeOf(record);
  if (!type?.read) return undefined;
  const about = { resource: record.address, type: record.declaredType, reason: null, properties: [] };
  const live = await observer.read(record);
  const shown = (found: readonly Deviation[]): Deviation[] =>
    found
      .filter(({ property }) => !ignoresChanges(rules, record.address, property))
      .map((one) => shownDeviation(record, one, secrets));
  if (live === undefined)
    return { ...about, state: 'gone', properties: shown(await observer.deviationsOfSuccessor(record)) };
  const properties = shown(await observer.deviations(record));
  const beyondRepair = properties
    .map(({ property }) => property)
    .filter((key) => judgeRepair(type, record, key, live).effect === 'refuse');
  if (properties.length > 0)
    return { ...about, state: 'changed', properties, ...(beyondRepair.length > 0 && { beyondRepair }) };
  const fault = type.fault?.(live);
  return fault ? { ...about, state: 'broken', reason: secrets.redact(fault) } : undefined;
}

async function stoppedState(observer: CloudObserver, record: ResourceRecord): Promise<Stopped[]> {
  const stoppedAs = objectTypeOf(record)?.power?.stoppedAs;
  const live = stoppedAs && (await observer.read(record));
  const state = live === undefined ? undefined : stoppedAs?.(live);
  return state ? [{ resource: record.address, type: record.declaredType, state }] : [];
}
