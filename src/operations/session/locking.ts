import { randomUUID } from 'node:crypto';
import { didYouMean, fail } from '../../document/index.ts';
import { Operation, type OperationOptions } from '../../engine/index.ts';
import type { Address, ResourceRecord, StackRecord } from '../../state/index.ts';
import { isStackName, namesIn, STACK_NAME_RULE } from '../../state/index.ts';
import type { StoredStack } from '../../store/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { objectTypeOf, type Records } from '../../tree/index.ts';
import { hasOtherServiceRegions, refuseObjectsOutOfReach } from '../guards/service-regions.ts';
import { storeRecordsAt } from '../pending-moves.ts';
import { destinationOf } from './destination.ts';
import { acquirePatiently } from './lock-wait.ts';
import type { Session } from './session.ts';

/** A stack on which no run has begun. */
export function blankStack(session: Session, name: string): StackRecord {
  if (!isStackName(name)) {
    fail('invalid-stack-name', `"${name}" cannot be a stack's name.`, { hint: STACK_NAME_RULE });
  }
  const now = session.clock.now();
  return {
    id: randomUUID(),
    name,
    action: 'INIT',
    status: 'COMPLETE',
    reason: '',
    serial: 0,
    tags: [],
    protections: [],
    vetted: [],
    snapshots: [],
    serviceRegions: destinationOf(session).serviceRegions,
    createdAt: now,
    updatedAt: now,
  };
}

export async function requireStack({ store, cloud }: Session, name: string): Promise<StoredStack> {
  const [stack] = await store.stacks(name);
  if (stack) return stack;
  const names = (await store.stacks()).map(({ record }) => record.name);
  return fail(
    'no-such-stack',
    `There is no stack "${name}" in the project "${cloud.identity.projectName}".`,
    {
      hint: didYouMean(name, names) ?? '"hearth list" shows the stacks.',
    },
  );
}

/** Holds a stack, which need not exist yet, for the length of `work`. */
export async function holdStack<T>(
  session: Session,
  name: string,
  options: OperationOptions,
  work: (operation: Operation) => Promise<T>,
): Promise<T> {
  const { store, holder, patience } = session;
  const blank = blankStack(session, name);
  const lease = await (patience
    ? acquirePatiently(session, blank, patience, options.signal)
    : store.acquire(blank, holder, options.jobId));
  return Operation.under(session, lease, options, async (operation) => {
    // A rollback that was killed leaves the pending moves undone.
    storeRecordsAt(operation, 'after');
    if (!operation.isJob && hasOtherServiceRegions(session, operation.stack)) {
      await refuseObjectsOutOfReach(session, operation.stack, operation.records);
      operation.journal.saveStack({ serviceRegions: blank.serviceRegions });
    }
    return work(operation);
  });
}

export async function holdExistingStack<T>(
  session: Session,
  name: string,
  options: OperationOptions,
  work: (operation: Operation) => Promise<T>,
): Promise<T> {
  await requireStack(session, name);
  return holdStack(session, name, options, work);
}

/** What the stack was last asked to match, if it has been. */
export async function storedInputs(
  { store }: Session,
  { id, revision }: StackRecord,
): Promise<StackInputs | undefined> {
  return revision === undefined ? undefined : store.inputs(id, revision);
}

/** The record that serves the resource at `address`, such as `web/0/server`. */
export function requireResource(records: Records, stack: StackRecord, address: Address): ResourceRecord {
  let record: ResourceRecord | undefined;
  let stackId = stack.id;
  for (const name of namesIn(address)) {
    [record] = records.named(stackId, name);
    stackId = record && !objectTypeOf(record) ? (record.phase.id ?? '') : '';
  }
  if (record) return record;
  return fail('no-such-resource', `The stack "${stack.name}" has no resource "${address}".`, {
    hint: didYouMean(
      address,
      records.all.map((other) => other.address),
    ),
  });
}

/** The session for planning under an operation, so that stopping the operation ends the plan's retries too. */
export function stoppable(session: Session, { contexts }: Operation): Session {
  return { ...session, cloud: contexts.runtime.cloud };
}
