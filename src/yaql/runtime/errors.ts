import { Failure, fail } from '../../document/index.ts';

/** Fails the evaluation. The message must name types, not values: the data may hold secrets. */
export function refuse(message: string, hint?: string): never {
  return fail('yaql-error', message, { hint });
}

/** An error for a value of the wrong shape. `groupBy` catches these, to try its aggregator's older form. */
export class Mismatch extends Failure {
  constructor(message: string, hint?: string) {
    super([{ severity: 'error', code: 'yaql-error', message, hint }]);
  }
}
