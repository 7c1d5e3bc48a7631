import type { Dict, List } from './value.ts';

/**
 * For writers of documents in which many places hold the very same list or map. The text of a value is
 * kept once it is met a second time, so the text of those that stand once is never held.
 */
export class SharedTexts {
  /** For each depth. Null marks a value that has been met once. */
  readonly #texts: Map<List | Dict, string | null>[] = [];
  #isKeeping = false;

  /** @param write Makes the text, which must be the same for the same value at the same depth. */
  of(value: List | Dict, depth: number, write: () => string): string {
    this.#texts[depth] ??= new Map();
    const texts = this.#texts[depth];
    const known = texts.get(value);
    if (known) return known;
    // What lies within a text that is being kept would be held once more for each level.
    if (known === undefined || this.#isKeeping) {
      texts.set(value, null);
      return write();
    }
    this.#isKeeping = true;
    const text = inOnePiece(write());
    this.#isKeeping = false;
    texts.set(value, text);
    return text;
  }
}

/** V8 keeps a string as the tree of its concatenations, and would walk that tree on every use. */
function inOnePiece(text: string): string {
  return structuredClone(text);
}
