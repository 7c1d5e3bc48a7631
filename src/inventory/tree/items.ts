import type { Opaque, Scalar, Span } from '../../document/index.ts';
import type { Part } from '../syntax/reference.ts';
import type { Rendering } from './rendering.ts';

/**
 * Parameters before they are rendered. Items never change and belong to no node, so every node that
 * inherits a class shares that class's items, and whatever has been worked out about them.
 */
export type Item = Literal | Template | Sequence | Mapping | Layers;
export type Collection = Sequence | Mapping;

export interface Origin {
  readonly span: Span;
  /** Such as `linux:system:name`. */
  readonly path: string;
}

let lastId = 0;

/** The fields are only declared: V8 is slow to define fields for a class with this many subclasses. */
abstract class Base implements Origin {
  declare readonly id: number;
  declare readonly span: Span;
  declare readonly path: string;
  /** It holds no reference, so it renders alike on every node. */
  declare readonly isStatic: boolean;

  constructor({ span, path }: Origin, isStatic: boolean) {
    this.id = ++lastId;
    this.span = span;
    this.path = path;
    this.isStatic = isStatic;
  }
}

export class Literal extends Base {
  constructor(
    origin: Origin,
    readonly value: Scalar | Opaque,
  ) {
    super(origin, true);
  }
}

/** A string with references or queries in it. */
export class Template extends Base {
  constructor(
    origin: Origin,
    readonly written: string,
    readonly parts: readonly Part[],
  ) {
    super(origin, false);
  }
}

export class Sequence extends Base {
  /** What it last rendered as. The next node takes the same object if its members are the same. */
  latest: Rendering | undefined;

  constructor(
    origin: Origin,
    readonly members: readonly Item[],
  ) {
    super(origin, members.every(isStatic));
  }
}

export class Mapping extends Base {
  /** As a `Sequence`'s. */
  latest: Rendering | undefined;
  readonly members: readonly Item[];

  constructor(
    origin: Origin,
    readonly entries: ReadonlyMap<Scalar, Item>,
  ) {
    const members = [...entries.values()];
    super(origin, members.every(isStatic));
    this.members = members;
  }

  /** The member whose key prints as `name`. Some keys are not strings, as in `80: http`. */
  named(name: string): Item | undefined {
    const member = this.entries.get(name);
    if (member) return member;
    const key = nonStringKey(name);
    return key === undefined ? undefined : this.entries.get(key);
  }
}

/** The other keys that are not numbers, as Python and as JSON print them. */
const KEYWORDS = new Map<string, Scalar>([
  ['True', true],
  ['true', true],
  ['False', false],
  ['false', false],
  ['None', null],
  ['null', null],
]);

function nonStringKey(name: string): Scalar | undefined {
  if (/^(0|-?[1-9]\d*)$/.test(name)) return BigInt(name);
  return /^-?\d+[.e]/.test(name) ? Number(name) : KEYWORDS.get(name);
}

export interface Layer {
  readonly item: Item;
  /** Its key had the `~` prefix. */
  readonly replaces?: boolean;
  /** Its key had the `=` prefix. */
  readonly isConstant?: boolean;
}

/** The values given to one key, in merge order. How they combine can hang on what references hold. */
export class Layers extends Base {
  constructor(readonly layers: readonly Layer[]) {
    super(
      (layers.at(-1) as Layer).item,
      layers.every(({ item }) => item.isStatic),
    );
  }
}

export function isCollection(item: unknown): item is Collection {
  return item instanceof Mapping || item instanceof Sequence;
}

export function layersOf(item: Item): readonly Layer[] {
  return item instanceof Layers ? item.layers : [{ item }];
}

/** What is written for a path, in merge order. References are not followed. */
export function itemsAt(root: Item, keys: readonly string[]): Item[] {
  let items = [root];
  for (const key of keys) {
    items = items.flatMap((item) => {
      const member = item instanceof Mapping ? item.named(key) : undefined;
      return member ? layersOf(member).map((layer) => layer.item) : [];
    });
  }
  return items;
}

function isStatic(item: Item): boolean {
  return item.isStatic;
}
