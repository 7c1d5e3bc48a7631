import { Failure } from '../document/index.ts';
import { settleAll } from '../graph/index.ts';
import type { Plan } from '../plan/index.ts';
import { asObject, type ObjectRecord } from '../state/index.ts';
import { instanceOf, objectTypeOf, type Records } from '../tree/index.ts';
import { markOf, needsNewMark } from './marks.ts';
import type { Run } from './run.ts';

/** The objects that stay in the stack, and whose marks the plan's run renews. */
export function marksToRenew({ purpose, steps }: Plan, records: Records, stackName: string): ObjectRecord[] {
  if (purpose.is !== 'update') return [];
  return steps
    .filter(({ leftOut }) => !leftOut)
    .filter(({ action, target }) => target?.externalId === null && ['keep', 'update'].includes(action))
    .flatMap(({ record }) => asObject(record && records.get(record.key)) ?? [])
    .filter((record) => needsNewMark(record, records, stackName));
}

/** A mark that the cloud refuses does not fail the run. The next run tries again. */
export async function renewMarks(run: Run, plan: Plan): Promise<void> {
  const { journal, records, contexts, locks, timer } = run;
  const renew = async (record: ObjectRecord): Promise<void> => {
    const type = objectTypeOf(record);
    if (!type?.writeMark) return;
    const mark = markOf(record, records, contexts.stackName);
    const [context, self] = [contexts.for(record, timer), instanceOf(type, record)];
    try {
      const lock = await type.lock?.(self.props, self.id, context.cloud);
      await locks.hold(lock, async () => type.writeMark?.(context, self, mark));
      journal.save(record, { mark });
    } catch (error) {
      timer.throwIfStopped();
      if (!(error instanceof Failure)) throw error;
      journal.remark(record, `Its mark could not be renewed: ${error.message}`);
    }
  };
  const outdated = marksToRenew(plan, records, contexts.stackName);
  if (outdated.length === 0) return;
  await journal.commit();
  await settleAll(outdated.map(renew));
}
