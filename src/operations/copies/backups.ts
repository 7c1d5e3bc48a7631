import { readFile } from 'node:fs/promises';
import { fail } from '../../document/index.ts';
import { lacksSecrets, type StackRecord } from '../../state/index.ts';
import type { Session } from '../session/session.ts';
import { backupPlace } from './backup-places.ts';
import { keyIdOfCopy, openCopy, sealCopy } from './copy-file.ts';
import { readCopy, type StackCopy } from './stack-copy.ts';

const VERSIONS_KEPT = 5;

/** A backup's name is its time, the stack's serial number and the stack's id, so names sort by age. */
const FILE_NAME = /^(\d{8}T\d{9}Z)_(\d{8})_([\w-]+)\.hearth$/;

export interface Backup {
  readonly file: string;
  readonly stackId: string;
  readonly serial: number;
  /** When it was written, as `timestamp` gives it. */
  readonly time: string;
}

/** Writes a backup, if the user has named a place for them. A failure is reported, and never thrown. */
export async function backUp(session: Session, stack: StackRecord): Promise<void> {
  const { backups, store, cloud, clock, secrets } = session;
  // A copy that is stale or lacks secrets must not outrank the backups that are better, or push them out.
  if (!backups || lacksSecrets(stack) || (await laterBackup(session, stack))) return;
  try {
    const place = backupPlace(backups.place, cloud, stack.name);
    const file = `${timestamp(clock.now())}_${String(stack.serial).padStart(8, '0')}_${stack.id}.hearth`;
    await place.write(file, sealCopy(await readCopy(store, stack, false), store.vault, cloud));
    const earlier = (await listBackups(session, stack.name)).filter(
      (backup) => backup.stackId === stack.id && backup.file !== file,
    );
    for (const backup of earlier.slice(VERSIONS_KEPT - 1)) await place.remove(backup.file);
  } catch (error) {
    backups.onFailure({
      severity: 'warning',
      code: 'backup-failed',
      message: secrets.redact(`The backup of "${stack.name}" failed: ${(error as Error).message}`),
      hint: 'The run is not affected. The next one tries again.',
    });
  }
}

/** The backups of the stacks that have had this name, newest first. */
export async function listBackups({ backups, cloud }: Session, stackName: string): Promise<Backup[]> {
  const files = backups ? await backupPlace(backups.place, cloud, stackName).files() : [];
  return files
    .toSorted()
    .toReversed()
    .flatMap((file) => {
      const [, time, serial, stackId] = FILE_NAME.exec(file) ?? [];
      return time && stackId ? { file, stackId, serial: Number(serial), time } : [];
    });
}

/** The stack's newest backup, if it shows that `stack` is stale. */
export async function laterBackup(session: Session, stack: StackRecord): Promise<Backup | undefined> {
  // Backups that cannot be reached stop no run. The failure is reported when the next one is written.
  const backups = await listBackups(session, stack.name).catch(() => []);
  const newest = backups.find(({ stackId }) => stackId === stack.id);
  return newest && isOfLaterRun(newest, stack) ? newest : undefined;
}

/** Whether the backup is of a run that came after the last one in `stack`. */
export function isOfLaterRun({ serial, time }: Backup, stack: StackRecord): boolean {
  return serial > stack.serial && time > timestamp(stack.updatedAt);
}

function timestamp(time: number): string {
  return new Date(time).toISOString().replace(/[-:.]/g, '');
}

/** A backup's content, and the id of the key that it is encrypted with. */
export interface OpenedBackup {
  readonly copy: StackCopy;
  readonly keyId: string;
}

export async function readBackup(
  session: Session,
  stackName: string,
  { file, stackId }: Backup,
): Promise<OpenedBackup> {
  const place = backupPlace(session.backups?.place ?? '', session.cloud, stackName);
  return openBackup(session, await place.read(file), place.label(file), stackName, stackId);
}

/** Reads a backup or an export that may lie anywhere on this machine. */
export async function readBackupFile(
  session: Session,
  stackName: string,
  path: string,
): Promise<OpenedBackup> {
  const text = await readFile(path, 'utf8').catch(({ message }) =>
    fail('unreadable-file', `Cannot read ${path}: ${message}.`),
  );
  return openBackup(session, text, path, stackName);
}

function openBackup(
  { store, cloud }: Session,
  text: string,
  location: string,
  stackName: string,
  stackId?: string,
): OpenedBackup {
  const label = `The backup ${location}`;
  const copy = openCopy(text, label, store.vault, cloud);
  const { id, name } = copy.stack;
  if (id !== (stackId ?? id) || name !== stackName)
    fail('foreign-backup', `${label} is of another stack: "${name}" (${id}).`);
  return { copy, keyId: keyIdOfCopy(text, label) };
}
