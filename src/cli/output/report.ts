import { type Diagnostic, diagnosticData, isError, locate, renderDiagnostic } from '../../document/index.ts';
import { isSilenced } from '../../validate/index.ts';
import { EXIT } from '../exit.ts';
import type { ReportFlags } from '../flags.ts';
import { countRepeats } from './repeats.ts';
import { sarifLog } from './sarif.ts';
import { count, printJson, stdout } from './terminal.ts';

const MAX_UNFOLDED = 3;

/**
 * Prints what a checking command found, in the form that its flags ask for, and sets the exit status.
 * @param subject What was checked, such as "3 templates".
 */
export function printReport(found: readonly Diagnostic[], subject: string, flags: ReportFlags): void {
  const diagnostics = found.filter((each) => !isSilenced(each, flags.ignore));
  const errors = diagnostics.filter(isError).length;
  const warnings = diagnostics.length - errors;
  const valid = errors === 0 && !(flags.strict && warnings > 0);
  if (!valid) process.exitCode = EXIT.failure;

  if (flags.sarif) printJson(sarifLog(diagnostics));
  else if (flags.json) printJson({ valid, errors, warnings, diagnostics: diagnostics.map(diagnosticData) });
  else {
    // Errors come last, where a terminal leaves them in view.
    const inOrder = [...folded(diagnostics.filter((each) => !isError(each))), ...diagnostics.filter(isError)];
    for (const each of inOrder) stdout.line(`${renderDiagnostic(each, stdout.paint)}\n`);
    stdout.line(stdout.paint(valid ? 'green' : 'red', `Checked ${subject}: ${tally(errors, warnings)}.`));
  }
}

/** Of many warnings with one code in one file, or of one deprecation, only the first is given in full. */
export function folded(warnings: readonly Diagnostic[]): Diagnostic[] {
  const kinds = new Map<string, Diagnostic[]>();
  for (const warning of countRepeats(warnings, ({ span }) => span && locate(span))) {
    const { code, message, span } = warning;
    const key = code.startsWith('deprecated-') ? message : `${code} ${span?.source.name}`;
    const alike = kinds.get(key) ?? [];
    alike.push(warning);
    kinds.set(key, alike);
  }
  return [...kinds.values()].flatMap((alike) => {
    const [first, ...rest] = alike;
    if (!first?.span || alike.length <= MAX_UNFOLDED) return alike;
    const others = rest.flatMap((other) =>
      other.span ? { span: other.span, message: news(other, first) } : [],
    );
    return { ...first, related: [...(first.related ?? []), ...others] };
  });
}

function news({ message, hint }: Diagnostic, first: Diagnostic): string {
  if (message === first.message) return 'the same again';
  return hint && hint !== first.hint ? `${message} ${hint}` : message;
}

function tally(errors: number, warnings: number): string {
  const errorText = errors > 0 ? count(errors, 'error') : 'no errors';
  return warnings > 0 ? `${errorText}, ${count(warnings, 'warning')}` : errorText;
}
