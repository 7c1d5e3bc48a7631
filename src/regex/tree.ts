import type { CharTest, PositionTest } from './characters.ts';

/** A parsed regular expression. Flags have been applied, so each term means the same wherever it stands. */
export type Term =
  | { readonly kind: 'char'; readonly test: CharTest }
  | { readonly kind: 'position'; readonly test: PositionTest }
  | { readonly kind: 'sequence'; readonly terms: readonly Term[] }
  | { readonly kind: 'choice'; readonly options: readonly Term[] }
  | { readonly kind: 'group'; readonly index: number; readonly body: Term }
  | { readonly kind: 'reference'; readonly index: number; readonly ignoreCase: boolean; readonly group: Term }
  | { readonly kind: 'condition'; readonly index: number; readonly yes: Term; readonly no: Term }
  | { readonly kind: 'atomic'; readonly body: Term }
  | Look
  | Repeat;

export interface Look {
  readonly kind: 'look';
  readonly body: Term;
  readonly negated: boolean;
  /** How far back the body starts: 0 for a lookahead. */
  readonly behind: number;
}

export interface Repeat {
  readonly kind: 'repeat';
  readonly body: Term;
  readonly min: number;
  readonly max: number;
  readonly lazy: boolean;
}

const widths = new WeakMap<Term, number>();

/** How many characters the term matches, or NaN if that varies. */
export function fixedWidth(term: Term): number {
  // References share their group's term, so without the memo a chain of them would take exponential time.
  const width = widths.get(term) ?? measure(term);
  widths.set(term, width);
  return width;
}

function measure(term: Term): number {
  switch (term.kind) {
    case 'char':
      return 1;
    case 'position':
    case 'look':
      return 0;
    case 'sequence':
      return term.terms.reduce((total, each) => total + fixedWidth(each), 0);
    case 'choice':
      return commonWidth(term.options);
    case 'condition':
      return commonWidth([term.yes, term.no]);
    case 'group':
    case 'atomic':
      return fixedWidth(term.body);
    case 'reference':
      return fixedWidth(term.group);
    case 'repeat': {
      const width = fixedWidth(term.body);
      return width === 0 || term.min === term.max ? width * term.min : Number.NaN;
    }
  }
}

function commonWidth(terms: readonly Term[]): number {
  return terms.map(fixedWidth).reduce((left, right) => (left === right ? left : Number.NaN));
}
