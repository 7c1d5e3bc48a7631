import { type Diagnostic, type DiagnosticCode, Diagnostics, isError, type Span } from '../document/index.ts';
import { inSyntaxAt } from '../template/index.ts';

const MALFORMED = new Set<DiagnosticCode>(['unknown-key', 'bad-structure']);

/** Each of these may have cost all the work that a limit allows. */
const COSTLY = new Set<DiagnosticCode>(['too-large', 'yaql-limit', 'too-many-resources']);
const MAX_COSTLY_ERRORS = 2;

/** Changes a finding as it is made, or drops it. */
export type Adjustment = (finding: Diagnostic) => Diagnostic | undefined;

/** Collects diagnostics, and knows when a mistake is in a part that Heat may never build. */
export class Findings extends Diagnostics {
  /** While it is set, an error counts only as a warning. */
  doubtful = false;
  #adjust: Adjustment | undefined;
  #costlyErrors = 0;
  readonly #errorPlaces = new Set<string>();
  readonly #malformedFiles = new Set<string>();
  readonly #strayFunctions = new Map<string, Diagnostic>();
  readonly #explained = new Set<Diagnostic>();

  /** A warning where there is an error adds nothing to it. */
  override get all(): readonly Diagnostic[] {
    return super.all.filter(
      (each) => isError(each) || !(this.#hasErrorAt(each.span) || this.#explained.has(each)),
    );
  }

  /** The template is refused already, and going on could take very long. */
  get isExhausted(): boolean {
    return this.#costlyErrors >= MAX_COSTLY_ERRORS;
  }

  override add(given: Diagnostic): void {
    const adjusted = this.#adjust ? this.#adjust(given) : given;
    if (!adjusted) return;
    const finding = adjusted.hint
      ? { ...adjusted, hint: inSyntaxAt(adjusted.span, adjusted.hint) }
      : adjusted;
    const { span, code } = finding;
    if (span && MALFORMED.has(code)) this.#malformedFiles.add(span.source.name);
    // Hearth would not deploy it, but the template is sound.
    if (isError(finding) && !this.doubtful && !(code === 'remote-file' && span)) {
      if (COSTLY.has(code)) this.#costlyErrors++;
      if (span) this.#errorPlaces.add(placeOf(span));
      super.add(finding);
    } else if (!this.#hasErrorAt(span)) {
      const warning = asWarning(finding);
      if (span && code === 'unknown-function') this.#strayFunctions.set(placeOf(span), warning);
      super.add(warning);
    }
  }

  adjusting<Result>(adjust: Adjustment, work: () => Result): Result {
    this.#adjust = adjust;
    try {
      return work();
    } finally {
      this.#adjust = undefined;
    }
  }

  /** Whether the file has a key or a section that could not be read, and may be where something is missing from. */
  isMalformed({ source }: Span): boolean {
    return this.#malformedFiles.has(source.name);
  }

  /** Takes back the warning that the key at `span` is no function, for an error that it caused to carry. */
  takeStrayFunction(span: Span): Diagnostic | undefined {
    const warning = this.#strayFunctions.get(placeOf(span));
    if (warning) this.#explained.add(warning);
    return warning;
  }

  #hasErrorAt(span: Span | undefined): boolean {
    return span !== undefined && this.#errorPlaces.has(placeOf(span));
  }
}

export function asWarning(diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, severity: 'warning' };
}

export function placeOf({ source, start }: Span): string {
  return `${start} ${source.name}`;
}
