import { distance } from 'fastest-levenshtein';
import type { DiagnosticCode } from './codes.ts';
import type { Advice } from './remedies.ts';
import type { Span } from './source.ts';

export type Severity = 'error' | 'warning';

export interface Related {
  readonly span: Span;
  readonly message: string;
  /** The very same diagnostic holds at this position too. */
  readonly isRepeat?: boolean;
}

export interface Details extends Advice {
  readonly span?: Span | undefined;
  /** The whole address of the resource, if it is nested, so that its position does not tell which it is. */
  readonly resource?: string | undefined;
  /** Other positions that are involved, such as the first of two definitions. */
  readonly related?: readonly Related[];
  /** The line may hold a secret, so its position is shown and its text is not. */
  readonly concealed?: boolean;
  /** The names or the cause that the message mentions, so that a caller can act on the error or reword it. */
  readonly facts?: Readonly<Record<string, string>> | undefined;
}

export interface Diagnostic extends Details {
  readonly severity: Severity;
  /** The code stays the same from release to release. Users search and silence by it. */
  readonly code: DiagnosticCode;
  readonly message: string;
}

/** An error that the user can fix. It is shown as its diagnostics, never as a stack trace. */
export class Failure extends Error {
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(
      diagnostics
        .filter(isError)
        .map(({ message }) => message)
        .join('\n'),
    );
  }
}

export function fail(code: DiagnosticCode, message: string, details: Details = {}): never {
  throw new Failure([{ severity: 'error', code, message, ...details }]);
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === 'error';
}

/** Collects errors and warnings without duplicates, so that one run can report all of them. */
export class Diagnostics {
  readonly #found = new Map<string, Diagnostic>();

  get all(): readonly Diagnostic[] {
    return [...this.#found.values()];
  }

  get hasErrors(): boolean {
    return this.all.some(isError);
  }

  add(diagnostic: Diagnostic): void {
    const { code, message, span } = diagnostic;
    this.#found.set([code, span?.source.name, span?.start, message].join('\0'), diagnostic);
  }

  error(code: DiagnosticCode, message: string, details: Details = {}): void {
    this.add({ severity: 'error', code, message, ...details });
  }

  warn(code: DiagnosticCode, message: string, details: Details = {}): void {
    this.add({ severity: 'warning', code, message, ...details });
  }

  /** Records a caught `Failure`. Any other error is a bug in Hearth, and is rethrown. */
  absorb(error: unknown): void {
    if (!(error instanceof Failure)) throw error;
    for (const diagnostic of error.diagnostics) this.add(diagnostic);
  }

  /** The result of `work`, or `undefined` with its failure recorded. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.absorb(error);
      return undefined;
    }
  }

  throwIfErrors(): void {
    if (this.hasErrors) throw new Failure(this.all);
  }
}

/** The candidate that `word` is most likely a misspelling of, if any is near enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < bestDistance && edits < word.length) {
      best = candidate;
      bestDistance = edits;
    }
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const candidate = nearest(word, candidates);
  return candidate === undefined ? undefined : `Did you mean "${candidate}"?`;
}

const SUGGESTION =
  /Did you mean "([^"]+)"\?|Write "([^"]+)"(?: instead)?\.|^"([^"]+)" is set, at .* misspelt\?/;

/** The spelling that a hint proposes, for an editor to put in place of the wrong one. */
export function suggestionIn(hint: string | undefined): string | undefined {
  return SUGGESTION.exec(hint ?? '')
    ?.slice(1)
    .find(Boolean);
}
