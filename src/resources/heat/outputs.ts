import { didYouMean, Failure, fail, type Value } from '../../document/index.ts';
import type { Evaluated } from '../../template/index.ts';
import { type NestedView, partAt } from '../kit/index.ts';

export function outputAttribute(stack: NestedView, name: string, path: readonly Value[]): Evaluated {
  if (!stack.outputNames.includes(name)) {
    fail('unknown-output', `The nested template has no output "${name}".`, {
      hint: didYouMean(name, stack.outputNames),
    });
  }
  return partAt(stack.output(name), path);
}

/** A nested stack's output, or `undefined` if there is no such output or it cannot be evaluated. */
export function optionalOutput(stack: NestedView, name: string): Evaluated | undefined {
  try {
    return stack.outputNames.includes(name) ? stack.output(name) : undefined;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
