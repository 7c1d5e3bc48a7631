import { checked } from '../runtime/budget.ts';
import { isTrue } from '../runtime/convert.ts';
import { Mismatch } from '../runtime/errors.ts';
import { areEqual, describe, type Item, isNumeric } from '../runtime/item.ts';
import { Regex } from '../runtime/regex.ts';
import { TimeSpan } from '../time/values.ts';
import { add, divide, multiply, remainder, subtract } from './arithmetic.ts';
import { contains, ordered } from './comparison.ts';

/** A binary operator. It returns `undefined` for operands that it is not defined on. */
type Operator = (left: Item, right: Item) => Item | undefined;

const INFIX: Readonly<Record<string, Operator>> = {
  '+': add,
  '-': subtract,
  '*': multiply,
  '/': divide,
  mod: remainder,
  '=': areEqual,
  '!=': (left, right) => !areEqual(left, right),
  '<': (left, right) => ordered(left, right, false),
  '<=': (left, right) => ordered(left, right, true),
  '>': (left, right) => ordered(right, left, false),
  '>=': (left, right) => ordered(right, left, true),
  in: (item, container) => contains(container, item),
  '=~': (text, pattern) => matchIs(true, text, pattern),
  '!~': (text, pattern) => matchIs(false, text, pattern),
};

export function applyInfix(operator: string, left: Item, right: Item): Item {
  const result = INFIX[operator]?.(left, right);
  if (result !== undefined) return checked(result);
  const mixesText = (typeof left === 'string') !== (typeof right === 'string');
  throw new Mismatch(
    `YAQL cannot apply "${operator}" to ${describe(left)} and ${describe(right)}.`,
    mixesText && (isNumeric(left) || isNumeric(right)) ? 'Convert one with str() or int().' : undefined,
  );
}

export function applyPrefix(operator: string, operand: Item): Item {
  if (operator === 'not') return !isTrue(operand);
  if (isNumeric(operand)) return operator === '-' ? -operand : operand;
  if (operand instanceof TimeSpan) return operator === '-' ? new TimeSpan(-operand.microseconds) : operand;
  throw new Mismatch(`YAQL cannot apply "${operator}" to ${describe(operand)}.`);
}

function matchIs(wanted: boolean, text: Item, pattern: Item): boolean | undefined {
  if (typeof text !== 'string') return undefined;
  const regex = typeof pattern === 'string' ? new Regex(pattern) : pattern;
  return regex instanceof Regex ? regex.isFoundIn(text) === wanted : undefined;
}
