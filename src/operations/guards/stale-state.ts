import { type Diagnostics, fail } from '../../document/index.ts';
import { isKeyOf, keyInName, pathOfAddress, pathOfMark } from '../../engine/index.ts';
import { importsOf, type Plan } from '../../plan/index.ts';
import type { ListedObject } from '../../resources/index.ts';
import { isNewStack, type StackRecord } from '../../state/index.ts';
import { type Records, typeNamed } from '../../tree/index.ts';
import { type Backup, isOfLaterRun, laterBackup } from '../copies/backups.ts';
import type { Session } from '../session/session.ts';
import type { GuardContext } from './guard.ts';
import { listed, listObjects } from './marked-objects.ts';

/**
 * Refuses to create objects if the cloud holds some of this very stack that the state has never seen. It costs one
 * listing for each kind of object that the plan creates.
 */
export async function checkNotStale(
  plan: Plan,
  { session, stack, contexts: { records } }: GuardContext,
  diagnostics: Diagnostics,
): Promise<void> {
  if (isNewStack(stack)) return;
  const creations = plan.steps.filter(({ action }) => action === 'create' || action === 'replace');
  const types = creations.flatMap(({ target }) =>
    target?.externalId === null ? typeNamed(target.typeName) : [],
  );
  const paths = new Set(creations.map(({ address }) => pathOfAddress(address)));
  const taken = new Set<unknown>([
    ...(importsOf(plan.purpose)?.values() ?? []),
    ...plan.steps.map(({ target }) => target?.externalId),
  ]);
  const leftovers = new Set(stack.leftoverKeys);
  // An object that a recovery could not place counts only if the plan would create its resource again.
  const strangers = unknownObjects(await listObjects(session.cloud, types), stack, records).filter(
    (object) =>
      !taken.has(object.id) &&
      (!leftovers.has(keyOf(object) ?? '') || paths.has(pathOfMark(object.mark) ?? '')),
  );
  const unknown = await heldByNone(session, strangers);
  if (unknown.length === 0) return;
  diagnostics.error(
    'stale-state',
    `The state is out of date: the cloud holds objects of "${stack.name}" that it does not know: ${listed(unknown)}.`,
    {
      hint: `Use the state that made them, or bring this one up to date with "hearth recover ${stack.name}". To build beside them, add --ignore-existing.`,
    },
  );
}

/**
 * Refuses any plan if the newest backup is of a later run. This run's own backup would otherwise take that one's place,
 * and hide its secrets from `recover`.
 */
export async function checkNoLaterBackup(
  _plan: Plan,
  { session, stack }: GuardContext,
  diagnostics: Diagnostics,
): Promise<void> {
  if (isNewStack(stack)) return;
  const newest = await laterBackup(session, stack);
  if (!newest) return;
  // A plan holds no lock, so a colleague's run on the same state may have ended since it read the stack.
  const [stored] = await session.store.stacks(stack.name);
  if (stored && !isOfLaterRun(newest, stored.record)) return;
  diagnostics.error('stale-state', behindBackup(stack, newest), {
    hint: `Use the state of that run, or bring this one up to date with "hearth recover ${stack.name}". "up --ignore-existing" goes on from this state as it is.`,
  });
}

/** As `checkNoLaterBackup`, for a request that makes no plan. Its run would make the stale state look the newer. */
export async function refuseLaterBackup(session: Session, stack: StackRecord): Promise<void> {
  const newest = await laterBackup(session, stack);
  if (!newest) return;
  fail('stale-state', behindBackup(stack, newest), {
    hint: `Use the state of that run, or bring this one up to date with "hearth recover ${stack.name}".`,
  });
}

function behindBackup({ serial, name }: StackRecord, backup: Backup): string {
  return `The state is out of date: it ends at run ${serial} of "${name}", and there is a backup of run ${backup.serial}.`;
}

/** The objects that were made for the stack, and that the state neither holds nor has let go of. */
export function unknownObjects(
  objects: readonly ListedObject[],
  stack: StackRecord,
  records: Records,
): ListedObject[] {
  const released = new Set(stack.releasedKeys);
  return objects.filter((object) => {
    const key = keyOf(object);
    if (key === undefined || released.has(key) || records.get(key) || records.withId(object.id).length > 0)
      return false;
    if (object.mark) return object.mark.stackId === stack.id;
    return Boolean(object.name?.startsWith(`${stack.name}-`)) && isKeyOf(key, stack.id);
  });
}

/**
 * Leaves out the objects that a stored stack holds. One that has moved between stacks keeps its name, and for a while
 * its mark.
 * @param exceptId A stack whose records do not count.
 */
export async function heldByNone(
  { store }: Session,
  objects: readonly ListedObject[],
  exceptId?: string,
): Promise<ListedObject[]> {
  if (objects.length === 0) return [];
  const stacks = (await store.stacks()).filter(({ record }) => record.id !== exceptId);
  const records = await Promise.all(stacks.map(({ record }) => store.resources(record.id)));
  const held = new Set(records.flat().flatMap(({ key, phase }) => [key, phase.id ?? key]));
  return objects.filter((object) => !held.has(object.id) && !held.has(keyOf(object) ?? ''));
}

/** The key of the record that the object was made for, if its mark or its generated name tells. */
export function keyOf({ mark, name }: ListedObject): string | undefined {
  return mark?.key ?? keyInName(name);
}
