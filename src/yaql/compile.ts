import { dict, type Value } from '../document/index.ts';
import { evaluate } from './evaluate.ts';
import { LIBRARY } from './library/index.ts';
import { configuredLimits, type Limits } from './limits.ts';
import { stepsTaken, withinLimits } from './runtime/budget.ts';
import { toItem, toResult } from './runtime/convert.ts';
import { Scope } from './runtime/scope.ts';
import { parse } from './syntax/parse.ts';

export interface YaqlExpression {
  /**
   * The expression's value when `$.data` is `data`.
   * It throws the failure `yaql-error`, `yaql-limit`, `bad-pattern` or `pattern-too-slow`.
   */
  evaluate(data: Value, limits?: Limits): Value;
  /** The steps that the last `evaluate` took. */
  stepsTaken(): number;
}

/** Parses an expression, or throws `yaql-syntax`. As in Heat, an unknown function fails only when it is called. */
export function compileYaql(expression: string): YaqlExpression {
  const tree = parse(expression);
  return {
    evaluate: (data, limits = configuredLimits()) =>
      withinLimits(limits, () => {
        const scope = new Scope(undefined, new Map(), LIBRARY).with([toItem(dict({ data }))]);
        return toResult(evaluate(tree, scope));
      }),
    stepsTaken,
  };
}
