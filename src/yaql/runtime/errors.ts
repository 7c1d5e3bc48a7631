import { Failure, fail } from '../../document/index.ts';

/** Messages name types, not values: the data may hold secrets. */
export function refuse(message: string, hint?: string): never {
  return fail('yaql-error', message, { hint });
}

/** A value was not of the shape that the expression took it for. `groupBy` alone tells these apart. */
export class Mismatch extends Failure {
  constructor(message: string, hint?: string) {
    super([{ severity: 'error', code: 'yaql-error', message, hint }]);
  }
}
