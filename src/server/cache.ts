import { LRUCache } from 'lru-cache';

/**
 * A cache of the most recently used promises. Concurrent callers share one promise, and a rejected one is not
 * kept.
 */
export class Cache<T> {
  readonly #answers: LRUCache<string, Promise<T>>;

  constructor(max: number) {
    this.#answers = new LRUCache({ max });
  }

  async get(key: string, ask: () => Promise<T>, isFresh: (answer: T) => boolean = () => true): Promise<T> {
    const known = this.#answers.get(key);
    if (known) {
      const answer = await known;
      if (isFresh(answer)) return answer;
      if (this.#answers.get(key) !== known) return this.get(key, ask);
    }
    const asked = ask();
    this.#answers.set(key, asked);
    asked.catch(() => this.#answers.delete(key));
    return asked;
  }
}
