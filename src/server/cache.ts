/** Remembers the answers to the most recent questions. Askers share one answer, and a failure is not kept. */
export class Cache<T> {
  readonly #answers = new Map<string, Promise<T>>();

  constructor(private readonly size: number) {}

  async get(key: string, ask: () => Promise<T>, isFresh: (answer: T) => boolean = () => true): Promise<T> {
    const known = this.#answers.get(key);
    if (known) {
      const answer = await known;
      if (isFresh(answer)) return answer;
      if (this.#answers.get(key) !== known) return this.get(key, ask);
    }
    const asked = ask();
    this.#answers.delete(key);
    this.#answers.set(key, asked);
    if (this.#answers.size > this.size) this.#answers.delete(this.#answers.keys().next().value as string);
    asked.catch(() => this.#answers.delete(key));
    return asked;
  }
}
