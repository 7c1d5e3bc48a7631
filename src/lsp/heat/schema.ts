import { CompletionItemKind } from 'vscode-languageserver';
import { toText } from '../../document/index.ts';
import { notesOn } from '../../editors/index.ts';
import { type Property, propertyAt, type Schema } from '../../resources/index.ts';
import type { Constraint } from '../../template/index.ts';
import { paragraphs, plain } from '../text/markdown.ts';
import type { Key } from '../text/places.ts';
import { BOOLEANS, type Name, values } from './name.ts';

/**
 * The keys or values that a schema allows at a path.
 * @param more Gives a further paragraph about a key.
 */
export function schemaNames(
  schema: Schema,
  keys: readonly Key[],
  isKey: boolean,
  more?: (key: string) => string | undefined,
): Name[] {
  const property = keys.reduce<Property | undefined>(
    (above, key) => (typeof key === 'number' ? above?.items : propertyAt(above?.fields ?? {}, key)),
    { type: 'map', fields: schema },
  );
  if (!property) return [];
  if (!isKey) return property.type === 'boolean' ? BOOLEANS : allowedValues(property.constraints ?? []);
  return Object.entries(property.fields ?? {}).map(([label, field]) => ({
    label,
    kind: CompletionItemKind.Property,
    detail: field.required && field.default === undefined ? `${field.type}, required` : field.type,
    doc: () => paragraphs(plain(notesOn(field)), more?.(label)),
    isDeprecated: field.support === 'deprecated',
    isHidden: field.support === 'hidden' || field.renamedTo !== undefined || field.unimplemented,
  }));
}

export function allowedValues(constraints: readonly Constraint[]): Name[] {
  return values(constraints.flatMap((each) => (each.kind === 'values' ? each.allowed.map(toText) : [])));
}
