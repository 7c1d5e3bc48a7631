import { Failure } from '../document/index.ts';
import type { OperationOptions } from '../engine/index.ts';
import { oldestAlarm, pendingGroup } from '../engine/index.ts';
import { execute } from './execute.ts';
import { commandPolicy } from './guards/policies.ts';
import type { Session } from './session/session.ts';
import { loadRecords, requireStack } from './session/stored-stack.ts';

const BUSY_RETRY_MILLISECONDS = 1000;

/**
 * Answers the signals that a stack's scaling policies have stored, once any other run on the stack has ended.
 */
export async function scaleStack(session: Session, name: string, options: OperationOptions): Promise<void> {
  if (!(await hasAlarms(session, name))) return;
  for (;;) {
    try {
      await execute(session, name, { kind: 'scale' }, commandPolicy(), options);
      return;
    } catch (error) {
      const isBusy = error instanceof Failure && error.diagnostics[0]?.code === 'stack-busy';
      if (!isBusy || options.signal?.aborted) throw error;
      await session.clock.sleep(BUSY_RETRY_MILLISECONDS);
    }
  }
}

async function hasAlarms(session: Session, name: string): Promise<boolean> {
  const records = await loadRecords(session, (await requireStack(session, name)).record);
  return pendingGroup(records) !== undefined || (await oldestAlarm(session.store, records)) !== undefined;
}
