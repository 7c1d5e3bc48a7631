import { fail } from '../document/index.ts';
import {
  checkObjects,
  markHealth,
  type Operation,
  type OperationOptions,
  switchObjects,
} from '../engine/index.ts';
import type { Address, StackRecord } from '../state/index.ts';
import { isExternal, isSound, needsResuming, statusText } from '../state/index.ts';
import { requireGuests } from './guards/guest-channels.ts';
import { awaitedHook } from './queries/hooks.ts';
import { holdExistingStack, requireResource, requireStack } from './session/locking.ts';
import type { Session } from './session/session.ts';

export function checkStack(session: Session, name: string, options: OperationOptions): Promise<void> {
  return holdExistingStack(session, name, options, (operation) => {
    refuseIfSuspended(operation.stack);
    return operation.perform('CHECK', checkObjects);
  });
}

/** The next update replaces a resource that is marked unhealthy, unless it holds data and is not broken. */
export function markResource(
  session: Session,
  name: string,
  address: Address,
  healthy: boolean,
  reason: string,
): Promise<void> {
  return holdExistingStack(session, name, {}, async ({ journal, records, stack }) => {
    refuseIfSuspended(stack);
    const record = requireResource(records, stack, address);
    if (isExternal(record))
      fail('not-owned', `"${address}" has an external_id, so the stack never replaces it.`);
    if (healthy && !record.isUnhealthy) return;
    markHealth(journal, record, healthy, reason);
    journal.saveStack({ serial: stack.serial + 1 });
  });
}

export function suspendStack(session: Session, name: string, options: OperationOptions): Promise<void> {
  return holdExistingStack(session, name, options, (operation) => {
    requireSettled(operation, 'suspended', ['SUSPEND', 'RESUME']);
    requireGuests(session, operation.records, 'SUSPEND');
    return operation.perform('SUSPEND', (run) => switchObjects(run, 'SUSPEND'));
  });
}

export function resumeStack(session: Session, name: string, options: OperationOptions): Promise<void> {
  return holdExistingStack(session, name, options, (operation) => {
    if (!isSuspended(operation.stack)) fail('wrong-state', `The stack "${name}" is not suspended.`);
    requireGuests(session, operation.records, 'RESUME');
    return operation.perform('RESUME', (run) => switchObjects(run, 'RESUME'));
  });
}

/** @param address Empty for the whole stack. */
export function setProtection(
  session: Session,
  name: string,
  address: Address,
  isProtected: boolean,
): Promise<void> {
  return holdExistingStack(session, name, {}, async ({ journal, records, stack }) => {
    if (isProtected && address) requireResource(records, stack, address);
    if (!isProtected && !stack.protections.includes(address)) {
      fail('not-protected', `"${address || name}" has no protection of its own.`, {
        hint: `"hearth show ${name}" lists the protections.`,
      });
    }
    const others = stack.protections.filter((one) => one !== address);
    journal.saveStack({ protections: isProtected ? [...others, address] : others });
  });
}

/** Asks the process that runs the stack to stop. */
export async function cancelRun(session: Session, name: string, rollback: boolean): Promise<void> {
  await session.store.send(await runningStackId(session, name), { kind: 'cancel', rollback });
}

/** Lets a resource that waits at a hook go on. */
export async function clearHook(session: Session, name: string, address: Address): Promise<void> {
  const id = await runningStackId(session, name);
  const hook = await awaitedHook(session.store.directory, id, address);
  if (!hook) {
    fail('no-such-hook', `"${address}" is not waiting at a hook.`, {
      hint: `"hearth events ${name}" shows what is.`,
    });
  }
  await session.store.send(id, { kind: 'clear-hook', address, hook });
}

async function runningStackId(session: Session, name: string): Promise<string> {
  const { record, tenure } = await requireStack(session, name);
  return tenure ? record.id : fail('wrong-state', `No run on the stack "${name}" is under way.`);
}

export function isSuspended({ action, status }: StackRecord): boolean {
  return action === 'SUSPEND' || (action === 'RESUME' && status !== 'COMPLETE');
}

export function refuseIfSuspended(stack: StackRecord): void {
  if (!isSuspended(stack)) return;
  fail('stack-suspended', `The stack "${stack.name}" is suspended.`, {
    hint: `Run "hearth resume ${stack.name}" first.`,
  });
}

/**
 * Refuses a stack that does not match its template, whatever has been done to it since.
 * @param retriable The actions whose failure is no obstacle.
 */
export function requireSettled(
  { stack, records }: Operation,
  done: string,
  retriable: readonly string[],
): void {
  const refuse = (why: string): never =>
    fail('wrong-state', `The stack "${stack.name}" cannot be ${done}, since ${why}.`, {
      hint: 'Bring it up first.',
    });
  if (stack.revision !== stack.goodRevision || stack.moves) refuse('it does not match its template');
  const failed = records.all.find(
    (record) => !isSound(record) && !(retriable.includes('SUSPEND') && needsResuming(record.phase)),
  );
  if (failed) refuse(`"${failed.address}" is ${statusText(failed.lastEvent)}`);
}
