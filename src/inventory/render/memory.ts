import { toRepr } from '../../document/index.ts';
import { type Collection, type Item, Mapping } from '../tree/items.ts';
import type { Rendering } from '../tree/rendering.ts';
import type { Shape } from './shape.ts';

/**
 * What holds for a family: the nodes that inherit the same classes and set the same keys themselves.
 * On each of them a reference leads to the same item, unless it leads to one of those keys. So whatever
 * is worked out without reading such a key is worked out for them all.
 */
export class Family {
  static #count = 0;
  readonly id = ++Family.#count;
  readonly shapes = new Map<Item, Shape>();
  readonly values = new Map<Collection, Rendering>();

  static nameOf(inherited: readonly (readonly Mapping[])[], own: readonly Mapping[]): string {
    return JSON.stringify([inherited.map((maps) => maps.map(({ id }) => id)), own.map(outline)]);
  }
}

export const PENDING = Symbol('pending');

/** What one node has worked out, on top of what its family has. */
export class Memory {
  readonly shapes: Results<Item, Shape>;
  readonly values: Results<Collection, Rendering>;
  readonly #tally: Tally = { ownReads: 0 };

  /** @param own The maps that the node does not share with its family. */
  constructor(
    family: Family = new Family(),
    private readonly own: readonly Mapping[] = [],
  ) {
    this.shapes = new Results(family.shapes, this.#tally);
    this.values = new Results(family.values, this.#tally);
  }

  /** None of the work that is under way will be shared with the family. */
  keepPrivate(): void {
    this.#tally.ownReads++;
  }

  noteLookup(keys: readonly string[]): void {
    for (const map of this.own) if (hasSayIn(map, keys)) this.keepPrivate();
  }
}

/** Work during which this count stands still owes nothing to the node. */
interface Tally {
  ownReads: number;
}

class Results<Key, Result> {
  readonly #own = new Map<Key, Result | typeof PENDING>();

  constructor(
    private readonly common: Map<Key, Result>,
    private readonly tally: Tally,
  ) {}

  get(key: Key): Result | typeof PENDING | undefined {
    const common = this.common.get(key);
    if (common !== undefined) return common;
    const own = this.#own.get(key);
    if (own !== undefined) this.tally.ownReads++;
    return own;
  }

  /** @returns a mark to give to `finish`. */
  begin(key: Key): number {
    this.#own.set(key, PENDING);
    return this.tally.ownReads;
  }

  finish(key: Key, result: Result, mark: number): void {
    (mark === this.tally.ownReads ? this.common : this.#own).set(key, result);
  }
}

/** Whether the map sets something at, above or below the path. */
function hasSayIn(map: Mapping, keys: readonly string[]): boolean {
  let item: Item | undefined = map;
  for (let depth = 0; depth < keys.length && item instanceof Mapping; depth++) {
    item = item.entries.get(keys[depth] as string);
  }
  return item !== undefined;
}

/** The keys of a map and of the maps in it, without their values. */
function outline(item: Item): unknown {
  if (!(item instanceof Mapping)) return null;
  // JSON has no bigint, and the key 80 must differ from the key "80".
  const keys = Array.from(item.entries.keys(), (key) => (typeof key === 'string' ? key : [toRepr(key)]));
  return [keys, item.members.map(outline)];
}
