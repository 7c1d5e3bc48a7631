import { groupBy } from '../../graph/index.ts';

/**
 * Gives once, with their number, the warnings that one line of a template earns for each member of a group.
 * Their messages differ at most in addresses and numbers.
 */
export function countRepeats<Warning extends { readonly code: string; readonly message: string }>(
  warnings: readonly Warning[],
  placeOf: (warning: Warning) => string | undefined,
): Warning[] {
  const keyOf = (warning: Warning): string => {
    const { code, message } = warning;
    const place = placeOf(warning);
    return place ? `${code} ${place} ${message.replace(/"[^" ]*\/[^" ]*"|\d+/g, '')}` : `${code} ${message}`;
  };
  return groupBy(warnings, keyOf).map(([first, ...rest]) =>
    rest.length > 0 ? { ...first, message: `${first.message} (and ${rest.length} more like it)` } : first,
  );
}
