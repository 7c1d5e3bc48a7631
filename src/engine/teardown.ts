import { arrange, type Graph, walk } from '../graph/index.ts';
import { isRetained } from '../plan/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { intentOf } from '../state/index.ts';
import { objectTypeOf, type Records } from '../tree/index.ts';
import { ObjectDriver } from './objects.ts';
import { type Run, withAddress } from './run.ts';

/**
 * A node of the teardown graph: a record's key, or the point from which a nested stack's members may be
 * deleted.
 */
type Node = string;

const inside = (key: string): Node => `inside ${key}`;

/**
 * The order in which to delete records, from their stored dependencies: each before the records that it uses.
 * Records of different runs can form a cycle. It is broken, and the cloud's 409s then decide the order.
 */
export function teardownGraph(chosen: readonly ResourceRecord[], records: Records): Graph<Node> {
  const waits = new Map<Node, Node[]>(chosen.map(({ key }) => [key, []]));
  const waitForOwner = (node: Node, record: ResourceRecord): void => {
    const owner = records.parentOf(record);
    if (!owner) return;
    const gate = inside(owner.key);
    waits.get(node)?.push(gate);
    if (waits.has(gate)) return;
    waits.set(gate, []);
    waitForOwner(gate, owner);
  };
  for (const record of chosen) waitForOwner(record.key, record);
  for (const record of chosen) {
    waits.get(records.parentOf(record)?.key ?? '')?.push(record.key);
    for (const key of record.requires) {
      waits.get(key)?.push(record.key);
      waits.get(inside(key))?.push(record.key);
    }
  }
  return arrange(waits, () => 0);
}

/**
 * Deletes records and their objects. An object that cannot be deleted holds up only the objects that it uses.
 * @param vanished The keys of the records whose objects the plan found vanished.
 */
export async function tearDown(
  run: Run,
  leaving: readonly ResourceRecord[],
  vanished: ReadonlySet<string> = new Set(),
): Promise<void> {
  const keys = new Set(leaving.map(({ key }) => key));
  const retained = new Set(
    leaving.filter((record) => isRetained(record, run.records, (key) => keys.has(key))).map(({ key }) => key),
  );
  await walk(teardownGraph(leaving, run.records), async (node) => {
    const record = run.records.get(node);
    if (!record) return;
    try {
      await run.locks.hold(node, () => remove(run, node, { leaving: keys, retained, vanished }));
    } catch (error) {
      const addressed = withAddress(error, record.address);
      run.note(addressed);
      throw addressed;
    }
  });
}

/**
 * The keys of the records that leave the stack, and of those among them whose objects are retained or have
 * vanished.
 */
type Removal = Readonly<Record<'leaving' | 'retained' | 'vanished', ReadonlySet<string>>>;

async function remove(run: Run, key: string, { leaving, retained, vanished }: Removal): Promise<void> {
  const { journal, records, timer } = run;
  const record = records.get(key);
  if (!record) return;
  timer.throwIfStopped();
  if (record.phase.id === undefined) {
    if (intentOf(record.phase)) throw new Error(`The intent of ${record.address} was not settled`);
    return journal.drop(record);
  }
  // If an object's name is its id, a vanished object's replacement has the same id, and must not be deleted.
  const succeeded = records
    .withId(record.phase.id)
    .some((other) => other.type === record.type && !leaving.has(other.key));
  if (retained.has(key) || succeeded) {
    const report = { action: 'DELETE', status: 'COMPLETE', reason: 'It stays in the cloud.' } as const;
    journal.note(record, report, { retained: retained.has(key) });
    if (objectTypeOf(record)?.create)
      journal.saveStack({ releasedKeys: [...(journal.stack.releasedKeys ?? []), key] });
    return journal.drop(record);
  }
  await run.pauseAt('pre-delete', record, timer);
  await run.perform(record, 'DELETE', async () => {
    if (record.kind === 'stack') return;
    await run.observer.requireVisible(record);
    const driver = new ObjectDriver(run, record, timer);
    await (vanished.has(key) ? driver.deleteRemains() : driver.delete());
  });
  journal.drop(record);
  await run.pauseAt('post-delete', record, timer);
}
