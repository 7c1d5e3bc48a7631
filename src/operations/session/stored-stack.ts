import { randomUUID } from 'node:crypto';
import { didYouMean, fail } from '../../document/index.ts';
import type { Address, ResourceRecord, StackRecord } from '../../state/index.ts';
import { isStackName, namesIn, STACK_NAME_RULE } from '../../state/index.ts';
import type { StoredStack } from '../../store/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { holdRecords, objectTypeOf, Records } from '../../tree/index.ts';
import { destinationOf } from './destination.ts';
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

export async function requireStack(session: Session, name: string): Promise<StoredStack> {
  const [stack] = await session.store.stacks(name);
  return stack ?? refuseUnknownStack(session, name);
}

export async function refuseUnknownStack({ store, cloud }: Session, name: string): Promise<never> {
  const names = (await store.stacks()).map(({ record }) => record.name);
  const hint = didYouMean(name, names);
  return fail(
    'no-such-stack',
    `There is no stack "${name}" in the project "${cloud.identity.projectName}".`,
    hint ? { hint } : { remedy: { action: 'list-stacks' } },
  );
}

/** The inputs that the stack was last asked to match, or `undefined` for a new stack. */
export async function storedInputs(
  { store }: Session,
  { id, revision }: StackRecord,
): Promise<StackInputs | undefined> {
  return revision === undefined ? undefined : store.inputs(id, revision);
}

/** The current record of the resource at `address`, such as `web/0/server`. */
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

export async function loadRecords({ store, secrets, memory }: Session, stack: StackRecord): Promise<Records> {
  const records = new Records(await store.resources(stack.id));
  holdRecords(memory, stack.id, records.all);
  for (const record of records.all) secrets.addRecord(record);
  return records;
}
