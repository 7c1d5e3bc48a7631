import { fail } from '../../document/index.ts';
import { BYTES_PER_STEP, LIMIT_VARIABLES, type Limits, MAX_DEPTH, MAX_STEPS } from '../limits.ts';
import { bitLength } from '../numbers.ts';

/** The limits and usage of the running evaluation. Evaluation is synchronous, so one global is enough. */
let meter = { items: 0, bytes: 0, stepsLeft: 0, depth: 0 };

export function withinLimits<T>(limits: Limits, work: () => T): T {
  meter = { ...limits, stepsLeft: MAX_STEPS, depth: 0 };
  try {
    return work();
  } catch (error) {
    // A loop can nest values or lazy collections deeply enough to overflow the stack, without nesting any calls.
    if (error instanceof RangeError && error.message.includes('call stack')) tooDeep();
    throw error;
  }
}

export function spend(steps: number): void {
  meter.stepsLeft -= steps;
  if (meter.stepsLeft < 0) {
    fail('yaql-limit', `The YAQL expression takes more than ${MAX_STEPS.toLocaleString('en')} steps.`, {
      hint: 'Look for a sequence that never ends, or for loops inside loops.',
    });
  }
}

/** The steps taken by the expression that ran last, whether or not it failed. */
export function stepsTaken(): number {
  return MAX_STEPS - Math.max(meter.stepsLeft, 0);
}

export function spendBytes(bytes: number): void {
  spend(bytes / BYTES_PER_STEP);
}

/** Runs `work` one nesting level deeper, within the limit on depth. */
export function deeper<T>(work: () => T): T {
  spend(1);
  if (meter.depth >= MAX_DEPTH) tooDeep();
  meter.depth++;
  try {
    return work();
  } finally {
    meter.depth--;
  }
}

function tooDeep(): never {
  return fail('yaql-limit', `The YAQL expression nests calls or values more than ${MAX_DEPTH} deep.`);
}

export function checkCount(count: number): void {
  if (count <= meter.items) return;
  fail('yaql-limit', `A collection in the YAQL expression has more than ${meter.items} items.`, {
    hint: `That is Heat's limit_iterators. ${LIMIT_VARIABLES.items} raises it.`,
  });
}

/**
 * Fails if a value of this size would exceed the memory limit. Call it before building a value that may be
 * huge.
 */
export function checkBytes(bytes: number): void {
  if (bytes > meter.bytes) {
    fail('yaql-limit', `A value in the YAQL expression takes more than ${meter.bytes} bytes.`, {
      hint: `That is Heat's memory_quota. ${LIMIT_VARIABLES.bytes} raises it.`,
    });
  }
  if (bytes > 128) spendBytes(bytes);
}

/** Gives back `value` if it is within the quota. Sizes are CPython's, so that the limit falls where Heat's does. */
export function checked<T>(value: T): T {
  if (typeof value === 'string') checkBytes(stringBytes(value));
  else if (Array.isArray(value)) checkBytes(40 + 8 * value.length);
  else if (typeof value === 'bigint' && BigInt.asIntN(64, value) !== value) {
    checkBytes(24 + 4 * Math.ceil(bitLength(value) / 30));
  }
  return value;
}

function stringBytes(text: string): number {
  if (!/[\x80-\uffff]/.test(text)) return 49 + text.length;
  if (!/[\u0100-\uffff]/.test(text)) return 73 + text.length;
  const count = [...text].length;
  return count === text.length ? 74 + 2 * count : 76 + 4 * count;
}
