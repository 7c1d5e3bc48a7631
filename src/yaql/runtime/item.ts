import { describeType, type Opaque, type Scalar } from '../../document/index.ts';
import { checkCount, spend, spendBytes } from './budget.ts';
import { refuse } from './errors.ts';
import { inPythonOrder } from './set-order.ts';

/** A value during evaluation: any template value, or a set, a lazy collection or another YAQL-only value. */
export type Item = Scalar | Opaque | Sequence | Mapping | ItemSet | Stream | Special;
export type Sequence = readonly Item[];
export type Collection = Sequence | ItemSet | Stream;

/** A leaf that templates have no notation for, such as a date or a regular expression. */
export abstract class Special {
  /** The value's type for messages, with its article, as in "a context". */
  abstract readonly description: string;

  /** A key that is the same for equal values. Without one, a value equals only itself. */
  get identity(): string | undefined {
    return undefined;
  }

  /** Python's `repr`. */
  get repr(): string {
    return refuse(`YAQL cannot turn ${this.description} into a string.`);
  }

  /** Python's `str`. */
  get text(): string {
    return this.repr;
  }
}

const mutables = new WeakSet<object>();

/**
 * Marks a list or map as mutable. Heat's are tuples and frozen dictionaries, but a few functions return
 * Python's mutable types. Those cannot be keys, and a mutable list prints differently and equals no tuple.
 */
export function mutable<T extends Sequence | Mapping>(value: T): T {
  mutables.add(value);
  return value;
}

export function isMutable(value: Sequence | Mapping): boolean {
  return mutables.has(value);
}

export class Mapping {
  readonly #entries = new Map<string, readonly [Item, Item]>();

  /** A repeated key keeps its first place and takes its last value. */
  constructor(entries: Iterable<readonly [Item, Item]>) {
    for (const [key, value] of entries) {
      const hash = hashOf(key);
      const first = this.#entries.get(hash);
      this.#entries.set(hash, [first ? first[0] : key, value]);
    }
  }

  get size(): number {
    return this.#entries.size;
  }

  get entries(): (readonly [Item, Item])[] {
    spend(this.size);
    return [...this.#entries.values()];
  }

  get(key: Item): Item | undefined {
    return this.#entries.get(hashOf(key))?.[1];
  }
}

export class ItemSet {
  readonly #members = new Map<string, Item>();

  /** @param view Set for a map's keys or items, which keep their order and need not be hashable. */
  constructor(
    members: Iterable<Item>,
    readonly view?: { readonly name: string; readonly of: Mapping },
  ) {
    for (const member of members) {
      const hash = view ? fingerprint(member) : hashOf(member);
      if (!this.#members.has(hash)) this.#members.set(hash, member);
    }
  }

  get size(): number {
    return this.#members.size;
  }

  has(item: Item): boolean {
    return this.#members.has(this.view ? fingerprint(item) : hashOf(item));
  }

  [Symbol.iterator](): Iterator<Item> {
    spend(this.size);
    const members = [...this.#members.values()];
    return (this.view ? members : inPythonOrder(members)).values();
  }
}

/** A collection whose items are made as they are read. */
export class Stream {
  /**
   * @param isIterator Whether this is an iterator in Python. Only iterators have `len()` and spread into
   * `list()`.
   */
  constructor(
    private readonly open: () => Iterator<Item>,
    readonly isIterator: boolean,
  ) {}

  /** A stream that can be read only once, as most are. */
  static of(items: Iterable<Item>): Stream {
    const iterator = items[Symbol.iterator]();
    return new Stream(() => iterator, true);
  }

  /** The iterator has no `return` method, so a reader that stops early leaves the rest for the next reader. */
  [Symbol.iterator](): Iterator<Item> {
    const iterator = this.open();
    return {
      next: () => {
        spend(1);
        return iterator.next();
      },
    };
  }
}

export class ValuesView extends Stream {
  constructor(readonly of: Mapping) {
    super(() => of.entries.map(([, value]) => value).values(), false);
  }
}

export function isSequence(item: Item | undefined): item is Sequence {
  return Array.isArray(item);
}

export function isCollection(item: Item): item is Collection {
  return isSequence(item) || item instanceof Stream || item instanceof ItemSet;
}

export function isIterator(item: Item): item is Stream {
  return item instanceof Stream && item.isIterator;
}

export function isNumeric(item: Item): item is bigint | number {
  return typeof item === 'bigint' || typeof item === 'number';
}

/** Applies the limit on items to a collection: at once if its size is known, and otherwise as it is read. */
export function limited(collection: Collection): Collection {
  if (collection instanceof Stream) return Stream.of(counted(collection));
  const count = isSequence(collection) ? collection.length : collection.size;
  checkCount(count);
  spend(count);
  return collection;
}

function* counted(items: Iterable<Item>): Iterable<Item> {
  let count = 0;
  for (const item of items) {
    checkCount(++count);
    yield item;
  }
}

export function describe(item: Item): string {
  if (isSequence(item)) return 'a list';
  if (item instanceof Mapping) return 'a map';
  if (item instanceof ItemSet) return 'a set';
  if (item instanceof Stream) return 'a lazy collection';
  return item instanceof Special ? item.description : describeType(item);
}

/** Python's `==`. */
export function areEqual(left: Item, right: Item): boolean {
  if (typeof left === 'string' || typeof right === 'string') return left === right;
  return !Number.isNaN(left) && fingerprint(left) === fingerprint(right);
}

/** Marks a mutable value inside a fingerprint. Strings are escaped there, so none contains this character. */
const MUTABLE_LIST = '\0';
const fingerprints = new WeakMap<object, string>();
let identities = 0;

/** A text that is the same for equal items and differs for others. */
function fingerprint(item: Item): string {
  if (typeof item === 'string') {
    spendBytes(item.length);
    return JSON.stringify(item);
  }
  if (typeof item === 'boolean') return item ? '1' : '0';
  if (typeof item === 'bigint' || Number.isInteger(item)) return BigInt(item as bigint | number).toString(16);
  if (item === null || typeof item === 'number') return `(${item})`;
  const known = fingerprints.get(item) ?? compositeFingerprint(item);
  fingerprints.set(item, known);
  spendBytes(known.length);
  return known;
}

function compositeFingerprint(item: Exclude<Item, Scalar>): string {
  if (isSequence(item)) return `${isMutable(item) ? MUTABLE_LIST : ''}[${item.map(fingerprint)}]`;
  if (item instanceof Mapping)
    return `{${item.entries.map((entry) => entry.map(fingerprint).join(':')).sort()}}`;
  if (item instanceof ItemSet) return `<${Array.from(item, fingerprint).sort()}>`;
  return `@${(item instanceof Special && item.identity) || identities++}`;
}

/** The fingerprint of something that may be a key or a member of a set. */
export function hashOf(item: Item): string {
  const hash = fingerprint(item);
  if (item instanceof ItemSet && item.view) refuse('YAQL cannot use keys() or items() as one key or member.');
  if (hash.includes(MUTABLE_LIST) || (item instanceof Mapping && isMutable(item))) {
    refuse(
      'YAQL cannot use a list or map that a function such as split() or toDict() made as a key or in a set.',
      'Call toList() on such a list, and add {} to such a map.',
    );
  }
  return hash;
}
