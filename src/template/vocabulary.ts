import { UNKNOWN } from '../document/index.ts';
import { DELETION_POLICIES } from './binding/binder.ts';
import { pseudoParameters } from './binding/parameters.ts';
import type { Dialect } from './dialects.ts';
import { constraintKinds } from './syntax/constraints.ts';
import { GROUP_KEYS, parameterLayout, parameterTypes } from './syntax/parameters.ts';
import { outputLayout, resourceLayout } from './syntax/resources.ts';
import { templateLayout } from './syntax/template.ts';

/** Maps each key, as a dialect spells it, to HOT's name for it. */
export type Spellings = Readonly<Record<string, string>>;

/** The fixed words of one dialect, for editors to offer. */
export interface Vocabulary {
  readonly sections: Spellings;
  readonly parameterKeys: Spellings;
  readonly groupKeys: Spellings;
  readonly resourceKeys: Spellings;
  readonly outputKeys: Spellings;
  readonly parameterTypes: readonly string[];
  readonly constraintKinds: readonly string[];
  readonly deletionPolicies: readonly string[];
  readonly pseudoParameters: readonly string[];
}

export function vocabularyOf(dialect: Dialect): Vocabulary {
  const identity = { name: UNKNOWN, id: UNKNOWN, projectId: UNKNOWN };
  return {
    sections: templateLayout(dialect).keys,
    parameterKeys: parameterLayout(dialect).keys,
    groupKeys: GROUP_KEYS,
    resourceKeys: resourceLayout(dialect).keys,
    outputKeys: outputLayout(dialect).keys,
    parameterTypes: parameterTypes(dialect),
    constraintKinds: constraintKinds(dialect),
    deletionPolicies: DELETION_POLICIES,
    pseudoParameters: [...pseudoParameters({ dialect }, identity).keys()],
  };
}
