import {
  fromPlain,
  identical,
  type Plain,
  type Scalar,
  type Span,
  spanData,
  toPlain,
  type Value,
} from '../document/index.ts';
import { propertyAt } from '../resources/index.ts';
import type { Difference } from './decide.ts';
import type { Desired } from './desire.ts';
import { withNames } from './names.ts';
import type { Step } from './plan.ts';
import { MASK, type Secrets } from './secrets.ts';

export interface PropertyChange {
  readonly name: string;
  readonly before: Plain;
  readonly after: Plain;
  readonly effect: 'create' | Difference['effect'];
  readonly certain: boolean;
  readonly note: string | undefined;
  readonly source: Place | undefined;
}

export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

type Shown = Omit<Difference, 'effect' | 'note'> &
  Pick<PropertyChange, 'effect'> & { readonly note?: string | undefined };

export function propertyChanges(
  { action, assessment, record, differences }: Step,
  secrets: Secrets,
): PropertyChange[] {
  if (!assessment) return [];
  const { written, desired } = assessment;
  const changes =
    action === 'create' || action === 'import'
      ? chosenProperties(written).map(([key, after]) => ({
          key: String(key),
          before: null,
          after,
          effect: 'create' as const,
          certain: true,
          note: undefined,
        }))
      : differences;

  return changes.map(({ key, before, after, effect, certain, note, secret: isMarked }: Shown) => {
    // A nested stack may hide a value that its owner gives in clear.
    const hiddenInside = desired.type.kind === 'nested' && secrets.appearIn([before, after]);
    const secret =
      isMarked || hiddenInside || desired.secretKeys.has(key) || record?.secretKeys.includes(key);
    const shown = (value: Value, names: Readonly<Record<string, string>> = {}): Plain =>
      secret && value !== null ? MASK : toPlain(withNames(desired.type.properties, key, value, names));
    return {
      name: key,
      before: shown(before, record?.names),
      after: shown(after, action === 'create' ? {} : desired.names),
      effect,
      certain,
      note: secret ? undefined : note,
      source: placeOf(desired.resource.spanOf([key])),
    };
  });
}

/** Defaults are left out: they would bury what the template says. */
function chosenProperties({ type, properties }: Desired): [Scalar, Value][] {
  return [...properties].filter(
    ([key, value]) => !identical(value, fromPlain(propertyAt(type.properties, key)?.default)),
  );
}

export function placeOf(span: Span | undefined): Place | undefined {
  return span && (spanData(span) as unknown as Place);
}
