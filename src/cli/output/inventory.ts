import { type Diagnostic, diagnosticData, displayName, isError } from '../../document/index.ts';
import type { Edit, Generated, LintReport } from '../../inventory/index.ts';
import { isSilenced } from '../../validate/index.ts';
import type { GenerateFlags, LintFlags } from '../definitions/inventory.ts';
import { printDiagnostics } from './errors.ts';
import { printReport } from './report.ts';
import { count, oneLine, printJson, stdout } from './terminal.ts';

/** How many warnings of one code, and how many places of one finding, are printed without `--all`. */
const MAX_OF_A_KIND = 3;
const MAX_PLACES = 4;

export function printLint({ nodes, classes, findings }: LintReport, flags: LintFlags): void {
  const subject = `${count(nodes, 'node')} and ${classes} ${classes === 1 ? 'class' : 'classes'}`;
  if (flags.all || flags.json || flags.sarif) {
    printReport(findings, subject, flags);
    return;
  }
  // Findings come ranked, so the first of each kind are the ones to keep.
  const seen = new Map<string, number>();
  const shown = findings.filter((each) => {
    if (isError(each) || isSilenced(each, flags.ignore)) return true;
    seen.set(each.code, (seen.get(each.code) ?? 0) + 1);
    return Number(seen.get(each.code)) <= MAX_OF_A_KIND;
  });
  const rest = [...seen].flatMap(([code, all]) =>
    all > MAX_OF_A_KIND ? `${all - MAX_OF_A_KIND} ${code}` : [],
  );
  printReport(shown.map(withFewerPlaces), subject, flags);
  if (rest.length > 0) stdout.line(`--all adds these lesser warnings: ${rest.join(', ')}.`);
}

function withFewerPlaces(diagnostic: Diagnostic): Diagnostic {
  const { code, related = [] } = diagnostic;
  // Its message names them already.
  if (code === 'unused-class') return { ...diagnostic, related: [] };
  const last = related[MAX_PLACES - 1];
  if (!last || related.length === MAX_PLACES) return diagnostic;
  const message = `${last.message} (and ${count(related.length - MAX_PLACES, 'more place')})`;
  return { ...diagnostic, related: [...related.slice(0, MAX_PLACES - 1), { ...last, message }] };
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
