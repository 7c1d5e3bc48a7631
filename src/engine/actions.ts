import { fail } from '../document/index.ts';
import { arrange, type Graph, Multimap, objectTypeOf, settleAll, walk } from '../plan/index.ts';
import type { ResourceRecord } from '../resources/index.ts';
import { ObjectDriver } from './objects.ts';
import { blame, type Run } from './run.ts';
import { teardownGraph } from './teardown.ts';

/** The objects that serve a resource and that the stack owns. */
export function objectsInService(run: Run): ResourceRecord[] {
  const isRetired = (record: ResourceRecord | undefined): boolean =>
    record !== undefined && (record.retired || isRetired(run.records.ownerOf(record)));
  return run.records.all.filter(
    (record) =>
      record.physicalId !== undefined && !record.external && objectTypeOf(record) && !isRetired(record),
  );
}

/** Asks the cloud about every object. The next update replaces those that fail. */
export function checkObjects(run: Run): Promise<void> {
  const checks = objectsInService(run).map(async (record) => {
    const type = objectTypeOf(record);
    try {
      const live = await run.observer.read(record);
      const fault =
        type?.read && (live === undefined ? 'it has vanished from the cloud' : type.fault?.(live));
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
  return settleAll(checks);
}

/** Suspends users before what they use, and resumes the other way round. */
export function switchObjects(run: Run, action: 'SUSPEND' | 'RESUME'): Promise<void> {
  const objects = new Set(objectsInService(run).map(({ key }) => key));
  const graph = teardownGraph(run.records.all, run.records);
  return walk(action === 'SUSPEND' ? graph : reversed(graph), async (key) => {
    const record = run.records.get(key);
    if (!record || !objects.has(key)) return;
    if (action === 'RESUME' && record.action !== 'SUSPEND' && record.action !== 'RESUME') return;
    try {
      run.timer.throwIfStopped();
      await run.perform(record, action, () =>
        new ObjectDriver(run, record, run.timer).handle((type, context, self) =>
          action === 'SUSPEND' ? type.suspend?.(context, self) : type.resume?.(context, self),
        ),
      );
    } catch (error) {
      const blamed = blame(error, record.address);
      run.note(blamed);
      throw blamed;
    }
  });
}

function reversed<N>(graph: Graph<N>): Graph<N> {
  const waits = new Multimap<N, N>();
  for (const [node, others] of graph) for (const other of others) waits.add(other, node);
  return arrange(new Map([...graph.keys()].map((node) => [node, waits.get(node)])), () => 0);
}
