import { containsUnknown, identical, type Plain, toPlain } from '../document/index.ts';
import { type Evaluated, mergeSecrecy } from '../template/index.ts';
import { masked, type Secrets, sharedSecrecy } from '../tree/index.ts';
import { surelyDiffers } from './decide.ts';

/** A parameter or an output of the root stack that comes, goes or gets another value. */
export interface ValueChange {
  readonly name: string;
  readonly action: 'create' | 'update' | 'delete';
  readonly before: Plain;
  readonly after: Plain;
  /** False if `after` is not known yet, and may turn out to equal `before`. */
  readonly certain: boolean;
}

/** How a plan changes the values that the root stack takes and gives. */
export interface ValueChanges {
  /** The changed parameters. A new stack has none. */
  readonly parameterChanges: readonly ValueChange[];
  readonly outputChanges: readonly ValueChange[];
}

export const NO_VALUE_CHANGES: ValueChanges = { parameterChanges: [], outputChanges: [] };

export type NamedValues = ReadonlyMap<string, Evaluated>;

const ABSENT: Evaluated = { value: null, secret: false };

/**
 * Compares named values. A part that is secret on either side is masked on both, and so is a value that is
 * used as a secret elsewhere.
 */
export function valueChanges(before: NamedValues, after: NamedValues, secrets: Secrets): ValueChange[] {
  const shown = (own: Evaluated, other: Evaluated): Plain => {
    const marks = mergeSecrecy(own.secret, sharedSecrecy(own.value, other.value, other.secret));
    return toPlain(masked(own.value, mergeSecrecy(marks, secrets.findIn(own.value))));
  };
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((name): ValueChange[] => {
    const [old = ABSENT, next = ABSENT] = [before.get(name), after.get(name)];
    const action = !before.has(name) ? 'create' : after.has(name) ? 'update' : 'delete';
    if (action === 'update' && identical(old.value, next.value)) return [];
    const certain =
      action !== 'update' || (!containsUnknown(old.value) && surelyDiffers(old.value, next.value));
    return [{ name, action, before: shown(old, next), after: shown(next, old), certain }];
  });
}
