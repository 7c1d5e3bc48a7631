import {
  asData,
  classTree,
  diffInventories,
  explainKey,
  generateNodes,
  lintInventory,
  openInventory,
  readValue,
  setValues,
  splitPath,
} from '../../inventory/index.ts';
import type { DiffFlags, GenerateFlags, LintFlags, SetFlags, ToolFlags } from '../definitions/inventory.ts';
import { EXIT } from '../exit.ts';
import { printDiagnostics } from '../output/errors.ts';
import { printEdit, printGenerated, printLint } from '../output/inventory.ts';
import { printDiff } from '../output/inventory-diff.ts';
import { printClassTree, printExplanation } from '../output/inventory-explain.ts';
import { settingsFrom } from './reclass.ts';

export function explain(node: string, key: string | undefined, flags: ToolFlags): void {
  const inventory = openInventory(settingsFrom(flags));
  if (key === undefined) {
    printClassTree(node, classTree(inventory, node), flags);
    return;
  }
  const { explanation, errors } = explainKey(inventory, node, key);
  printExplanation(explanation, errors, flags);
  printDiagnostics(errors);
  if (errors.length > 0) process.exitCode = EXIT.failure;
}

export function diff(before: string, after: string | undefined, flags: DiffFlags): void {
  const result = diffInventories({
    before,
    after,
    settings: settingsFrom(flags),
    skipsGenerating: !flags.generate,
    showsSecrets: flags.showSecrets,
  });
  printDiff(result, flags);
  const isChanged = result.nodes.some(({ status }) => status !== 'unchanged' && status !== 'still-broken');
  if (result.errors.length > 0) process.exitCode = EXIT.failure;
  else if (flags.exitCode && isChanged) process.exitCode = EXIT.changes;
}

export function lint(flags: LintFlags): void {
  printLint(lintInventory(openInventory(settingsFrom(flags))), flags);
}

export async function generate(master: string | undefined, flags: GenerateFlags): Promise<void> {
  const request = { master, facts: flags.fact && new Map(flags.fact), isDryRun: flags.check };
  const result = await generateNodes(openInventory(settingsFrom(flags)), request);
  printGenerated(result, flags);
  if (flags.check && result.files.some(({ status }) => status !== 'unchanged'))
    process.exitCode = EXIT.changes;
}

export async function set(key: string, text: string, flags: SetFlags): Promise<void> {
  const inventory = openInventory(settingsFrom(flags));
  const { settings } = inventory;
  const value = flags.string ? asData(text, key, settings) : readValue(text, settings);
  printEdit(await setValues(inventory, flags.class, [{ keys: splitPath(key, settings), value }]), flags);
}
