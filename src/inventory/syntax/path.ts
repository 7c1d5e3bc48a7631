import type { Settings } from '../settings.ts';

/** The keys in `a:b:c`. A delimiter after a backslash does not split, and the backslash stays in the key. */
export function splitPath(path: string, { delimiter }: Settings): string[] {
  const keys: string[] = [];
  for (const piece of path.split(delimiter)) {
    keys.push(keys.at(-1)?.endsWith('\\') ? keys.pop() + delimiter + piece : piece);
  }
  return keys;
}

/** A reference to `path`, as the model would spell it. */
export function spellReference(path: string, { reference_sentinels: [open, close] }: Settings): string {
  return open + path + close;
}

/** The folders of a class's name, and the name: `a`, `a.b` and `a.b.c`. */
export function prefixesOf(name: string): string[] {
  return name.split('.').map((_, index, parts) => parts.slice(0, index + 1).join('.'));
}

/** Whether one path is the other, or leads through it. */
export function overlaps(left: readonly string[], right: readonly string[]): boolean {
  return left.every((key, index) => index >= right.length || key === right[index]);
}
