import type { Dict, List } from './value.ts';

/**
 * Caches the text of lists and maps that occur many times in a document being written. A value is cached on
 * its second occurrence, so values that occur once take no memory.
 */
export class SharedTexts {
  /** The cached texts at each depth. Null marks a value that has occurred once. */
  readonly #texts: Map<List | Dict, string | null>[] = [];
  #isKeeping = false;

  /** @param write Makes the text, which must be the same for the same value at the same depth. */
  of(value: List | Dict, depth: number, write: () => string): string {
    this.#texts[depth] ??= new Map();
    const texts = this.#texts[depth];
    const known = texts.get(value);
    if (known) return known;
    // The parts of a value that is being cached are not cached too, or each level would hold another copy.
    if (known === undefined || this.#isKeeping) {
      texts.set(value, null);
      return write();
    }
    this.#isKeeping = true;
    const text = flattened(write());
    this.#isKeeping = false;
    texts.set(value, text);
    return text;
  }
}

/** Flattens a string. V8 keeps a concatenation as a tree, and would walk that tree on every use. */
function flattened(text: string): string {
  return structuredClone(text);
}
