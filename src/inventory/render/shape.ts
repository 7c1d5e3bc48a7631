import { type Diagnostic, Opaque, type Scalar, toJson } from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import type { Reference } from '../syntax/reference.ts';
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

/** In a lenient run, stands for a value whose reference leads nowhere. */
export class Unresolved extends Opaque {
  readonly text: string;

  constructor(written: string) {
    super();
    this.text = `<unresolved: ${written}>`;
  }

  override yaml(): string {
    return toJson(this.text);
  }

  override equals(other: Opaque): boolean {
    return other instanceof Unresolved && other.text === this.text;
  }
}

/** A look-up that found nothing. */
export class Missing {
  constructor(
    readonly keys: readonly string[],
    /** How many of the keys were found, and what they led to. */
    readonly depth: number,
    readonly reached: Shape,
    /** The reference that asked, unless a query or a tool did. */
    readonly reference?: Reference,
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
  if (replaces || earlier === null || earlier instanceof Unresolved) return 'replace';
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
