import { randomUUID } from 'node:crypto';
import { type Dict, fromPlain } from '../document/index.ts';
import { settleAll } from '../graph/index.ts';
import type { Address, ObjectRecord, Snapshot } from '../state/index.ts';
import { objectTypeOf } from '../tree/index.ts';
import { objectsInService } from './actions.ts';
import { newKey } from './naming.ts';
import { ObjectDriver } from './objects.ts';
import { type Run, withAddress } from './run.ts';

/** Saves a copy of every object that can have one. */
export async function takeSnapshot(
  run: Run,
  name: string,
  revision: number,
  id: string = randomUUID(),
): Promise<void> {
  const { journal, timer } = run;
  const sources = objectsInService(run.records).filter((record) => objectTypeOf(record)?.snapshots);
  const parts = sources.map(({ address, type }) => ({
    address,
    type,
    label: `${journal.stack.name}-snapshot-${newKey(run.journal.stack.id)}`.slice(-200),
  }));
  const snapshot = { id, name, revision, complete: false, createdAt: timer.clock.now(), parts };
  const others = journal.stack.snapshots;
  journal.saveStack({ snapshots: [...others, snapshot] });

  const copies = parts.map(async (part, index) => {
    const record = sources[index] as ObjectRecord;
    const note = (status: 'IN_PROGRESS' | 'COMPLETE'): void =>
      journal.note(record, { action: 'SNAPSHOT', status, reason: '' });
    note('IN_PROGRESS');
    const saved = await new ObjectDriver(run, record, timer)
      .handle((type, context, self) => type.snapshots?.take(context, self, part.label))
      .catch((error) => {
        throw withAddress(error, record.address);
      });
    note('COMPLETE');
    return { ...part, saved };
  });
  await settleAll(copies);
  journal.saveStack({
    snapshots: [...others, { ...snapshot, complete: true, parts: await Promise.all(copies) }],
  });
}

export async function discardSnapshot(run: Run, snapshot: Snapshot): Promise<void> {
  const { journal, contexts, timer } = run;
  const others = journal.stack.snapshots.filter(({ id }) => id !== snapshot.id);
  journal.saveStack({ snapshots: [...others, { ...snapshot, complete: false }] });
  await journal.commit();
  await settleAll(
    snapshot.parts.map((part) => {
      const context = contexts.for({ key: snapshot.id, name: part.address, physicalName: part.label }, timer);
      return timer.retry(async () => objectTypeOf(part)?.snapshots?.discard(context, part.label, part.saved));
    }),
  );
  journal.saveStack({ snapshots: others });
}

/** The properties, by address, that bring objects back to what the snapshot saved. */
export function restoringPatches({ parts }: Snapshot): Map<Address, Dict> {
  return new Map(
    parts.map((part) => [
      part.address,
      fromPlain(objectTypeOf(part)?.snapshots?.restore(part.saved ?? {}) ?? {}) as Dict,
    ]),
  );
}
