import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { counted, type Diagnostic, didYouMean, Failure, fail } from '../document/index.ts';
import {
  type Backup,
  listBackups,
  type OpenedBackup,
  readBackup,
  readBackupFile,
  readCopy,
  type Session,
  type StackCopy,
} from '../operations/index.ts';
import type { ListedObject } from '../resources/index.ts';
import { hasSecretsUntil, lacksSecrets, type ResourceRecord, type StackRecord } from '../state/index.ts';
import { objectTypeOf } from '../tree/index.ts';
import { namesakesIn } from './clues.ts';
import type { Survey } from './survey.ts';

export interface Choices {
  /** Which of several stacks with the name to recover. */
  readonly stackId?: string | undefined;
  /** The backup to start from, in place of the newest: a path, or its name among the backups. `false` starts from none. */
  readonly backup?: string | false | undefined;
}

/** The newest records that survive of a stack, if any do. */
export interface StartingPoint {
  /** Absent if nothing tells the stack's id. */
  readonly stackId: string | undefined;
  readonly copy?: StackCopy | undefined;
  /** The backup's file, if the copy is not the state's own. */
  readonly backup?: string | undefined;
  readonly warnings: readonly Diagnostic[];
}

interface NamedBackup extends OpenedBackup {
  readonly file: string;
}

/** @param stored The stack as the state has it, if it does. */
export async function findStartingPoint(
  session: Session,
  name: string,
  stored: StackRecord | undefined,
  survey: Survey,
  choices: Choices,
): Promise<StartingPoint> {
  const backups = choices.backup === false ? [] : await listBackups(session, name);
  const chosen = choices.backup ? await readChosen(session, name, choices.backup, backups) : undefined;
  const chosenId = chosen?.copy.stack.id;
  const backedUp = chosenId ? [chosenId] : backups.map((backup) => backup.stackId);
  const stackId = stored?.id ?? chooseStack(name, namesakesIn(survey, name), backedUp, choices.stackId);
  const other = [choices.stackId, chosenId].find((id) => id !== undefined && id !== stackId);
  if (other) fail('stack-exists', `"${name}" is the stack ${stackId} here, and not ${other}.`);

  const own = backups.filter((backup) => backup.stackId === stackId);
  const saved = chosen ?? (await readNewest(session, name, own));
  if (saved && (!stored || chosen || isNewer(saved.copy.stack, stored))) {
    const copy = stored?.recovery ? await withAdditions(session, saved.copy, stored) : saved.copy;
    return { stackId, copy, backup: saved.file, warnings: warnOfOtherKey(session, saved) };
  }
  if (stored) return { stackId, copy: await readCopy(session.store, stored, false), warnings: [] };
  return { stackId, warnings: choices.backup === false ? [] : warnOfNoBackup(session, name) };
}

function isNewer(saved: StackRecord, stored: StackRecord): boolean {
  if (lacksSecrets(stored)) return saved.updatedAt > hasSecretsUntil(stored);
  return (saved.updatedAt - stored.updatedAt || saved.serial - stored.serial) > 0;
}

/** Adds to a backup what the user gave an earlier recovery, or has set since: secrets' values and protections. */
async function withAdditions({ store }: Session, saved: StackCopy, stored: StackRecord): Promise<StackCopy> {
  const addresses = new Set(saved.records.map(({ address }) => address));
  const stackIds = new Set([stored.id, ...saved.records.map(({ phase }) => phase.id)]);
  const isGivenSecret = (record: ResourceRecord): boolean =>
    Boolean(objectTypeOf(record)?.secrets?.importSecret) &&
    !addresses.has(record.address) &&
    stackIds.has(record.parentId);
  const secrets = (await store.resources(stored.id)).filter(isGivenSecret);
  const protections = [...new Set([...saved.stack.protections, ...stored.protections])];
  return { ...saved, stack: { ...saved.stack, protections }, records: [...saved.records, ...secrets] };
}

async function readNewest(
  session: Session,
  name: string,
  [newest, older]: readonly Backup[],
): Promise<NamedBackup | undefined> {
  if (!newest) return undefined;
  const opened = await readBackup(session, name, newest).catch((error) => adviseOn(error, older));
  return { ...opened, file: newest.file };
}

async function readChosen(
  session: Session,
  name: string,
  given: string,
  backups: readonly Backup[],
): Promise<NamedBackup> {
  if (existsSync(given)) return { ...(await readBackupFile(session, name, given)), file: given };
  const files = backups.map(({ file }) => file);
  const backup =
    backups.find(({ file }) => file === basename(given)) ??
    fail('not-found', `There is no file "${given}", and the stack has no backup of that name.`, {
      hint: didYouMean(given, files) ?? (files[0] && `Its newest is ${files[0]}.`),
    });
  return { ...(await readBackup(session, name, backup)), file: backup.file };
}

/** The user may have kept only the backup's key, which will not open the next backups. */
function warnOfOtherKey({ store: { vault } }: Session, { keyId }: OpenedBackup): Diagnostic[] {
  if (keyId === vault.keyId) return [];
  const message = 'This state has another key than the backup, and later backups are encrypted with that.';
  const hint = `Keep a new copy of ${vault.ring.label} somewhere else.`;
  return [{ severity: 'warning', code: 'backup-key-differs', message, hint }];
}

function warnOfNoBackup({ backups }: Session, name: string): Diagnostic[] {
  if (!backups) return [];
  const message = `${backups.place} has no backup of "${name}", so it is recovered from the cloud alone.`;
  const hint = 'If there should be one, check the place before you store this.';
  return [{ severity: 'warning', code: 'no-backup', message, hint }];
}

/** @param backedUp The stack id of each backup, newest first. */
function chooseStack(
  name: string,
  namesakes: ReadonlyMap<string, readonly ListedObject[]>,
  backedUp: readonly string[],
  chosen: string | undefined,
): string | undefined {
  if (chosen && (namesakes.has(chosen) || backedUp.includes(chosen))) return chosen;
  const [newest] = backedUp;
  if (!chosen && newest && new Set(backedUp).size === 1 && namesakes.has(newest)) return newest;
  const ids = [...new Set([...namesakes.keys(), ...(newest ? [newest] : [])])];
  if (!chosen && ids.length <= 1) return ids[0];

  const described = ids.map((id) => {
    const [example, ...others] = namesakes.get(id) ?? [];
    return `${id} (${example ? `${example.label} and ${counted(others.length, 'other object')}` : 'a backup only'})`;
  });
  if (chosen) fail('no-such-stack', `No object or backup is of a stack "${name}" with the id ${chosen}.`);
  return fail('ambiguous-recovery', `Several stacks are called "${name}": ${described.join(', ')}.`, {
    hint: 'Choose one with --stack-id. "hearth orphans" lists the objects of each.',
  });
}

function adviseOn(error: unknown, older: Backup | undefined): never {
  if (!(error instanceof Failure)) throw error;
  const earlier = older ? `--from-backup ${older.file} starts from the one before it, and ` : '';
  const advice = `Nothing was changed. ${earlier}--no-backup recovers from the cloud alone.`;
  throw new Failure(
    error.diagnostics.map((one) => ({ ...one, hint: [one.hint, advice].filter(Boolean).join(' ') })),
  );
}
