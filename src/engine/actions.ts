import { fail } from '../document/index.ts';
import { arrange, type Graph, Multimap, settleAll, walk } from '../graph/index.ts';
import type { Action, ResourceRecord } from '../state/index.ts';
import { objectTypeOf, type Records } from '../tree/index.ts';
import { ObjectDriver } from './objects.ts';
import { blame, type Run } from './run.ts';
import { teardownGraph } from './teardown.ts';

/** The objects that serve a resource and that the stack owns. */
export function objectsInService(records: Records): ResourceRecord[] {
  const isRetired = (record: ResourceRecord | undefined): boolean =>
    record !== undefined && (record.retired || isRetired(records.ownerOf(record)));
  return records.all.filter(
    (record) =>
      record.physicalId !== undefined && !record.external && objectTypeOf(record) && !isRetired(record),
  );
}

/** Asks the cloud about every object. The next update replaces those that fail. */
export async function checkObjects(run: Run): Promise<void> {
  const checks = objectsInService(run.records).map(async (record) => {
    try {
      const fault = await faultOf(run, record);
      // A healthy look does not finish work that is half done.
      if (!fault && record.status !== 'COMPLETE' && record.action !== 'CHECK') return;
      await run.perform(record, 'CHECK', async () => {
        if (fault)
          fail('unhealthy', `It is not healthy: ${fault}.`, { hint: 'The next "hearth up" replaces it.' });
      });
    } catch (error) {
      run.note(blame(error, record.address));
    }
  });
  await settleAll(checks);
  reportNestedStacks(run, 'CHECK');
}

/** A nested stack has been through an action once all its members have. */
function reportNestedStacks({ records, journal }: Run, action: Action): void {
  for (const record of records.all) {
    if (objectTypeOf(record) || record.retired || record.status !== 'COMPLETE') continue;
    if (records.within(record).every(({ status }) => status === 'COMPLETE'))
      journal.report(record, { action, status: 'COMPLETE', reason: '' });
  }
}

async function faultOf({ observer }: Run, record: ResourceRecord): Promise<string | undefined> {
  const type = objectTypeOf(record);
  if (!type?.read) return undefined;
  const live = await observer.read(record);
  return live === undefined ? 'it has vanished from the cloud' : type.fault?.(live);
}

/** Suspends users before what they use, and resumes the other way round. */
export async function switchObjects(run: Run, action: 'SUSPEND' | 'RESUME'): Promise<void> {
  const objects = new Set(objectsInService(run.records).map(({ key }) => key));
  const graph = teardownGraph(run.records.all, run.records);
  await walk(action === 'SUSPEND' ? graph : reversed(graph), async (key) => {
    const record = run.records.get(key);
    if (!record || !objects.has(key)) return;
    if (action === 'RESUME' && record.action !== 'SUSPEND' && record.action !== 'RESUME') return;
    try {
      run.timer.throwIfStopped();
      // Only an update can mend it, and a stack that stays suspended takes none.
      const fault = action === 'RESUME' && (await faultOf(run, record));
      if (fault) {
        run.journal.report(record, {
          action: 'CHECK',
          status: 'FAILED',
          reason: `It is not healthy: ${fault}.`,
        });
        return;
      }
      await run.perform(record, action, () =>
        new ObjectDriver(run, record, run.timer).handle((type, context, self) =>
          action === 'SUSPEND' ? type.power?.suspend(context, self) : type.power?.resume(context, self),
        ),
      );
    } catch (error) {
      const blamed = blame(error, record.address);
      run.note(blamed);
      throw blamed;
    }
  });
  reportNestedStacks(run, action);
}

function reversed<N>(graph: Graph<N>): Graph<N> {
  const waits = new Multimap<N, N>();
  for (const [node, others] of graph) for (const other of others) waits.add(other, node);
  return arrange(new Map([...graph.keys()].map((node) => [node, waits.get(node)])), () => 0);
}
