import {
  type Dict,
  isDict,
  isList,
  isNumber,
  keyText,
  MASK,
  type Scalar,
  toText,
  type Value,
} from '../document/index.ts';
import { type Secrecy, secrecyOfParts } from '../template/index.ts';

/**
 * A shorter secret is masked only as a whole word. Otherwise the secret `1` would be masked inside every id.
 */
const MIN_EMBEDDED_LENGTH = 6;

/** Finds secrets inside texts that carry no marks, as they are written and as a request would encode them. */
export class SecretTexts {
  readonly #added = new Set<string>();
  readonly #byLength = new Map<number, Set<string>>();
  /** The keys of each secret map, by its first key. */
  readonly #keysOfMaps = new Map<string, Map<string, readonly string[]>>();

  /** Adds every leaf of the value, and the keys of every map in it. */
  add(value: Value | undefined): void {
    if (isDict(value)) this.#addKeys(value);
    if (isList(value) || isDict(value)) {
      for (const item of value.values()) this.add(item);
    } else if ((typeof value === 'string' && value.trim() !== '') || isNumber(value)) {
      const text = toText(value);
      if (this.#added.has(text)) return;
      this.#added.add(text);
      for (const form of formsOf(text))
        this.#byLength.set(form.length, (this.#byLength.get(form.length) ?? new Set<string>()).add(form));
    }
  }

  /** Marks each leaf that quotes a secret, and each map that repeats a secret one, since its keys are secret too. */
  findIn(value: Value): Secrecy {
    if (this.#added.size === 0) return false;
    if (isList(value) || isDict(value)) {
      const parts = new Map([...value.entries()].map(([key, item]) => [key, this.findIn(item)]));
      return (isDict(value) && this.#repeatsMap(parts)) || secrecyOfParts([...parts]);
    }
    const text = typeof value === 'string' || isNumber(value) ? toText(value) : '';
    return this.redact(text) !== text;
  }

  appearIn(value: Value): boolean {
    return this.findIn(value) !== false;
  }

  redact(text: string): string {
    const present = [...this.#byLength].flatMap(([length, secrets]) => foundIn(text, secrets, length));
    // Mask the longest first, so that no part is left of a secret that contains another.
    present.sort((left, right) => right.length - left.length);
    return present.reduce(mask, text);
  }

  #addKeys(map: Dict): void {
    const keys = [...map.keys()].map(keyText);
    const [first] = keys;
    if (first === undefined) return;
    this.#keysOfMaps.set(first, (this.#keysOfMaps.get(first) ?? new Map()).set(keys.join('\0'), keys));
  }

  /** Whether a map has all the keys of a secret map, and a secret under one of them. */
  #repeatsMap(parts: ReadonlyMap<Scalar, Secrecy>): boolean {
    const byText = new Map([...parts].map(([key, secrecy]) => [keyText(key), secrecy]));
    const candidates = [...byText.keys()].flatMap((key) => [...(this.#keysOfMaps.get(key)?.values() ?? [])]);
    return candidates.some(
      (keys) => keys.every((key) => byText.has(key)) && keys.some((key) => byText.get(key) === true),
    );
  }
}

function formsOf(text: string): string[] {
  const inQuery = new URLSearchParams({ '': text }).toString().slice(1);
  return [text, JSON.stringify(text).slice(1, -1), inQuery, ...base64FormsOf(text)];
}

/**
 * Nova takes user data in base64, and quotes it back. Inside a longer text a secret has one of three encodings,
 * by its offset. Each form leaves out the characters at its ends, which depend on the secret's neighbours.
 */
function base64FormsOf(text: string): string[] {
  if (text.length < MIN_EMBEDDED_LENGTH) return [];
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(text)]);
    return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}

/**
 * The secrets of one length that occur in `text`. It loops over the secrets or over the positions in the
 * text, whichever are fewer, since a group can have thousands of secrets.
 */
function foundIn(text: string, secrets: ReadonlySet<string>, length: number): string[] {
  const places = text.length - length + 1;
  if (secrets.size <= places) return [...secrets].filter((secret) => text.includes(secret));
  const pieces = Array.from({ length: places }, (_, start) => text.slice(start, start + length));
  return pieces.filter((piece) => secrets.has(piece));
}

function mask(text: string, secret: string): string {
  if (secret.length >= MIN_EMBEDDED_LENGTH) return text.replaceAll(secret, MASK);
  const literal = secret.replace(
    /[^\w]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return text.replace(new RegExp(`(?<![\\w-]|\\d\\.)${literal}(?![\\w-]|\\.\\d)`, 'g'), MASK);
}
