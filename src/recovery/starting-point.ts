import { counted, didYouMean, Failure, fail } from '../document/index.ts';
import {
  type Backup,
  listBackups,
  readBackup,
  readCopy,
  type Session,
  type StackCopy,
} from '../operations/index.ts';
import type { ListedObject } from '../resources/index.ts';
import type { StackRecord } from '../state/index.ts';
import { namesakesIn } from './clues.ts';
import type { Survey } from './survey.ts';

export interface Choices {
  /** Which of several stacks with the name to recover. */
  readonly stackId?: string | undefined;
  /** The file of the backup to start from, in place of the newest. `false` starts from none. */
  readonly backup?: string | false | undefined;
}

/** The newest records that survive of a stack, if any do. */
export interface StartingPoint {
  /** Absent if nothing tells the stack's id. */
  readonly stackId: string | undefined;
  readonly copy?: StackCopy | undefined;
  /** The backup's file, if the copy is not the state's own. */
  readonly backup?: string | undefined;
}

/** @param stored The stack as the state has it, if it does. */
export async function findStartingPoint(
  session: Session,
  name: string,
  stored: StackRecord | undefined,
  survey: Survey,
  choices: Choices,
): Promise<StartingPoint> {
  const all = choices.backup === false ? [] : await listBackups(session, name);
  const backups = choices.backup ? [requireBackup(all, choices.backup)] : all;
  const stackId = stored?.id ?? chooseStack(name, namesakesIn(survey, name), backups, choices.stackId);
  const asked = choices.stackId ?? (choices.backup ? backups[0]?.stackId : undefined) ?? stackId;
  if (asked !== stackId) fail('stack-exists', `"${name}" is the stack ${stackId} here, and not ${asked}.`);

  const [newest, older] = backups.filter((backup) => backup.stackId === stackId);
  const saved = newest && (await readBackup(session, name, newest).catch((error) => adviseOn(error, older)));
  if (saved && (!stored || choices.backup || isNewer(saved.stack, stored)))
    return { stackId, copy: saved, backup: newest.file };
  return { stackId, copy: stored && (await readCopy(session.store, stored, false)) };
}

function isNewer(saved: StackRecord, stored: StackRecord): boolean {
  return (saved.updatedAt - stored.updatedAt || saved.serial - stored.serial) > 0;
}

function requireBackup(backups: readonly Backup[], file: string): Backup {
  const files = backups.map((backup) => backup.file);
  return (
    backups.find((backup) => backup.file === file) ??
    fail('not-found', `The stack has no backup "${file}".`, {
      hint: didYouMean(file, files) ?? (files[0] && `Its newest is ${files[0]}.`),
    })
  );
}

function chooseStack(
  name: string,
  namesakes: ReadonlyMap<string, readonly ListedObject[]>,
  backups: readonly Backup[],
  chosen: string | undefined,
): string | undefined {
  const backedUp = new Set(backups.map(({ stackId }) => stackId));
  if (chosen && (namesakes.has(chosen) || backedUp.has(chosen))) return chosen;
  const newest = backups[0]?.stackId;
  if (!chosen && newest && backedUp.size === 1 && namesakes.has(newest)) return newest;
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
