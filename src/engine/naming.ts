import { createHash, randomInt } from 'node:crypto';
import { TOKEN_PREFIX } from '../resources/index.ts';

const BASE32 = 'abcdefghijklmnopqrstuvwxyz234567';

/** In the form of Heat's short ids. */
export function newKey(): string {
  return Array.from({ length: 12 }, () => BASE32[randomInt(BASE32.length)]).join('');
}

/** Starts the token of every object of a stack. It hangs on the name alone, so it can be known with no state. */
export function tokenPrefix(stackName: string): string {
  return `${TOKEN_PREFIX}${createHash('sha256').update(stackName).digest('hex').slice(0, 16)}:`;
}

/** Cuts from the front, as Heat does, since the end is what makes a name unique. */
export function shorten(name: string, limit: number): string {
  const letters = [...name];
  return letters.length <= limit ? name : [...letters.slice(0, 2), '-', ...letters.slice(3 - limit)].join('');
}
