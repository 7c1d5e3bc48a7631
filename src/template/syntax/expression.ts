import type { Diagnostic, Node, Scalar, Span, Value } from '../../document/index.ts';
import type { Read, TemplateFunction } from '../functions/function.ts';

/** A compiled part of a template. A part that contains no function is a single constant. */
export type Expression = { readonly span: Span } & (
  | { readonly kind: 'constant'; readonly value: Value }
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  | { readonly kind: 'map'; readonly entries: ReadonlyMap<Scalar, Expression> }
  | {
      readonly kind: 'call';
      readonly name: string;
      readonly function: TemplateFunction;
      readonly args: Expression;
      readonly written: Node;
      /** What the call reads, as far as its arguments are literal. */
      readonly read: Read | undefined;
    }
  | {
      readonly kind: 'if';
      readonly condition: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression | undefined;
    }
  | { readonly kind: 'and' | 'or' | 'not'; readonly operands: readonly Expression[] }
  /** A part with an error. As in Heat, the error counts only if the branch that holds it is taken. */
  | { readonly kind: 'invalid'; readonly problem: Diagnostic }
);

export type ExpressionOf<Kind> = Expression & { readonly kind: Kind };

export function constant(value: Value, span: Span): Expression {
  return { kind: 'constant', value, span };
}
