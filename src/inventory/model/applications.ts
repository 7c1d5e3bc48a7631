import type { Dialect } from '../dialects.ts';

/** The applications that a node has gathered so far. */
export class Applications {
  /** In order. A name that maps to `false` is a removal which waits for its application. */
  readonly #names: Map<string, boolean>;

  constructor(
    private readonly reach: Dialect['removalsReach'],
    earlier?: Applications,
  ) {
    this.#names = new Map(earlier ? earlier.#names : []);
  }

  get names(): string[] {
    return [...this.#names.keys()].filter((name) => this.#names.get(name));
  }

  /** Takes in a file's list, in which `~name` removes. */
  apply(written: readonly string[]): void {
    if (this.reach !== 'all-merged-or-next') {
      this.#applyEach(written);
      return;
    }
    // The entries of one list cancel each other before they meet the node's.
    const own = new Applications(this.reach);
    own.#applyEach(written);
    for (const [name, isAdded] of own.#names) this.#change(name, isAdded);
  }

  #applyEach(written: readonly string[]): void {
    for (const entry of written) this.#change(entry.replace(/^~/, ''), !entry.startsWith('~'));
  }

  #change(name: string, isAdded: boolean): void {
    if (this.#names.get(name) === !isAdded) this.#names.delete(name);
    else if (isAdded || this.reach === 'all-merged-or-next') this.#names.set(name, isAdded);
  }
}
