import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { compareText, displayName, fail, keyText, parseDocument, readSource } from '../document/index.ts';

const HEADING =
  '# The remote files that Hearth has fetched, and their hashes. Remove a line to accept a newer file.\n';
const PIN = /^sha256-[0-9a-f]{64}$/;

export function pinOf(text: string): string {
  return `sha256-${createHash('sha256').update(text).digest('hex')}`;
}

/** `hearth.lock`: a YAML map from each URL to the hash of its content. */
export class LockFile {
  constructor(readonly path: string) {}

  read(): Map<string, string> {
    const root = existsSync(this.path) ? parseDocument(readSource(this.path)) : undefined;
    if (!root || (root.kind === 'scalar' && root.value === null)) return new Map();
    const hint = 'Each line is a quoted URL, a colon, and "sha256-" with 64 hexadecimal digits.';
    if (root.kind !== 'map') fail('bad-lock-file', 'This is not a lock file.', { span: root.span, hint });
    return new Map(
      [...root.entries].map(([url, { value: node }]) =>
        node.kind === 'scalar' && typeof node.value === 'string' && PIN.test(node.value)
          ? [keyText(url), node.value]
          : fail('bad-lock-file', 'This is not a hash.', { span: node.span, hint }),
      ),
    );
  }

  add(url: string, pin: string): void {
    const pins = [...this.read().set(url, pin)].sort(([left], [right]) => compareText(left, right));
    const lines = pins.map(([each, hash]) => `${JSON.stringify(each)}: ${hash}\n`);
    try {
      writeFileAtomic.sync(this.path, HEADING + lines.join(''));
    } catch (error) {
      fail('unwritable-file', `Cannot write ${displayName(this.path)}: ${(error as Error).message}.`);
    }
  }
}
