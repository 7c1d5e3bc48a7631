import { Diagnostics, Failure, type Source } from '../../document/index.ts';
import { type Inventory, modelFiles, type Settings } from '../../inventory/index.ts';
import type { Occurrence } from '../language.ts';
import { distinctSpans, type Place, placesIn } from '../text/places.ts';
import { parseLeniently } from '../text/repair.ts';
import type { Files } from '../workspace/files.ts';
import { referencesIn } from './references.ts';

/** The keys under `parameters` that lead to a place, its own included, without the prefixes that steer a merge. */
export function parameterKeys({ keys, isKey, text }: Place, settings: Settings): string[] | undefined {
  if (keys[0] !== 'parameters' || !isKey || keys.some((key) => typeof key === 'number')) return undefined;
  const prefixes = [settings.dict_key_override_prefix, settings.dict_key_constant_prefix];
  return [...keys.slice(1).map(String), text].map((key) =>
    prefixes.includes(key.charAt(0)) ? key.slice(1) : key,
  );
}

export function sourcesWith(inventory: Inventory, files: Files, text: string): Source[] {
  return modelFiles(inventory)
    .flatMap(({ path }) => new Diagnostics().attempt(() => files.read(path)) ?? [])
    .filter((source) => source.text.includes(text));
}

/** Where any file of the model sets a key or refers to it, or to something under it. */
export function keyOccurrences(inventory: Inventory, files: Files, keys: readonly string[]): Occurrence[] {
  const { settings } = inventory;
  const own = keys.at(-1) ?? '';
  const startsWithKeys = (path: readonly string[]): boolean =>
    keys.every((key, index) => path[index] === key);
  return sourcesWith(inventory, files, own).flatMap((source) => {
    const places = placesIn(parseLeniently(source));
    const setters = places
      .filter((place) => {
        const path = place.text.endsWith(own) ? parameterKeys(place, settings) : undefined;
        return path?.length === keys.length && startsWithKeys(path);
      })
      .map(({ span }) => ({ ...span, start: span.end - own.length }));
    const uses = places
      .flatMap(({ span, isKey }) => (isKey ? [] : referencesIn(span, settings)))
      .filter((each) => startsWithKeys(each.keys) && (each.isClosed || each.keys.length > keys.length))
      .flatMap(({ spans }) => spans[keys.length - 1] ?? []);
    return [
      ...distinctSpans(setters).map((span) => ({ span, isDeclaration: true })),
      ...distinctSpans(uses).map((span) => ({ span, isDeclaration: false })),
    ];
  });
}

/** Where classes and nodes list a class. */
export function classOccurrences(inventory: Inventory, name: string): Occurrence[] {
  return modelFiles(inventory).flatMap((file) => {
    const definition = inventory.model.attempt(file);
    const mentions = definition instanceof Failure ? [] : definition.mentions;
    return mentions.filter((each) => each.name === name).map(({ span }) => ({ span, isDeclaration: false }));
  });
}
