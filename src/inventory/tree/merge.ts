import { type Scalar, toText } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { dialectOf } from '../dialects.ts';
import type { Settings } from '../settings.ts';
import { type Item, Layers, layersOf, Mapping, Sequence } from './items.ts';

type KeyAndItem = readonly [Scalar, Item];
type Combine = (items: readonly Item[]) => Item;

/**
 * Merges maps key by key, and stacks anything else as `Layers`. A subtree that only one class touches is
 * used as it is, and one that the same classes touch is merged once, whichever nodes ask for it.
 */
export class Merger {
  readonly #merged = new Map<string, Item>();
  readonly #prepared = new WeakMap<Mapping, Mapping>();
  readonly #sealed = new WeakMap<Mapping, Mapping>();

  readonly #readsKeysOnLoading: boolean;

  constructor(private readonly settings: Settings) {
    this.#readsKeysOnLoading = dialectOf(settings).keysAreRead === 'on-loading';
  }

  /** For maps that other nodes are likely to merge too. There must be at least one. */
  shared(maps: readonly Mapping[]): Mapping {
    return this.#remembered(maps) as Mapping;
  }

  /** For maps of which one is a node's own. */
  once(maps: readonly Mapping[]): Mapping {
    return combineOnce(maps) as Mapping;
  }

  /**
   * Makes a map fit to merge: its keys become strings and lose their prefixes. This reaches neither into lists
   * nor under a key that has a prefix. In a dialect that reads keys on loading it does, and keys keep their types.
   */
  prepare(map: Mapping): Mapping {
    if (this.#isFit(map)) return map;
    let prepared = this.#prepared.get(map);
    if (!prepared) {
      const entries = [...map.entries].map(([key, item]) => this.#prepareEntry(key, item));
      prepared = new Mapping(map, new Map(groupBy(entries, ([key]) => key).map(combineAlike)));
      this.#prepared.set(map, prepared);
    }
    return prepared;
  }

  /** A map as a reference gives it: the prefixes that shaped it have no say in where it is merged next. */
  seal(map: Mapping): Mapping {
    if (this.#readsKeysOnLoading) return map;
    let sealed = this.#sealed.get(map);
    if (!sealed) {
      const sealEntry = ([key, item]: KeyAndItem): KeyAndItem => {
        if (item instanceof Mapping) return [key, this.seal(item)];
        return [key, item instanceof Layers ? new Layers([{ item }]) : item];
      };
      sealed = new Mapping(map, new Map([...map.entries].map(sealEntry)));
      this.#sealed.set(map, sealed);
    }
    return sealed;
  }

  #isFit(item: Item): boolean {
    if (item instanceof Sequence && this.#readsKeysOnLoading)
      return item.members.every((member) => this.#isFit(member));
    if (!(item instanceof Mapping)) return true;
    for (const key of item.entries.keys()) {
      if (typeof key === 'string' ? this.#hasPrefix(key) : !this.#readsKeysOnLoading) return false;
    }
    return item.members.every((member) => this.#isFit(member));
  }

  #hasPrefix(key: string): boolean {
    const { dict_key_override_prefix: override, dict_key_constant_prefix: constant } = this.settings;
    return key.length > 1 && (key[0] === override || key[0] === constant);
  }

  #prepareEntry(written: Scalar, item: Item): KeyAndItem {
    if (this.#readsKeysOnLoading && typeof written !== 'string') return [written, this.#prepareMember(item)];
    let key = toText(written);
    let replaces = false;
    let isConstant = false;
    while (this.#hasPrefix(key)) {
      if (key[0] === this.settings.dict_key_override_prefix) replaces = true;
      else isConstant = true;
      key = key.slice(1);
    }
    if (!replaces && !isConstant) return [key, this.#prepareMember(item)];
    const layer = { item: this.#readsKeysOnLoading ? this.#prepareMember(item) : item, replaces, isConstant };
    return [key, new Layers([layer])];
  }

  #prepareMember(item: Item): Item {
    if (item instanceof Mapping) return this.prepare(item);
    if (!(item instanceof Sequence) || this.#isFit(item)) return item;
    return new Sequence(
      item,
      item.members.map((member) => this.#prepareMember(member)),
    );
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

/** Such as `a` and `~a` in one map. */
function combineAlike(entries: readonly [KeyAndItem, ...KeyAndItem[]]): KeyAndItem {
  return [entries[0][0], combineOnce(entries.map(([, item]) => item))];
}

function combine(items: readonly Item[], combineMembers: Combine): Item {
  if (!items.every((item) => item instanceof Mapping)) return new Layers(items.flatMap(layersOf));
  // Most keys are in one map only, so only the others are gathered.
  const entries = new Map<Scalar, Item>();
  const contested = new Map<Scalar, Item[]>();
  for (const map of items) {
    map.entries.forEach((item, key) => {
      const first = entries.get(key);
      if (!first) entries.set(key, item);
      else if (contested.has(key)) contested.get(key)?.push(item);
      else contested.set(key, [first, item]);
    });
  }
  for (const [key, members] of contested) entries.set(key, combineMembers(members));
  return new Mapping(items.at(-1) as Mapping, entries);
}
