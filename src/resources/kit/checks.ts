import { LATER } from './props.ts';
import type { Report } from './type.ts';

/** Whether a value is certainly there. One that is not known yet may turn out to be null. */
export function isSet<T>(value: T | undefined): value is T {
  return value !== undefined && value !== LATER && !Number.isNaN(value);
}

/** Checks that the values of `keys`, where given, do not decrease from one to the next. */
export function checkSizes<K extends string>(
  props: Readonly<Record<NoInfer<K>, number | undefined>>,
  keys: readonly K[],
  report: Report,
): void {
  const given = keys.filter((key) => isSet(props[key]));
  for (const [index, key] of given.entries()) {
    const next = given[index + 1];
    if (next && Number(props[key]) > Number(props[next])) {
      report([key], `"${key}" must be at most "${next}".`);
    }
  }
}
