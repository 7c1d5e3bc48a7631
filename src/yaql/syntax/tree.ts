import type { Scalar } from '../../document/index.ts';

export type Expression =
  | { readonly kind: 'literal'; readonly value: Scalar }
  /** An unquoted word: a string, except where it names a key or an argument. */
  | { readonly kind: 'word'; readonly value: string }
  /** `$` is the variable `1`. */
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'prefix'; readonly operator: string; readonly operand: Expression }
  | {
      readonly kind: 'infix';
      readonly operator: string;
      readonly left: Expression;
      readonly right: Expression;
    }
  | CallNode;

/** `[...]`, `{...}` and `x[...]` are calls too, of functions whose names no expression can spell. */
export interface CallNode {
  readonly kind: 'call';
  readonly name: string;
  /** An argument that is left out, as in `f(a,, c)`, is `undefined`. */
  readonly positional: readonly (Expression | undefined)[];
  /** The arguments written `key => value`. */
  readonly pairs: readonly (readonly [key: Expression, value: Expression])[];
}
