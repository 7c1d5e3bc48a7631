import { fail } from '../../document/index.ts';
import { isNewStack } from '../../state/index.ts';
import { KeyFile, Vault } from '../../store/index.ts';
import type { Session } from '../session/session.ts';
import { blankStack, requireStack } from '../session/stored-stack.ts';
import { backUp } from './backups.ts';
import { openCopy, sealCopy } from './copy-file.ts';
import { readCopy, type StackCopy, withStateLock, writeCopy } from './stack-copy.ts';

/** The command prints it as JSON, so its field names are public. */
export interface TransferredStack {
  readonly stack: string;
  readonly id: string;
  readonly resources: number;
}

export interface ExportOptions {
  /** Take the stack out of this state once `save` has succeeded. Its objects stay. */
  readonly removes?: boolean | undefined;
  save(text: string): Promise<void>;
}

/** Gives one stack, with its history, as encrypted text. */
export async function exportState(
  session: Session,
  name: string,
  { removes, save }: ExportOptions,
): Promise<TransferredStack> {
  const { store, cloud } = session;
  await requireStack(session, name);
  return withStateLock(session, blankStack(session, name), async (lease) => {
    // The stack may have been deleted while this waited for its lock.
    const copy = await readCopy(store, (await requireStack(session, name)).record, true);
    await save(sealCopy(copy, store.vault, cloud));
    if (removes) await lease.erase();
    return summaryOf(copy);
  });
}

export interface ImportSource {
  readonly text: string;
  readonly label: string;
  /** The key file of the state that the stack comes from. By default, this state's. */
  readonly keyFile?: string | undefined;
}

/** Adds an exported stack to this state, under this state's key. */
export async function importState(
  session: Session,
  { text, label, keyFile }: ImportSource,
): Promise<TransferredStack> {
  const { store, cloud } = session;
  const copy = openCopy(text, label, keyFile ? new Vault(new KeyFile(keyFile), label) : store.vault, cloud);
  const { id, name } = copy.stack;
  await withStateLock(session, { ...blankStack(session, name), id }, async (lease) => {
    if (!isNewStack(lease.stack)) fail('stack-exists', `This state has a stack "${name}" already.`);
    await refuseOwnedObjects(session, copy);
    await writeCopy(store, lease, copy);
    await backUp(session, copy.stack);
  });
  return summaryOf(copy);
}

/** If two stacks owned one object, deleting either would break the other. */
export async function refuseOwnedObjects({ store }: Session, { stack, records }: StackCopy): Promise<void> {
  for (const record of records.filter((one) => one.kind === 'object' && one.ownership !== 'external')) {
    const owners = await store.ownersOf(record.phase.id ?? '');
    const other = owners.find((owner) => owner.stack.id !== stack.id && owner.record.type === record.type);
    if (other)
      fail(
        'cannot-import',
        `The object of "${record.address}" belongs to the stack "${other.stack.name}" in this state.`,
      );
  }
}

function summaryOf({ stack, records }: StackCopy): TransferredStack {
  return { stack: stack.name, id: stack.id, resources: records.length };
}
