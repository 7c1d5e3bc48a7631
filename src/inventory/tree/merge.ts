import { type Scalar, toText } from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import { type Item, Layers, layersOf, Mapping } from './items.ts';

type Combine = (items: readonly Item[]) => Item;

/**
 * Merges maps key by key, and stacks anything else as `Layers`. A subtree that only one class touches is
 * used as it is, and one that the same classes touch is merged once, whichever nodes ask for it.
 */
export class Merger {
  readonly #merged = new Map<string, Item>();
  readonly #prepared = new WeakMap<Mapping, Mapping>();
  readonly #sealed = new WeakMap<Mapping, Mapping>();

  constructor(private readonly settings: Settings) {}

  /** For maps that other nodes are likely to merge too. There must be at least one. */
  shared(maps: readonly Mapping[]): Mapping {
    return this.#remembered(maps) as Mapping;
  }

  /** For maps of which one is a node's own. */
  once(maps: readonly Mapping[]): Mapping {
    return combineOnce(maps) as Mapping;
  }

  /**
   * Makes a map fit to merge: its keys become strings and lose their prefixes. As in reclass, this
   * reaches neither into lists nor under a key that has a prefix.
   */
  prepare(map: Mapping): Mapping {
    let prepared = this.#prepared.get(map);
    if (!prepared) {
      const entries = [...map.entries].map(([key, item]) => this.#prepareEntry(key, item));
      const isSame = entries.every(([key, item]) => map.entries.get(key) === item);
      prepared = isSame ? map : mapOf(map, group(entries), combineOnce);
      this.#prepared.set(map, prepared);
    }
    return prepared;
  }

  /** A map as a reference gives it: the prefixes that shaped it have no say in where it is merged next. */
  seal(map: Mapping): Mapping {
    let sealed = this.#sealed.get(map);
    if (!sealed) {
      const sealEntry = ([key, item]: [Scalar, Item]): [Scalar, Item] => {
        if (item instanceof Mapping) return [key, this.seal(item)];
        return [key, item instanceof Layers ? new Layers([{ item }]) : item];
      };
      sealed = new Mapping(map, new Map([...map.entries].map(sealEntry)));
      this.#sealed.set(map, sealed);
    }
    return sealed;
  }

  #prepareEntry(written: Scalar, item: Item): [string, Item] {
    const { dict_key_override_prefix: override, dict_key_constant_prefix: constant } = this.settings;
    let key = toText(written);
    let replaces = false;
    let isConstant = false;
    while (key.length > 1 && (key[0] === override || key[0] === constant)) {
      if (key[0] === override) replaces = true;
      else isConstant = true;
      key = key.slice(1);
    }
    if (replaces || isConstant) return [key, new Layers([{ item, replaces, isConstant }])];
    return [key, item instanceof Mapping ? this.prepare(item) : item];
  }

  readonly #remembered: Combine = (items) => {
    if (items.length === 1) return items[0] as Item;
    const key = items.map(({ id }) => id).join();
    let merged = this.#merged.get(key);
    if (!merged) {
      merged = combine(items, this.#remembered);
      this.#merged.set(key, merged);
    }
    return merged;
  };
}

function combineOnce(items: readonly Item[]): Item {
  return items.length === 1 ? (items[0] as Item) : combine(items, combineOnce);
}

function combine(items: readonly Item[], combineMembers: Combine): Item {
  if (!items.every((item) => item instanceof Mapping)) return new Layers(items.flatMap(layersOf));
  const groups = new Map<Scalar, Item[]>();
  for (const map of items) group(map.entries, groups);
  return mapOf(items.at(-1) as Mapping, groups, combineMembers);
}

function group(entries: Iterable<[Scalar, Item]>, groups = new Map<Scalar, Item[]>()): Map<Scalar, Item[]> {
  for (const [key, item] of entries) {
    const members = groups.get(key);
    if (members) members.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function mapOf(origin: Mapping, groups: ReadonlyMap<Scalar, Item[]>, combineMembers: Combine): Mapping {
  const entries = new Map<Scalar, Item>();
  for (const [key, members] of groups) entries.set(key, combineMembers(members));
  return new Mapping(origin, entries);
}
