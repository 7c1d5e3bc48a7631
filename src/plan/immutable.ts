import { containsUnknown, type Diagnostics, equals } from '../document/index.ts';
import type { Blueprint } from '../template/index.ts';

export function hasImmutableParameters({ declarations }: Blueprint): boolean {
  return [...declarations.values()].some(({ immutable }) => immutable);
}

export function checkImmutableParameters(
  before: Blueprint,
  after: Blueprint,
  diagnostics: Diagnostics,
): void {
  for (const { name, immutable, span } of after.declarations.values()) {
    const [old, value] = [before.parameters.values.get(name), after.parameters.values.get(name)];
    if (
      !immutable ||
      old === undefined ||
      value === undefined ||
      containsUnknown(value) ||
      equals(old, value)
    )
      continue;
    diagnostics.error(
      'impossible-change',
      `The parameter "${name}" is immutable, so its value cannot be changed.`,
      { span },
    );
  }
}
