import { applyInfix, applyPrefix } from './operators/index.ts';
import { member } from './operators/member.ts';
import { checked, deeper } from './runtime/budget.ts';
import { isTrue } from './runtime/convert.ts';
import { dispatch } from './runtime/dispatch.ts';
import { Mismatch } from './runtime/errors.ts';
import { describe, type Item } from './runtime/item.ts';
import type { Argument } from './runtime/scope.ts';
import { Scope } from './runtime/scope.ts';
import type { CallNode, Expression } from './syntax/tree.ts';

export function evaluate(expression: Expression, scope: Scope): Item {
  return checked(deeper(() => valueOfNode(expression, scope)));
}

function valueOfNode(expression: Expression, scope: Scope): Item {
  switch (expression.kind) {
    case 'literal':
    case 'word':
      return expression.value;
    case 'variable':
      return scope.variable(expression.name);
    case 'call':
      return call(expression, scope);
    case 'prefix':
      return applyPrefix(expression.operator, evaluate(expression.operand, scope));
    case 'infix':
      return infix(expression.operator, evaluate(expression.left, scope), expression.right, scope);
  }
}

/**
 * Evaluates a binary operator. It takes the right side unevaluated, since some operators skip it or give it a
 * scope.
 */
function infix(operator: string, left: Item, right: Expression, scope: Scope): Item {
  switch (operator) {
    case 'and':
      return isTrue(left) ? evaluate(right, scope) : left;
    case 'or':
      return isTrue(left) ? left : evaluate(right, scope);
    case '?.':
      return left === null ? null : infix('.', left, right, scope);
    case '.':
      if (right.kind === 'call') return call(right, scope, left);
      if (right.kind === 'word') return member(left, right.value);
      throw new Mismatch(
        'In YAQL, a name or a call must follow ".".',
        'Write other keys in brackets: map[key].',
      );
    case '->':
      if (left instanceof Scope) return evaluate(right, left);
      throw new Mismatch(`In YAQL, "->" follows let(), with(), unpack() or def(), not ${describe(left)}.`);
    default:
      return applyInfix(operator, left, evaluate(right, scope));
  }
}

function call({ name, positional, pairs }: CallNode, scope: Scope, receiver?: Item): Item {
  return dispatch(
    {
      name,
      receiver,
      positional: positional.map((each) => each && new Written(each, scope)),
      pairs: pairs.map(([key, value]) => ({
        key: new Written(key, scope),
        value: new Written(value, scope),
        name: key.kind === 'word' ? key.value : undefined,
      })),
    },
    scope,
  );
}

class Written implements Argument {
  #value: Item | undefined;

  constructor(
    private readonly expression: Expression,
    private readonly scope: Scope,
  ) {}

  value(): Item {
    if (this.#value === undefined) this.#value = this.valueIn(this.scope);
    return this.#value;
  }

  valueIn(scope: Scope): Item {
    return evaluate(this.expression, scope);
  }
}
