import { fail } from '../document/index.ts';
import type { Address } from '../state/index.ts';
import { awaitedHook } from './queries/hooks.ts';
import type { Session } from './session/session.ts';
import { requireStack } from './session/stored-stack.ts';

// Messages to a run that another process has under way. Sending one needs no lock.

/** Asks the process that runs the stack to stop. */
export async function cancelRun(session: Session, name: string, rollback: boolean): Promise<void> {
  await session.store.send(await runningStackId(session, name), { kind: 'cancel', rollback });
}

/** Lets a resource that waits at a hook go on. */
export async function clearHook(session: Session, name: string, address: Address): Promise<void> {
  const id = await runningStackId(session, name);
  const hook = await awaitedHook(session.store.stateReader, id, address);
  if (!hook) {
    fail('no-such-hook', `"${address}" is not waiting at a hook.`, {
      hint: `"hearth events ${name}" shows what is.`,
    });
  }
  await session.store.send(id, { kind: 'clear-hook', address, hook });
}

async function runningStackId(session: Session, name: string): Promise<string> {
  const { record, lockHolder } = await requireStack(session, name);
  return lockHolder ? record.id : fail('wrong-state', `No run on the stack "${name}" is under way.`);
}
