import type { Content } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { hasBeenReady } from '../state/index.ts';
import type { Observer } from '../tree/index.ts';
import { instanceOf, objectTypeOf } from '../tree/index.ts';
import { destroyedBy, removesObject, type Step } from './plan.ts';

/** The data that the step destroys, or may destroy, with no copy saved. */
export async function lossesOf(step: Step, observer: Observer): Promise<Content[]> {
  const { record } = step;
  if (record?.phase.id === undefined) return [];
  const losses = [
    ...erasedInPlace(step, record.phase.id),
    ...(await deletedContents(step, record, observer)),
    ...(removesObject(step) ? forgottenSecrets(record) : []),
  ];
  const once = new Map(losses.map((loss) => [`${loss.id} ${loss.what}`, loss]));
  return [...once.values()].filter(({ isOlder }) => isOlder || hasBeenReady(record.phase));
}

/**
 * The contents that an update erases. An uncertain replacement counts too, since it may turn out to be an
 * update.
 */
function erasedInPlace({ action, certain, differences }: Step, id: string): Content[] {
  if (action !== 'update' && (action !== 'replace' || certain)) return [];
  return differences.flatMap(({ erases: kind }) =>
    kind ? { kind, id, what: kind === 'data' ? 'its data' : 'its root disk' } : [],
  );
}

async function deletedContents(step: Step, record: ResourceRecord, observer: Observer): Promise<Content[]> {
  if (!destroyedBy(step) && !step.goesWith) return [];
  const contents = await observer.contents(record);
  if (contents.length === 0 || record.deletionPolicy !== 'Snapshot' || step.goesWith) return [...contents];
  // No copy can be made of a broken object.
  const live = await observer.read(record);
  const isBroken = live !== undefined && objectTypeOf(record)?.fault?.(live) !== undefined;
  return contents.filter(({ isNotCopied }) => isNotCopied || isBroken);
}

/**
 * The secrets that only the state holds. They are lost with the record, even if the object has vanished or is
 * retained.
 */
function forgottenSecrets(record: ResourceRecord): Content[] {
  const type = objectTypeOf(record);
  const what = type?.secrets?.savedSecret?.(instanceOf(type, record));
  return what ? [{ kind: 'data', id: record.phase.id ?? '', what }] : [];
}
