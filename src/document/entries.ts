import type { Diagnostics } from './diagnostic.ts';
import type { Entry } from './node.ts';
import { keyText } from './print.ts';
import { heldKey, type Scalar } from './value.ts';

/** Adds a map's entry as Python does: a repeated key keeps its first place and takes its last value. */
export function addEntry(
  entries: Map<Scalar, Entry>,
  key: Scalar,
  entry: Entry,
  warnings?: Diagnostics,
): void {
  const held = heldKey(entries, key);
  const earlier = entries.get(held);
  if (earlier) {
    warnings?.warn('duplicate-key', `The key "${keyText(key)}" is given twice, and only this one counts.`, {
      span: entry.keySpan,
      related: [{ span: earlier.keySpan, message: 'the one that is ignored' }],
      hint: 'Remove or rename one of them.',
      concealed: true,
    });
  }
  entries.set(held, entry);
}
