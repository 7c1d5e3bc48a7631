import { type Diagnostic, didYouMean } from '../document/index.ts';
import { type Address, covers, type LifecycleRules, type Pattern } from '../state/index.ts';

export function coversAny(pattern: Pattern, addresses: readonly Address[]): boolean {
  return addresses.some((address) => covers(pattern, address));
}

/**
 * A pattern that matches nothing protects nothing. It may be meant for another target, so it is no error.
 * @param mayMatch Whether a pattern may match a resource that `addresses` leaves out.
 */
export function unusedPatternWarnings(
  rules: LifecycleRules | undefined,
  addresses: readonly Address[],
  mayMatch: (pattern: Pattern) => boolean = () => false,
): Diagnostic[] {
  const settings = {
    protect: rules?.protect,
    ignore_changes: rules?.ignoreChanges?.map(([pattern]) => pattern),
  };
  return Object.entries(settings).flatMap(([setting, patterns = []]) =>
    patterns
      .filter((pattern) => !coversAny(pattern, addresses) && !mayMatch(pattern))
      .map((pattern) => ({
        severity: 'warning',
        code: 'unused-rule',
        message: `"${setting}" has "${pattern}", which matches no resource.`,
        hint: didYouMean(pattern, addresses),
      })),
  );
}
