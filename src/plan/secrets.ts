import { type Diagnostic, isDict, isList, isNumber, toText, type Value } from '../document/index.ts';
import type { ResourceRecord } from '../resources/index.ts';
import type { EvaluatedMap } from '../template/index.ts';

export const MASK = '******';

/** Shorter secrets are masked only as whole words: every `1` inside an id would be too many. */
const MIN_EMBEDDED_LENGTH = 6;

/**
 * The secret texts that a run has met. Evaluation tracks which values are secret; this is for text
 * that comes back from the cloud, which may quote what it was sent.
 */
export class Secrets {
  readonly #byLength = new Map<number, Set<string>>();

  add(value: Value | undefined): void {
    if (isList(value) || isDict(value)) {
      for (const item of value.values()) this.add(item);
    } else if ((typeof value === 'string' && value.trim() !== '') || isNumber(value)) {
      const text = toText(value);
      const inQuery = new URLSearchParams({ '': text }).toString().slice(1);
      for (const form of [text, JSON.stringify(text).slice(1, -1), inQuery]) {
        this.#byLength.set(form.length, (this.#byLength.get(form.length) ?? new Set<string>()).add(form));
      }
    }
  }

  addFrom({ values, secretKeys }: EvaluatedMap): void {
    for (const key of secretKeys) this.add(values.get(key));
  }

  addRecord({ properties, attempts, secretKeys }: ResourceRecord): void {
    for (const values of [properties, ...attempts]) this.addFrom({ values, secretKeys: new Set(secretKeys) });
  }

  appearIn(value: Value): boolean {
    if (isList(value) || isDict(value)) return [...value.values()].some((item) => this.appearIn(item));
    const text = typeof value === 'string' || isNumber(value) ? toText(value) : '';
    return this.redact(text) !== text;
  }

  redact(text: string): string {
    const present = [...this.#byLength].flatMap(([length, secrets]) => foundIn(text, secrets, length));
    // Longest first, so that a secret that holds another leaves no remnant.
    present.sort((left, right) => right.length - left.length);
    return present.reduce(mask, text);
  }

  redactDiagnostic(diagnostic: Diagnostic): Diagnostic {
    const { message, hint, span, concealed } = diagnostic;
    const line = span?.source.lineText(span.source.position(span.start).line) ?? '';
    return {
      ...diagnostic,
      message: this.redact(message),
      hint: hint && this.redact(hint),
      concealed: concealed || this.appearIn(line),
    };
  }
}

/** Tries each secret or each place in the text, whichever are fewer: a group can have thousands of secrets. */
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
