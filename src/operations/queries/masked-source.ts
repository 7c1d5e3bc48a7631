import {
  child,
  Diagnostics,
  MASK,
  type Node,
  parseDocument,
  Source,
  type Span,
  toText,
  toValue,
} from '../../document/index.ts';
import type { Secrets } from '../../tree/index.ts';

/** How HOT and CFN spell a hidden parameter and its default. */
const SPELLINGS = [
  { section: 'parameters', flag: 'hidden', value: 'default' },
  { section: 'Parameters', flag: 'NoEcho', value: 'Default' },
] as const;

/** A file's text without its secrets. Searching the text is not enough, since YAML quotes and indents them. */
export function maskedSource(text: string, known: readonly Secrets[]): string {
  const root = new Diagnostics().attempt(() => parseDocument(new Source('', text)));
  const spans = root?.kind === 'map' ? [...hiddenDefaults(root), ...holdingSecrets(root, known)] : [];
  let masked = '';
  let done = 0;
  for (const { start, end } of spans.sort((left, right) => left.start - right.start)) {
    if (start >= done) masked += text.slice(done, start) + MASK;
    done = Math.max(done, start + text.slice(start, end).trimEnd().length);
  }
  return redactWith(known, masked + text.slice(done));
}

export function redactWith(known: readonly Secrets[], text: string): string {
  return known.reduce((hidden, secrets) => secrets.redact(hidden), text);
}

/**
 * The positions of hidden parameters' defaults. A default that this run has overridden may still be another
 * stack's password.
 */
function hiddenDefaults(root: Node): Span[] {
  return SPELLINGS.flatMap(({ section, flag, value }) =>
    membersOf(child(root, section)).flatMap((parameter) => {
      const [hidden, given] = [child(parameter, flag), child(parameter, value)];
      return hidden && given && !/^(false|no|0)$/i.test(toText(toValue(hidden))) ? given.span : [];
    }),
  );
}

function holdingSecrets(node: Node, known: readonly Secrets[]): Span[] {
  if (node.kind !== 'scalar') return membersOf(node).flatMap((member) => holdingSecrets(member, known));
  return known.some((secrets) => secrets.appearIn(toValue(node))) ? [node.span] : [];
}

function membersOf(node: Node | undefined): readonly Node[] {
  if (node?.kind === 'map') return [...node.entries.values()].map(({ value }) => value);
  return node?.kind === 'list' ? node.items : [];
}
