import { createHash, randomInt } from 'node:crypto';
import { TOKEN_PREFIX } from '../resources/index.ts';

const BASE32 = 'abcdefghijklmnopqrstuvwxyz234567';

/** A random key for a record, in the form of Heat's short ids. */
export function newKey(): string {
  return Array.from({ length: 12 }, () => BASE32[randomInt(BASE32.length)]).join('');
}

/**
 * The start of the token of every object of a stack. It depends only on the name, so it is known even with no
 * state.
 */
export function tokenPrefix(stackName: string): string {
  return `${TOKEN_PREFIX}${createHash('sha256').update(stackName).digest('hex').slice(0, 16)}:`;
}

/** Shortens a name by cutting near its front, as Heat does, since the end is what makes it unique. */
export function shorten(name: string, limit: number): string {
  const letters = [...name];
  return letters.length <= limit ? name : [...letters.slice(0, 2), '-', ...letters.slice(3 - limit)].join('');
}
