import { didYouMean, fail } from '../../document/index.ts';
import type { Snapshot, StackRecord } from '../../state/index.ts';
import type { Session } from '../session/session.ts';
import { requireStack } from '../session/stored-stack.ts';
import { isoTime } from './stack-summary.ts';

export interface SnapshotSummary {
  readonly name: string;
  readonly id: string;
  readonly complete: boolean;
  readonly createdAt: string;
  /** The addresses of the resources that the snapshot holds a copy of. */
  readonly resources: readonly string[];
}

export async function listSnapshots(session: Session, stackName: string): Promise<SnapshotSummary[]> {
  const { record } = await requireStack(session, stackName);
  return record.snapshots.map(({ name, id, complete, createdAt, parts }) => ({
    name,
    id,
    complete,
    createdAt: isoTime(createdAt),
    resources: parts.map(({ address }) => address),
  }));
}

export function findSnapshot({ snapshots }: StackRecord, idOrName: string): Snapshot | undefined {
  return snapshots.find(({ id }) => id === idOrName) ?? snapshots.find(({ name }) => name === idOrName);
}

export function requireSnapshot(stack: StackRecord, idOrName: string): Snapshot {
  const names = stack.snapshots.map(({ name }) => name);
  return (
    findSnapshot(stack, idOrName) ??
    fail('no-such-snapshot', `The stack "${stack.name}" has no snapshot "${idOrName}".`, {
      hint: didYouMean(idOrName, names),
    })
  );
}
