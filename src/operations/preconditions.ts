import { fail } from '../document/index.ts';
import type { RequestOf, StackRecord, StackRequest } from '../state/index.ts';
import { isSound, isSuspended, matchesItsInputs, needsResuming, ROOT, statusText } from '../state/index.ts';
import type { Records } from '../tree/index.ts';
import { requireSnapshot } from './queries/snapshots.ts';

/** A stack in the state in which a request finds it. */
interface Found {
  readonly stack: StackRecord;
  readonly records: Records;
}

type Precondition<Kind extends StackRequest['kind']> = (found: Found, request: RequestOf<Kind>) => void;

/** What must hold of a stack for each kind of request. The command line and the service both go by this table. */
const PRECONDITIONS: { readonly [Kind in StackRequest['kind']]: readonly Precondition<Kind>[] } = {
  apply: [notSuspended, (_found, { tags = [] }) => checkTags(tags)],
  restore: [completeSnapshot, notSuspended],
  rollback: [],
  destroy: [notProtected],
  'destroy-nested': [notProtected],
  'edit-members': [notSuspended],
  abandon: [notProtected],
  check: [notSuspended],
  suspend: [(found) => requireBuilt(found, 'suspended')],
  resume: [suspended],
  snapshot: [notSuspended, (found) => requireBuilt(found, 'snapshotted'), freeSnapshotName],
  'delete-snapshot': [({ stack }, { snapshot }) => void requireSnapshot(stack, snapshot)],
  mark: [notSuspended],
  protect: [],
  move: [notSuspended],
  scale: [],
  cancel: [],
};

export function checkPreconditions(request: StackRequest, found: Found): void {
  for (const check of PRECONDITIONS[request.kind] as readonly Precondition<StackRequest['kind']>[])
    check(found, request);
}

export function checkTags(tags: readonly string[]): void {
  const bad = tags.find((tag) => tag.includes(',') || tag.length > 80);
  if (bad !== undefined)
    fail('invalid-tag', `The tag "${bad}" has a comma, or is longer than 80 characters.`);
}

export function notSuspended({ stack }: Pick<Found, 'stack'>): void {
  if (!isSuspended(stack)) return;
  fail('stack-suspended', `The stack "${stack.name}" is suspended.`, {
    remedy: { action: 'resume', stack: stack.name },
  });
}

/** As in Heat, resuming twice is no error. */
function suspended({ stack }: Found): void {
  if (!isSuspended(stack) && stack.action !== 'RESUME')
    fail('wrong-state', `The stack "${stack.name}" is not suspended.`);
}

function notProtected({ stack: { name, protections } }: Found): void {
  if (!protections.includes(ROOT)) return;
  fail('protected', `The stack "${name}" is protected.`, {
    remedy: { action: 'unprotect', stack: name, address: ROOT },
  });
}

/**
 * Refuses a stack that is not fully built. A failed suspend or resume does not count, since it can be tried
 * again.
 */
function requireBuilt({ stack, records }: Found, done: string): void {
  const refuse = (why: string): never =>
    fail('wrong-state', `The stack "${stack.name}" cannot be ${done}, since ${why}.`, {
      hint: 'Bring it up first.',
    });
  if (!matchesItsInputs(stack)) refuse('it does not match its template');
  const failed = records.all.find((record) => !isSound(record) && !needsResuming(record.phase));
  if (failed) refuse(`"${failed.address}" is ${statusText(failed.lastEvent)}`);
}

function completeSnapshot({ stack }: Found, { snapshot }: RequestOf<'restore'>): void {
  if (!requireSnapshot(stack, snapshot).complete)
    fail('wrong-state', `The snapshot "${snapshot}" is not complete, so it can only be deleted.`);
}

function freeSnapshotName({ stack }: Found, { name, id }: RequestOf<'snapshot'>): void {
  if (id === undefined && stack.snapshots.some((snapshot) => snapshot.name === name))
    fail('snapshot-exists', `The stack "${stack.name}" already has a snapshot "${name}".`);
}
