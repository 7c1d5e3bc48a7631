const NOTHING: ReadonlySet<never> = new Set();

/** Sets of values by key, in the order in which they were added. */
export class Multimap<K, V> {
  readonly #sets = new Map<K, Set<V>>();

  get isEmpty(): boolean {
    return this.#sets.size === 0;
  }

  get(key: K): ReadonlySet<V> {
    return this.#sets.get(key) ?? NOTHING;
  }

  add(key: K, value: V): void {
    this.#sets.set(key, (this.#sets.get(key) ?? new Set<V>()).add(value));
  }

  delete(key: K, value: V): void {
    this.#sets.get(key)?.delete(value);
  }
}
