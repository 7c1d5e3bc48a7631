import { isError } from '../../document/index.ts';
import {
  asData,
  classTree,
  type DiffRequest,
  diffSurveys,
  explainKey,
  generateNodes,
  heirsOf,
  type Inventory,
  lintInventory,
  openInventory,
  readBaseline,
  readersOf,
  readValue,
  removeRedundantMentions,
  reviewChange,
  setValues,
  splitPath,
  splitRange,
  valuesAcrossNodes,
  withSurveys,
  writeBaseline,
} from '../../inventory/index.ts';
import { isSilenced } from '../../validate/index.ts';
import { EXIT } from '../exit.ts';
import type {
  DiffFlags,
  GenerateFlags,
  LintFlags,
  QuestionFlags,
  ReviewFlags,
  SetFlags,
  ToolFlags,
} from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { hasChanges } from '../output/inventory/changes.ts';
import { printDiff } from '../output/inventory/diff.ts';
import { printEdit, printFix, printGenerated } from '../output/inventory/edits.ts';
import { printClassTree, printExplanation } from '../output/inventory/explain.ts';
import { printLint } from '../output/inventory/lint.ts';
import { printHeirs, printReaders, printValues } from '../output/inventory/questions.ts';
import { printReview } from '../output/inventory/review.ts';
import { oneLine, stderr } from '../output/terminal.ts';
import { settingsFrom } from './reclass.ts';

export function explain(node: string, key: string | undefined, flags: ToolFlags): void {
  const inventory = openModel(flags);
  if (key === undefined) {
    printClassTree(node, classTree(inventory, node), flags);
    return;
  }
  const { explanation, errors } = explainKey(inventory, node, key);
  printExplanation(explanation, errors, flags);
  printDiagnostics(errors);
  if (errors.length > 0) process.exitCode = EXIT.failure;
}

export function values(key: string, flags: QuestionFlags): void {
  const request = { key, nodes: flags.node, showsSecrets: flags.showSecrets };
  printValues(valuesAcrossNodes(openModel(flags), request), flags);
}

export function readers(key: string, flags: QuestionFlags): void {
  const found = readersOf(openModel(flags), key, flags.node);
  printReaders(key, found.readers, found.errors, flags);
}

export function heirs(className: string, flags: QuestionFlags): void {
  printHeirs(className, heirsOf(openModel(flags), className, flags.node), flags);
}

export function diff(before: string, after: string | undefined, flags: DiffFlags): void {
  const request = diffRequest(before, after, flags);
  withSurveys(request, (old, now) => {
    const result = diffSurveys(old, now, request);
    printDiff(result, flags);
    if (result.errors.length > 0) process.exitCode = EXIT.failure;
    else if (flags.exitCode && hasChanges(result.nodes)) process.exitCode = EXIT.changes;
  });
}

export function review(base: string, head: string | undefined, flags: ReviewFlags): void {
  const [before, after] = head === undefined ? splitRange(base) : [base, head];
  const result = reviewChange(diffRequest(before, after, flags));
  const findings = result.findings.filter((each) => !isSilenced(each, flags.ignore));
  if (result.base !== before)
    stderr.line(oneLine(`${before} has moved on, so the base is ${result.base}, where the head left it.`));
  printReview(result, findings, flags);
  if (result.errors.length > 0 || findings.some((each) => flags.strict || isError(each)))
    process.exitCode = EXIT.failure;
  else if (flags.exitCode && hasChanges(result.nodes)) process.exitCode = EXIT.changes;
}

function diffRequest(before: string, after: string | undefined, flags: DiffFlags): DiffRequest {
  return {
    before,
    after,
    settings: settingsFrom(flags),
    skipsGenerating: !flags.generate,
    showsSecrets: flags.showSecrets,
    showsVariants: flags.all,
  };
}

export async function lint(flags: LintFlags): Promise<void> {
  const settings = settingsFrom(flags);
  if (flags.fix) {
    printFix(
      await removeRedundantMentions(openInventory(settings), (each) => isSilenced(each, flags.ignore)),
      flags,
    );
    return;
  }
  const known = flags.baseline === undefined ? undefined : readBaseline(flags.baseline);
  const report = lintInventory({ settings, nodes: flags.node, since: flags.since, known });
  if (flags.writeBaseline === undefined) {
    printLint(report, flags);
    return;
  }
  await writeBaseline(flags.writeBaseline, report.fingerprints);
  stderr.line(
    oneLine(`Wrote today's findings to ${flags.writeBaseline}. With --baseline, lint leaves them out.`),
  );
}

export async function generate(master: string | undefined, flags: GenerateFlags): Promise<void> {
  const request = { master, facts: flags.fact && new Map(flags.fact), isDryRun: flags.check };
  const result = await generateNodes(openModel(flags), request);
  printGenerated(result, flags);
  if (flags.check && result.files.some(({ status }) => status !== 'unchanged'))
    process.exitCode = EXIT.changes;
}

export async function set(key: string, text: string, flags: SetFlags): Promise<void> {
  const inventory = openModel(flags);
  const { settings } = inventory;
  const value = flags.string ? asData(text, key, settings) : readValue(text, settings);
  printEdit(await setValues(inventory, flags.class, [{ keys: splitPath(key, settings), value }]), flags);
}

/** A setting that does nothing may be a slip that changes every answer, so it is named first. */
function openModel(flags: ToolFlags): Inventory {
  const inventory = openInventory(settingsFrom(flags));
  printDiagnostics(inventory.warnings.all);
  return inventory;
}
