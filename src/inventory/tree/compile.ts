import { Diagnostics, type Node, type Scalar, type Span, toText } from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import { parseParts } from '../syntax/reference.ts';
import { type Item, Literal, Mapping, type Origin, Sequence, Template } from './items.ts';

/** Items for a file's data. Keys are left as written: see `Merger.prepare`. */
export function compile(root: Node, path: string, settings: Settings, found: Diagnostics): Item {
  const below = (above: string, key: Scalar): string =>
    above === '' ? toText(key) : above + settings.delimiter + toText(key);

  const visit = (node: Node, path: string, keySpan: Span): Item => {
    if (node.kind === 'scalar') {
      const origin = { span: node.span, path };
      const { value } = node;
      if (typeof value !== 'string') return new Literal(origin, value);
      return found.attempt(() => compileText(value, origin, settings)) ?? new Literal(origin, value);
    }
    const origin = { span: keySpan, path };
    if (node.kind === 'list') {
      const members = node.items.map((item, index) => visit(item, below(path, BigInt(index)), item.span));
      return new Sequence(origin, members);
    }
    const entries = new Map<Scalar, Item>();
    node.entries.forEach(({ value, keySpan }, key) => {
      entries.set(key, visit(value, below(path, key), keySpan));
    });
    return new Mapping(origin, entries);
  };
  return visit(root, path, root.span);
}

export function compileText(text: string, origin: Origin, settings: Settings): Literal | Template {
  const parts = parseParts(text, settings, origin.span, origin.path);
  if (!parts) return new Literal(origin, text);
  return parts.every((part) => typeof part === 'string')
    ? new Literal(origin, parts.join(''))
    : new Template(origin, text, parts);
}

/** A string's text as the model must spell it, so that it is not taken for references. */
export function escapeText(text: string, origin: Origin, settings: Settings): string | undefined {
  const opens = [settings.reference_sentinels[0], settings.export_sentinels[0]];
  const escaped = opens.reduce(
    (sofar, open) => sofar.split(open).join(settings.escape_character + open),
    text,
  );
  const item = new Diagnostics().attempt(() => compileText(escaped, origin, settings));
  return item instanceof Literal && item.value === text ? escaped : undefined;
}

/** Items for data that is rendered already, such as a query's answer: its strings stay as they are. */
export function quote(node: Node, path: string): Item {
  const origin = { span: node.span, path };
  if (node.kind === 'scalar') return new Literal(origin, node.value);
  if (node.kind === 'list')
    return new Sequence(
      origin,
      node.items.map((item) => quote(item, path)),
    );
  return new Mapping(origin, new Map([...node.entries].map(([key, { value }]) => [key, quote(value, path)])));
}
