import { fromPlain, type PlainObject, toText } from '../../document/index.ts';

interface Membership {
  add(item: string): Promise<unknown>;
  remove(item: string): Promise<unknown>;
}

/** Turns one set into another, a call for each item. */
export async function reconcile(
  present: readonly string[],
  wanted: readonly string[],
  { add, remove }: Membership,
): Promise<void> {
  for (const item of new Set(wanted)) if (!present.includes(item)) await add(item);
  for (const item of new Set(present)) if (!wanted.includes(item)) await remove(item);
}

/** For services that take only text as the values of a map. */
export function asTexts(map: PlainObject): Record<string, string> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, toText(fromPlain(value))]));
}

/** The keys that one of the `earlier` maps has and `map` lacks. */
export function droppedKeys(map: object, earlier: readonly (object | undefined)[]): string[] {
  const keys = new Set(earlier.flatMap((one) => Object.keys(one ?? {})));
  return [...keys].filter((key) => !Object.hasOwn(map, key));
}
