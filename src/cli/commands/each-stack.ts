import { Failure, fail, fromPlain, isError } from '../../document/index.ts';
import { validateTargets } from '../../project/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';
import type { CloudFlags, InputFlags } from '../flags.ts';
import { printValueAsJson } from '../output/outputs.ts';
import { parameterValues } from './parameters.ts';
import { type Subject, subjectsOf } from './project.ts';
import { remoteFilesFor } from './remote-files.ts';

interface Manner<F> {
  /** Each stack comes before those that it needs. */
  readonly reversed?: boolean;
  /** Sees all the stacks first, so that a fault in the last stops the run before the first is begun. */
  check?(subjects: readonly Subject<F>[]): Promise<void>;
}

/**
 * Works on the named stack or, given none, on all the project's in turn. It stops at the first that fails.
 * @param work Gives what `--json` prints for that stack, if anything.
 */
export async function forEachStack<F extends CloudFlags & InputFlags>(
  key: string | undefined,
  flags: F,
  work: (subject: Subject<F>) => Promise<object | undefined>,
  { reversed = false, check }: Manner<F> = {},
): Promise<void> {
  const subjects = requireSubjects(key, flags);
  const ordered = reversed ? subjects.toReversed() : subjects;
  if (ordered.length > 1) await check?.(ordered);
  const results: object[] = [];
  for (const subject of ordered) {
    const result = await work(subject);
    if (result) results.push(result);
  }
  if (flags.json) printResults(key, results);
}

export function requireSubjects<F extends CloudFlags & InputFlags>(
  key: string | undefined,
  flags: F,
): Subject<F>[] {
  const subjects = subjectsOf(key, flags);
  return subjects.length > 0
    ? subjects
    : fail('no-such-stack', 'No stack is named, and no hearth.yaml has any.');
}

/** Prints what `--json` gives for the named stack or, given none, for all. */
export function printResults(key: string | undefined, results: readonly object[]): void {
  printValueAsJson(fromPlain(key === undefined ? { stacks: results } : results[0]));
}

export async function checkFiles(subjects: readonly Subject<InputFlags>[]): Promise<void> {
  loadPluginsFrom(process.env);
  const [first] = subjects;
  if (!first?.target) return;
  for (const { flags } of subjects) parameterValues(flags);
  const errors = (await validateTargets([first.target], remoteFilesFor(first.flags))).filter(
    (one) => isError(one) || one.code === 'missing-parameter',
  );
  if (errors.length > 0) throw new Failure(errors.map((one) => ({ ...one, severity: 'error' })));
}
