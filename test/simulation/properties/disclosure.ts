import { SECRET_KEYS } from '../secret-parts.ts';
import type { Change } from './hearth.ts';
import type { Trial } from './trial.ts';

const MASK = '******';

export const UNKNOWN_FLAVOR = 'm9.absent';

/** Keeps all that Hearth has printed or answered, to search it once the generated secrets are known too. */
export class Transcript {
  readonly #secrets = new Set<string>();
  readonly #outputs: { source: string; text: string }[] = [];

  constructor(private readonly trial: Trial) {}

  addSecret(secret: string) {
    // JSON and YAML respell a private key's line breaks, so one of its lines stands for it.
    this.#secrets.add(secret.split('\n')[2] ?? secret);
  }

  record(source: string, text: string) {
    this.trial.meet(source);
    this.trial.log.push(text);
    this.#outputs.push({ source, text });
  }

  judge() {
    const forms = [...this.#secrets].flatMap((secret) => [secret, ...inBase64(secret)]);
    for (const { source, text } of this.#outputs) {
      const form = forms.find((one) => text.includes(one));
      if (form) this.trial.violate(`a secret shows in ${source}`, around(text, form));
    }
  }

  /** For an event or an error that has nothing to do with a secret. */
  expectNoMask(source: string, text: string) {
    if (text.includes(MASK)) this.trial.violate(`a plain value is masked in ${source}`, around(text, MASK));
  }

  /** For the refusal of `UNKNOWN_FLAVOR`. */
  expectPlainError(text: string) {
    this.expectNoMask('an error', text);
    if (!text.includes(UNKNOWN_FLAVOR)) this.trial.violate('an error does not name a plain value', text);
  }

  expectOnlySecretsMasked(changes: readonly Change[]) {
    for (const { resource, reason, properties } of changes) {
      this.expectNoMask("a plan's reason", reason ?? '');
      for (const { name, before, after } of properties) {
        const [key] = [before, after].flatMap((value) => maskedKeys(name, value)).filter(isPlainKey);
        if (key) this.trial.violate(`a plain value is masked in a plan: ${key}`, `${name} of ${resource}`);
      }
    }
  }
}

const isPlainKey = (key: string) => !SECRET_KEYS.includes(key);

function maskedKeys(key: string, value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => maskedKeys(key, item));
  if (value === null || typeof value !== 'object') return String(value).includes(MASK) ? [key] : [];
  return Object.entries(value).flatMap(([name, item]) => maskedKeys(name, item));
}

/** User data travels in Base64, where a text has three spellings, by the place at which it starts. */
function inBase64(text: string) {
  return [0, 1, 2].map((skipped) => Buffer.from(text.slice(skipped)).toString('base64').slice(0, -4));
}

function around(text: string, part: string) {
  const start = text.indexOf(part);
  return text.slice(Math.max(0, start - 80), start + 40).replace(/\s+/g, ' ');
}
