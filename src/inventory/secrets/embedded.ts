import {
  child,
  Diagnostics,
  MASK,
  type Node,
  parseDocument,
  Source,
  type Span,
  toText,
} from '../../document/index.ts';
import { isEvidentlyPlain, isSecretPath, nameOf } from '../syntax/secret-names.ts';

/** Spares the parsing of a text that has no key which could name a secret. */
const MAY_HOLD_SECRET = /pass|pw|psk|secret|token|credential|key|private/i;

/** Masks the secrets of a text that is itself JSON or YAML, by the same names as in a model. */
export function withoutEmbeddedSecrets(text: string): string {
  if (!text.includes(':') || !MAY_HOLD_SECRET.test(text)) return text;
  const root = new Diagnostics().attempt(() => parseDocument(new Source('text', text)));
  if (!root || root.kind === 'scalar') return text;

  const spans = [...new Set(secretSpans(root, []))].sort((left, right) => left.start - right.start);
  const pieces = spans.map(({ start, end }, index) => {
    const written = text.slice(start, end);
    const quote = /^["']/.exec(written)?.[0] ?? '';
    return (
      text.slice(spans[index - 1]?.end ?? 0, start) +
      quote +
      MASK +
      quote +
      (written.endsWith('\n') ? '\n' : '')
    );
  });
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

function secretSpans(node: Node, keys: readonly string[]): Span[] {
  if (node.kind === 'list') return node.items.flatMap((item) => secretSpans(item, keys));
  if (node.kind === 'map') {
    const label = child(node, 'name');
    const name = label?.kind === 'scalar' ? label.value : undefined;
    return [...node.entries].flatMap(([key, { value }]) => secretSpans(value, [...keys, nameOf(key, name)]));
  }
  if (node.value === null || typeof node.value === 'boolean') return [];
  const text = toText(node.value);
  if (text.trim() === '' || isEvidentlyPlain(text)) return [];
  return isSecretPath(keys) || withoutEmbeddedSecrets(text) !== text ? [node.span] : [];
}
