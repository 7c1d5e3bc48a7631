import { diagnosticData, displayName, spanData } from '../../../document/index.ts';
import type { Edit, Fix, Generated } from '../../../inventory/index.ts';
import type { GenerateFlags, ToolFlags } from '../../flags.ts';
import { printDiagnostics } from '../errors.ts';
import { count, oneLine, printJson, stdout } from '../terminal.ts';
import { placeOf } from './explain.ts';
import { withFewerPlaces } from './lint.ts';

export function printFix({ removed, nodes, relisted, warnings }: Fix, flags: ToolFlags): void {
  printDiagnostics(warnings);
  if (flags.json) {
    const mentions = removed.map(({ className, span, effect }) => ({
      class: className,
      ...spanData(span),
      effect,
    }));
    printJson({ removed: mentions, nodes, relisted, diagnostics: warnings.map(diagnosticData) });
    return;
  }
  for (const { className, span, effect } of removed)
    stdout.line(oneLine(`${placeOf(span)}: removed ${className}. ${effect ?? ''}`.trim()));
  if (removed.length === 0) {
    stdout.line('There is no redundant inheritance to remove.');
    return;
  }
  stdout.line(
    `Rendered ${count(nodes, 'node')} before and after. Each has the same values, and merges the same classes in the same order.`,
  );
  if (relisted.length > 0)
    stdout.line(
      `On ${count(relisted.length, 'node')}, reclass will print the list of classes in another order.`,
    );
}

export function printGenerated({ files, warnings }: Generated, flags: GenerateFlags): void {
  printDiagnostics(warnings.map(withFewerPlaces));
  const named = files.map(({ path, status }) => ({ file: displayName(path), status }));
  if (flags.json) {
    printJson({ files: named, diagnostics: warnings.map(diagnosticData) });
    return;
  }
  const written = named.filter(({ status }) => status !== 'unchanged');
  for (const { file, status } of written)
    stdout.line(oneLine(`${flags.check ? 'would be ' : ''}${status} ${file}`));
  stdout.line(
    `${count(written.length, 'file')} ${flags.check ? 'out of date' : 'written'}, ${files.length - written.length} unchanged.`,
  );
}

export function printEdit(edit: Edit, flags: { readonly json?: boolean }): void {
  const { path, isChanged, warnings } = edit;
  printDiagnostics(warnings.map(withFewerPlaces));
  if (flags.json)
    printJson({ file: displayName(path), changed: isChanged, diagnostics: warnings.map(diagnosticData) });
  else stdout.line(editLine(edit));
}

export function editLine({ path, isChanged }: Edit): string {
  return oneLine(isChanged ? `Updated ${displayName(path)}.` : `${displayName(path)} is up to date.`);
}
