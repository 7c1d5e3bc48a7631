import { Diagnostics, type Node, type Scalar, type Span, toText } from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import { parseParts } from '../syntax/reference.ts';
import { type Item, Literal, Mapping, type Origin, Sequence, Template } from './items.ts';

/** Items for a file's data. Keys are left as written: see `Merger.prepare`. */
export function compile(root: Node, path: string, settings: Settings, found: Diagnostics): Item {
  const compileString = (text: string, origin: Origin): Item =>
    found.attempt(() => compileText(text, origin, settings)) ?? new Literal(origin, text);
  return toItem(root, path, settings, compileString);
}

/** Items for data that is rendered already, such as a query's answer: its strings stay as they are. */
export function quote(root: Node, path: string, settings: Settings): Item {
  return toItem(root, path, settings, (text, origin) => new Literal(origin, text));
}

function toItem(
  root: Node,
  path: string,
  { delimiter }: Settings,
  fromString: (text: string, origin: Origin) => Item,
): Item {
  const below = (above: string, key: Scalar): string =>
    above === '' ? toText(key) : above + delimiter + toText(key);

  const visit = (node: Node, path: string, keySpan: Span): Item => {
    if (node.kind === 'scalar') {
      const origin = { span: node.span, path };
      return typeof node.value === 'string'
        ? fromString(node.value, origin)
        : new Literal(origin, node.value);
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
