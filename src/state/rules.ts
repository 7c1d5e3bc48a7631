import type { Address } from './address.ts';
import { matchOf, type Pattern } from './pattern.ts';

/** What `hearth.yaml` says about the lifecycle of a stack's resources. A stack keeps those of its last `up`. */
export interface LifecycleRules {
  /** Each is followed once, by the first `up` that has it. */
  readonly moved?: readonly MoveRule[] | undefined;
  /** The entries of other stacks' `moved` that take resources from this one. */
  readonly departures?: readonly Departure[] | undefined;
  readonly imports?: readonly (readonly [Address, string])[] | undefined;
  /** The resources whose objects stay in the cloud when the template drops them. */
  readonly removed?: readonly Pattern[] | undefined;
  readonly protect?: readonly Pattern[] | undefined;
  readonly ignoreChanges?: readonly (readonly [Pattern, properties: readonly string[]])[] | undefined;
  /** The name that the stack had before. */
  readonly renamedFrom?: string | undefined;
  readonly membership?: Membership | undefined;
}

export interface MoveRule {
  readonly from: Pattern;
  readonly to: Pattern;
  /** The name of the stack that has the resource, if another has. */
  readonly fromStack?: string | undefined;
}

export interface Departure {
  readonly from: Pattern;
  readonly toStack: string;
}

/** A stack's place in its project. A project has no id, so these facts are how a stack that has left is recognised. */
export interface Membership {
  /** The name of the folder that holds `hearth.yaml`. */
  readonly folder: string;
  readonly target?: string | undefined;
  readonly key: string;
  /** Its path from that folder. */
  readonly template: string;
  /** The names of all the target's stacks, and those that they are renamed from. */
  readonly stacks: readonly string[];
}

/** The part of a stack that one run is about. */
export interface Selection {
  readonly only?: readonly Pattern[] | undefined;
  readonly exclude?: readonly Pattern[] | undefined;
  /** The objects to replace, though nothing else asks for that. */
  readonly replace?: readonly Pattern[] | undefined;
}

/** Whether the resource keeps the value that it has for a property, whatever the template or the cloud says. */
export function ignoresChanges(rules: LifecycleRules | undefined, address: Address, key: string): boolean {
  return (rules?.ignoreChanges ?? []).some(
    ([pattern, keys]) => (keys.includes(key) || keys.includes('*')) && matchOf(pattern, address),
  );
}
