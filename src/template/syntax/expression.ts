import type { Diagnostic, Node, Scalar, Span, Value } from '../../document/index.ts';
import type { Read, TemplateFunction } from '../functions/function.ts';

/** A part of a template, compiled. Whatever holds no function is one constant. */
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
      /** What it reads, so far as that is written outright. */
      readonly read: Read | undefined;
    }
  | {
      readonly kind: 'if';
      readonly condition: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression | undefined;
    }
  | { readonly kind: 'and' | 'or' | 'not'; readonly operands: readonly Expression[] }
  /** A mistake. As in Heat, it counts only if the branch that holds it is taken. */
  | { readonly kind: 'invalid'; readonly problem: Diagnostic }
);

export type ExpressionOf<Kind> = Expression & { readonly kind: Kind };

export function constant(value: Value, span: Span): Expression {
  return { kind: 'constant', value, span };
}
