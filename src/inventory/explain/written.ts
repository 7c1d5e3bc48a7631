import type { Value } from '../../document/index.ts';
import { type Item, Layers, Literal, Sequence, Template } from '../tree/items.ts';

/** An item of one file as its data, with the references left as they are written. */
export function writtenValue(item: Item): Value {
  if (item instanceof Literal) return item.value;
  if (item instanceof Template) return item.written;
  if (item instanceof Sequence) return item.members.map(writtenValue);
  if (item instanceof Layers) return writtenValue(item.layers.at(-1)?.item as Item);
  return new Map([...item.entries].map(([key, member]) => [key, writtenValue(member)]));
}

export function templatesIn(item: Item): Template[] {
  if (item.isStatic || item instanceof Literal) return [];
  if (item instanceof Template) return [item];
  return (item instanceof Layers ? item.layers.map((layer) => layer.item) : item.members).flatMap(
    templatesIn,
  );
}
