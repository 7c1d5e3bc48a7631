import type { Diagnostic, Opaque, Scalar } from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import { type Collection, type Item, type Layer, Mapping, Sequence } from '../tree/items.ts';

/** An item's outermost level, with the references there followed. Its members are still items. */
export type Shape = Scalar | Opaque | Collection | Broken;

export interface Problem extends Diagnostic {
  /** For a reference that leads nowhere. */
  readonly missing?: Missing;
  /** The key whose value has the problem. */
  readonly path?: string;
}

/** Stands for a value whose problem is on record, so that what depends on it adds no noise. */
export class Broken {
  constructor(
    readonly item: Item,
    readonly problem: Problem,
  ) {}
}

/** A look-up that found nothing. */
export class Missing {
  constructor(
    readonly keys: readonly string[],
    /** How many of the keys were found, and what they led to. */
    readonly depth: number,
    readonly reached: Shape,
    /** Another reference needed it for its path. */
    readonly isNested: boolean = false,
  ) {}
}

export type Kind = 'map' | 'list' | 'scalar';

export function kindOf(shape: Shape): Kind {
  if (shape instanceof Mapping) return 'map';
  return shape instanceof Sequence ? 'list' : 'scalar';
}

/** What a layer does to those before it. A list that joins a scalar takes it as its first member. */
export function effectOf(
  earlier: Shape,
  later: Shape,
  { replaces }: Layer,
  settings: Settings,
): 'replace' | 'join' | 'conflict' {
  if (replaces || earlier === null) return 'replace';
  const [under, over] = [kindOf(earlier), kindOf(later)];
  if (under === over) return over === 'scalar' ? 'replace' : 'join';
  if (later === null && settings.allow_none_override) return 'replace';
  const setting = settingThatAllows(over, under);
  if (!setting || !settings[setting]) return 'conflict';
  return over === 'list' ? 'join' : 'replace';
}

export function settingThatAllows(over: Kind, under: Kind): keyof Settings | undefined {
  if (over === 'scalar') return under === 'map' ? 'allow_scalar_over_dict' : 'allow_scalar_over_list';
  if (under !== 'scalar') return undefined;
  return over === 'map' ? 'allow_dict_over_scalar' : 'allow_list_over_scalar';
}
