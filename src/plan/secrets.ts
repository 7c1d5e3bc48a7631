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
  readonly #texts = new Set<string>();

  add(value: Value | undefined): void {
    if (isList(value) || isDict(value)) {
      for (const item of value.values()) this.add(item);
    } else if ((typeof value === 'string' && value.trim() !== '') || isNumber(value)) {
      const text = toText(value);
      this.#texts.add(text).add(JSON.stringify(text).slice(1, -1));
      this.#texts.add(new URLSearchParams({ '': text }).toString().slice(1));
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
    return typeof value === 'string' && this.redact(value) !== value;
  }

  redact(text: string): string {
    const present = [...this.#texts].filter((secret) => text.includes(secret));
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

function mask(text: string, secret: string): string {
  if (secret.length >= MIN_EMBEDDED_LENGTH) return text.replaceAll(secret, MASK);
  const literal = secret.replace(
    /[^\w]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return text.replace(new RegExp(`(?<![\\w-]|\\d\\.)${literal}(?![\\w-]|\\.\\d)`, 'g'), MASK);
}
