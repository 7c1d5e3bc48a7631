import { fail } from '../document/index.ts';
import { arrange, type Graph, Multimap, settleAll, walk } from '../graph/index.ts';
import type { Action, ObjectRecord, ResourceRecord } from '../state/index.ts';
import {
  asObject,
  beginWork,
  completeWork,
  isExternal,
  isSound,
  needsResuming,
  progressOf,
} from '../state/index.ts';
import { objectTypeOf, type Records } from '../tree/index.ts';
import type { Journal } from './journal.ts';
import { ObjectDriver } from './objects.ts';
import { type Run, withAddress } from './run.ts';
import { teardownGraph } from './teardown.ts';

/**
 * The current objects that the stack owns. Replaced objects, and the members of replaced nested stacks, are
 * left out.
 */
export function objectsInService(records: Records): ObjectRecord[] {
  const isReplaced = (record: ResourceRecord | undefined): boolean =>
    record !== undefined && (record.role === 'replaced' || isReplaced(records.parentOf(record)));
  return records.objects.filter(
    (record) => record.phase.id !== undefined && !isExternal(record) && !isReplaced(record),
  );
}

/** Asks the cloud about every object, and marks those that are not healthy. The next update replaces them. */
export async function checkObjects(run: Run): Promise<void> {
  const checks = objectsInService(run.records).map(async (record) => {
    try {
      const fault = await faultOf(run, record);
      // An object with unfinished work keeps the status of that work, even if it looks healthy.
      if (!fault && !record.isUnhealthy && progressOf(record.phase)) return;
      run.journal.report(record, { action: 'CHECK', status: 'IN_PROGRESS', reason: '' });
      markHealth(run.journal, record, !fault, fault ? `It is not healthy: ${fault}.` : '');
      if (fault)
        fail('unhealthy', `It is not healthy: ${fault}.`, { remedy: { action: 'update-unhealthy' } });
    } catch (error) {
      run.note(withAddress(error, record.address));
    }
  });
  await settleAll(checks);
  reportNestedStacks(run, 'CHECK');
}

export function markHealth(
  journal: Journal,
  record: ResourceRecord,
  isHealthy: boolean,
  reason: string,
  replaceEvenWithData?: boolean,
): void {
  journal.save(record, { isUnhealthy: isHealthy ? undefined : true, replaceEvenWithData });
  journal.report(record, { action: 'CHECK', status: isHealthy ? 'COMPLETE' : 'FAILED', reason });
}

/** Reports the action as complete on each nested stack whose members have all completed it. */
function reportNestedStacks({ records, journal }: Run, action: Action): void {
  for (const record of records.all) {
    if (record.kind !== 'stack' || record.role === 'replaced') continue;
    if ([record, ...records.within(record)].every(isSound))
      journal.report(record, { action, status: 'COMPLETE', reason: '' });
  }
}

async function faultOf({ observer }: Run, record: ResourceRecord): Promise<string | undefined> {
  const type = objectTypeOf(record);
  if (!type?.read) return undefined;
  const live = await observer.read(record);
  return live === undefined ? 'it has vanished from the cloud' : type.fault?.(live);
}

/** Suspends each object before the objects that it uses, or resumes it after them. */
export async function switchObjects(run: Run, action: 'SUSPEND' | 'RESUME'): Promise<void> {
  const objects = new Set(objectsInService(run.records).map(({ key }) => key));
  const graph = teardownGraph(run.records.all, run.records);
  await walk(action === 'SUSPEND' ? graph : reversed(graph), async (key) => {
    const record = asObject(run.records.get(key));
    if (!record || !objects.has(key)) return;
    if (action === 'RESUME' && !needsResuming(record.phase)) return;
    try {
      run.timer.throwIfStopped();
      // A broken object counts as resumed, and is marked unhealthy. Only an update can repair it, and a
      // suspended stack takes no update.
      const fault = action === 'RESUME' && (await faultOf(run, record));
      if (fault) {
        run.journal.advance(record, (phase) => completeWork(beginWork(phase, 'resume')));
        markHealth(run.journal, record, false, `It is not healthy: ${fault}.`);
        return;
      }
      await run.perform(record, action, () =>
        new ObjectDriver(run, record, run.timer).handle((type, context, self) =>
          action === 'SUSPEND' ? type.power?.suspend(context, self) : type.power?.resume(context, self),
        ),
      );
    } catch (error) {
      const addressed = withAddress(error, record.address);
      run.note(addressed);
      throw addressed;
    }
  });
  reportNestedStacks(run, action);
}

function reversed<N>(graph: Graph<N>): Graph<N> {
  const waits = new Multimap<N, N>();
  for (const [node, others] of graph) for (const other of others) waits.add(other, node);
  return arrange(new Map([...graph.keys()].map((node) => [node, waits.get(node)])), () => 0);
}
