import type { Settings } from '../settings.ts';
import { splitPath } from '../syntax/path.ts';
import { isEvidentlyPlain, isSecretName, isSecretPath } from '../syntax/secret-names.ts';
import { type Item, Layers, Literal, type Mapping, Template } from '../tree/items.ts';

/** What one file's parameters say about secrets, whether or not a later file overrides them. */
export interface WrittenSecrets {
  /** The secrets that are made from references. */
  readonly templates: Template[];
  /** The secrets that are odd enough to be recognised wherever they were pasted. */
  readonly distinctive: string[];
  hasQuery: boolean;
}

const MIN_DISTINCTIVE_LENGTH = 8;
/** A password such as `openstack` is also the name of much else. */
const WORD = /^[a-z]+$/;

const known = new WeakMap<Mapping, WrittenSecrets>();

export function writtenSecrets(parameters: Mapping, settings: Settings): WrittenSecrets {
  let found = known.get(parameters);
  if (!found) {
    found = { templates: [], distinctive: [], hasQuery: false };
    collect(parameters, found, settings);
    known.set(parameters, found);
  }
  return found;
}

/** The keys under which an item was written, without their prefixes. */
export function keysOf({ path }: Item, settings: Settings): string[] {
  const prefixes = [settings.dict_key_override_prefix, settings.dict_key_constant_prefix];
  return splitPath(path, settings).map((key) => (prefixes.includes(key.charAt(0)) ? key.slice(1) : key));
}

export function partsOf(item: Item): readonly Item[] {
  if (item instanceof Literal || item instanceof Template) return [];
  return item instanceof Layers ? item.layers.map((layer) => layer.item) : item.members;
}

function collect(item: Item, found: WrittenSecrets, settings: Settings): void {
  if (item instanceof Template) {
    if (isSecretPath(keysOf(item, settings))) found.templates.push(item);
    found.hasQuery ||= item.parts.some((part) => typeof part !== 'string' && part.kind === 'query');
  } else if (item instanceof Literal && typeof item.value === 'string' && isDistinctive(item.value)) {
    if (isSecretName(keysOf(item, settings).at(-1) ?? '')) found.distinctive.push(item.value);
  }
  for (const part of partsOf(item)) collect(part, found, settings);
}

function isDistinctive(text: string): boolean {
  return text.length >= MIN_DISTINCTIVE_LENGTH && !WORD.test(text) && !isEvidentlyPlain(text);
}
