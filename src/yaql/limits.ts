import { fail } from '../document/index.ts';

/** What one expression or regular expression may use. `docs/limits.md` lists these for users. */

/** The two limits that Heat's operators can configure. */
export interface Limits {
  /** Items that a function may read from one collection, and that one collection in the result may hold. */
  readonly items: number;
  /** Bytes in one string, integer or list, as Python counts them: what a list holds is not included. */
  readonly bytes: number;
}

export const LIMIT_VARIABLES = { items: 'HEARTH_YAQL_LIMIT_ITERATORS', bytes: 'HEARTH_YAQL_MEMORY_QUOTA' };

/** Heat's defaults, unless the environment sets others. */
export function configuredLimits(): Limits {
  return { items: setting(LIMIT_VARIABLES.items, 200), bytes: setting(LIMIT_VARIABLES.bytes, 10_000) };
}

function setting(variable: string, otherwise: number): number {
  const text = process.env[variable];
  if (!text) return otherwise;
  return /^[1-9]\d*$/.test(text)
    ? Number(text)
    : fail('yaql-limit', `${variable} must be a whole number above zero, not "${text}".`);
}

/** Steps of one evaluation. Counting them, not seconds, gives every machine the same answer. */
export const MAX_STEPS = 2_000_000;

/** Making or reading this many bytes counts as a step, so steps bound memory as well as time. */
export const BYTES_PER_STEP = 32;

/** Levels of an expression, of calls while it runs, and of its result. */
export const MAX_DEPTH = 400;
