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
  /** What the map is, as in "a resource". */
  readonly of: string;
  /** Each field by its spelling in this dialect. */
  readonly keys: Readonly<Record<string, Field>>;
  /** Heat passes over other keys here, so they are only worth a warning. */
  readonly lenient?: boolean;
  /** What to say of a key that only another version has. */
  hintFor?(key: string): string | undefined;
}

export type Fields<Field extends string> = Partial<Record<Field, Entry>>;

/** A layout's `keys` where each field is spelt as it is named. */
export function spelt<const Field extends string>(...fields: readonly Field[]): Record<string, Field> {
  return Object.fromEntries(fields.map((field) => [field, field]));
}

/** A key that is refused as a slip is then read as what it was meant to be, so that it causes one error. */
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
      known.get(String(key)) ?? known.get(reportStranger(String(key), entry.keySpan, node, layout, found));
    if (field) fields[field] = entry;
  }
  return fields;
}

/** Gives the key to read it as, or "". */
function reportStranger(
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

/** The entries of a section that maps names to definitions. Anything empty stands for none. */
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

/** A description or label, which Heat takes in any type. */
export function proseOf(entry: Entry | undefined): string | undefined {
  const value = contentOf(entry);
  return value === null ? undefined : toText(value);
}

export function stringIn(node: Node | undefined): string | undefined {
  return node?.kind === 'scalar' && typeof node.value === 'string' ? node.value : undefined;
}
