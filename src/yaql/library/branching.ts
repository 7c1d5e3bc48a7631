import { isTrue } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import { type Item, isIterator, Stream } from '../runtime/item.ts';
import { memorize } from '../runtime/iterate.ts';
import type { Argument, Overload } from '../runtime/scope.ts';
import {
  anything,
  count,
  deferred,
  func,
  lambda,
  method,
  optional,
  pairs,
  rest,
  text,
} from '../runtime/signature.ts';

const holds = (condition: Argument): boolean => isTrue(condition.value());

/** Functions that choose between expressions. Those not chosen are not evaluated. */
export const branching: readonly Overload[] = [
  func('switch', { cases: pairs }, ({ cases }) => cases.find(({ key }) => holds(key))?.value.value() ?? null),
  func(
    'coalesce',
    { options: rest(deferred) },
    ({ options }) => options.find((option) => option.value() !== null)?.value() ?? null,
  ),
  func('selectCase', { conditions: rest(deferred) }, ({ conditions }) => {
    const index = conditions.findIndex(holds);
    return BigInt(index < 0 ? conditions.length : index);
  }),
  func('selectAllCases', { conditions: rest(deferred) }, ({ conditions }) =>
    Stream.of(holdingCases(conditions)),
  ),
  func('examine', { conditions: rest(deferred) }, ({ conditions }) => Stream.of(outcomes(conditions))),
  method(
    'switchCase',
    { case: count, options: rest(deferred) },
    ({ case: index, options }) => (options[index] ?? options.at(-1))?.value() ?? null,
  ),
  method(
    'assert',
    { obj: anything, condition: lambda, message: optional(text, 'Assertion failed') },
    ({ obj, condition, message }) => {
      const subject = isIterator(obj) ? memorize(obj) : obj;
      return isTrue(condition(subject))
        ? subject
        : refuse(`An assertion in the YAQL expression fails: ${message}`);
    },
  ),
];

function* outcomes(conditions: readonly Argument[]): Iterable<Item> {
  for (const condition of conditions) yield holds(condition);
}

function* holdingCases(conditions: readonly Argument[]): Iterable<Item> {
  for (const [index, condition] of conditions.entries()) if (holds(condition)) yield BigInt(index);
}
