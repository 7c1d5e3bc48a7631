import {
  containsUnknown,
  equals,
  isDict,
  isList,
  isNumber,
  isUnknown,
  toJson,
  type Value,
} from '../document/index.ts';
import { compilePattern } from '../regex/index.ts';
import { FORMATS } from './formats.ts';
import { parseNumber } from './number.ts';

/** A rule for a parameter's or a property's value. */
export type Constraint = { readonly description?: string | undefined } & (
  | {
      readonly kind: 'range' | 'length';
      readonly min?: number | undefined;
      readonly max?: number | undefined;
    }
  | { readonly kind: 'modulo'; readonly step: number; readonly offset: number }
  | { readonly kind: 'values'; readonly allowed: readonly Value[] }
  | { readonly kind: 'pattern'; readonly pattern: string }
  | { readonly kind: 'custom'; readonly name: string }
);

/**
 * Why `value` breaks the first constraint that it breaks, as a clause such as "it must be at least 1.". The
 * clause never quotes the value, which may be secret. Unknown values and constraints that need a cloud pass.
 */
export function checkConstraints(constraints: readonly Constraint[], value: Value): string | undefined {
  if (isUnknown(value)) return undefined;
  for (const constraint of constraints) {
    const demand = unmetRequirement(constraint, value);
    if (demand === undefined) continue;
    const explanation = constraint.description?.trim().replace(/\s+/g, ' ').replace(/\.$/, '');
    return explanation ? `it must ${demand} (${explanation}).` : `it must ${demand}.`;
  }
  return undefined;
}

/** Describes a constraint in words that can follow "it must". */
export function demandOf(constraint: Constraint): string {
  switch (constraint.kind) {
    case 'range':
      return `be ${describeBounds(constraint)}`;
    case 'length':
      return `have a length of ${describeBounds(constraint)}`;
    case 'modulo':
      return `be a multiple of ${constraint.step}${constraint.offset === 0 ? '' : `, plus ${constraint.offset}`}`;
    case 'values':
      return `be one of ${constraint.allowed.map((item) => toJson(item, { unicode: true })).join(', ')}`;
    case 'pattern':
      return `match the pattern ${constraint.pattern}`;
    case 'custom':
      return `be ${FORMATS.get(constraint.name)?.what ?? `a known ${constraint.name}`}`;
  }
}

function unmetRequirement(constraint: Constraint, value: Value): string | undefined {
  switch (constraint.kind) {
    case 'range':
      return isWithin(constraint, numberIn(value)) ? undefined : demandOf(constraint);
    case 'length':
      return isWithin(constraint, lengthOf(value)) ? undefined : demandOf(constraint);
    case 'modulo':
      return remainder(numberIn(value), constraint.step) === constraint.offset
        ? undefined
        : demandOf(constraint);
    case 'values':
      return isAllowed(constraint.allowed, value) ? undefined : demandOf(constraint);
    case 'pattern':
      return matchesWhole(constraint.pattern, value) ? undefined : demandOf(constraint);
    case 'custom': {
      const format = FORMATS.get(constraint.name);
      return !format || containsUnknown(value) || format.accepts(value) ? undefined : demandOf(constraint);
    }
  }
}

interface Bounds {
  readonly min?: number | undefined;
  readonly max?: number | undefined;
}

function isWithin({ min, max }: Bounds, amount: bigint | number | undefined): boolean {
  if (amount === undefined) return false;
  return !(min !== undefined && amount < min) && !(max !== undefined && amount > max);
}

function describeBounds({ min, max }: Bounds): string {
  if (min === undefined) return `at most ${max}`;
  if (max === undefined) return `at least ${min}`;
  return min === max ? `exactly ${min}` : `at least ${min} and at most ${max}`;
}

function numberIn(value: Value): bigint | number | undefined {
  if (typeof value === 'string') return parseNumber(value);
  if (typeof value === 'boolean') return BigInt(value);
  return isNumber(value) ? value : undefined;
}

function lengthOf(value: Value): number | undefined {
  if (typeof value === 'string') return [...value].length;
  if (isList(value)) return value.length;
  return isDict(value) ? value.size : undefined;
}

/** Python's `%`, which takes the sign of the step. */
function remainder(amount: bigint | number | undefined, step: number): number | undefined {
  if (amount === undefined) return undefined;
  const rest = typeof amount === 'bigint' ? Number(amount % BigInt(step)) : amount % step;
  return (rest + step) % step;
}

function isAllowed(allowed: readonly Value[], value: Value): boolean {
  const isListed = (item: Value): boolean =>
    containsUnknown(item) || allowed.some((candidate) => equals(candidate, item));
  return isList(value) ? value.every(isListed) : isListed(value);
}

/** Heat takes the first match and asks whether it reaches the end, so `a|ab` refuses "ab". */
function matchesWhole(pattern: string, value: Value): boolean {
  return typeof value === 'string' && compilePattern(pattern).match(value)?.reachesEnd === true;
}
