import { type Diagnostic, Diagnostics, isError, type Span } from '../../document/index.ts';

/** Collects diagnostics, and knows when a mistake is in a part that Heat may never build. */
export class Findings extends Diagnostics {
  /** While it is set, an error counts only as a warning. */
  doubtful = false;
  readonly #errorPlaces = new Set<string>();
  readonly #strayFunctions = new Map<string, Diagnostic>();
  readonly #explained = new Set<Diagnostic>();

  /** A warning where there is an error adds nothing to it. */
  override get all(): readonly Diagnostic[] {
    return super.all.filter(
      (each) => isError(each) || !(this.#hasErrorAt(each.span) || this.#explained.has(each)),
    );
  }

  override add(diagnostic: Diagnostic): void {
    const { span, code } = diagnostic;
    if (isError(diagnostic) && !this.doubtful) {
      if (span) this.#errorPlaces.add(placeOf(span));
      super.add(diagnostic);
    } else if (!this.#hasErrorAt(span)) {
      const warning = asWarning(diagnostic);
      if (span && code === 'unknown-function') this.#strayFunctions.set(placeOf(span), warning);
      super.add(warning);
    }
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

function placeOf({ source, start }: Span): string {
  return `${start} ${source.name}`;
}
