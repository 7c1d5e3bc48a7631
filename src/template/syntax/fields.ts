import {
  type Diagnostics,
  describeType,
  type Entry,
  isTruthy,
  type MapNode,
  type Node,
  nearest,
  type Span,
  toText,
  toValue,
  type Value,
} from '../../document/index.ts';

/** The keys that a map may have. */
export interface Layout<Field extends string> {
  /** What messages call the map, as in "a resource". */
  readonly of: string;
  /** Maps each key, as this dialect spells it, to its field. */
  readonly keys: Readonly<Record<string, Field>>;
  /** Heat ignores unknown keys in this map, so they cause only a warning. */
  readonly lenient?: boolean;
  /** The hint for a key that belongs to another template version. */
  hintFor?(key: string): string | undefined;
}

export type Fields<Field extends string> = Partial<Record<Field, Entry>>;

/** Builds a layout's `keys` for fields whose keys are the same as their names. */
export function keysNamed<const Field extends string>(...fields: readonly Field[]): Record<string, Field> {
  return Object.fromEntries(fields.map((field) => [field, field]));
}

/**
 * Reads a map's known keys. A misspelt key is reported and then read as the intended one, so it causes one
 * error.
 */
export function readFields<Field extends string>(
  node: Node,
  layout: Layout<Field>,
  found: Diagnostics,
): Fields<Field> | undefined {
  if (node.kind !== 'map') return reportType(node, capitalised(layout.of), 'a map', found);
  const known = new Map(Object.entries(layout.keys));
  const fields: Fields<Field> = {};
  for (const [key, entry] of node.entries) {
    const field =
      known.get(String(key)) ?? known.get(reportUnknownKey(String(key), entry.keySpan, node, layout, found));
    if (field) fields[field] = entry;
  }
  return fields;
}

/** Reports an unknown key. Returns the key that was probably meant, or "". */
function reportUnknownKey(
  key: string,
  span: Span,
  map: MapNode,
  layout: Layout<string>,
  found: Diagnostics,
): string {
  const keys = Object.keys(layout.keys);
  const versionHint = layout.hintFor?.(key);
  const intended = versionHint
    ? undefined
    : nearest(
        key,
        keys.filter((other) => !map.entries.has(other)),
      );
  const hint = versionHint ?? (intended ? `Did you mean "${intended}"?` : `The keys are ${keys.join(', ')}.`);
  if (layout.lenient) {
    found.warn('ignored-key', `The key "${key}" means nothing in ${layout.of}, and is ignored.`, {
      span,
      hint,
    });
    return '';
  }
  found.error('unknown-key', `${capitalised(layout.of)} cannot have the key "${key}".`, {
    span,
    hint,
    facts: { key },
  });
  return intended ?? '';
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function reportType(node: Node, subject: string, wanted: string, found: Diagnostics): undefined {
  found.error('bad-structure', `${subject} must be ${wanted}, not ${describeNode(node)}.`, {
    span: node.span,
  });
  return undefined;
}

function describeNode(node: Node): string {
  if (node.kind !== 'scalar') return `a ${node.kind}`;
  return node.value === null ? 'empty' : describeType(node.value);
}

/** The entries of a section that maps names to definitions. An empty value of any type has none. */
export function namedEntries(
  section: Entry | undefined,
  subject: string,
  found: Diagnostics,
): [string, Entry][] {
  const node = section?.value;
  if (node?.kind === 'map') return [...node.entries].map(([key, entry]) => [String(key), entry]);
  if (node && isTruthy(toValue(node))) reportType(node, subject, 'a map', found);
  return [];
}

export function contentOf(entry: Entry | undefined): Value {
  return entry ? toValue(entry.value) : null;
}

/** The text of a description or label. Heat accepts a value of any type there. */
export function textOf(entry: Entry | undefined): string | undefined {
  const value = contentOf(entry);
  return value === null ? undefined : toText(value);
}

export function stringIn(node: Node | undefined): string | undefined {
  return node?.kind === 'scalar' && typeof node.value === 'string' ? node.value : undefined;
}
