import { listed, toText } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { templatesIn } from '../explain/written.ts';
import type { Definition } from '../model/definition.ts';
import { misspeltAs } from '../model/failures.ts';
import type { Survey } from '../survey.ts';
import { referencesIn } from '../syntax/reference.ts';
import { type Item, layersOf, Mapping, Template } from '../tree/items.ts';
import { isOverridesClass } from './classes.ts';
import type { Finding, IsNew } from './finding.ts';

/** By convention, the map whose keys exist only to be referred to. */
const REFERRED_MAP = '_param';

/** A key, with the classes that set it and the keys below it. */
interface KeyTree {
  readonly setters: Definition[];
  readonly below: Map<string, KeyTree>;
  /** A class gives it a reference, which may bring in keys that are not listed here. */
  isReference?: boolean;
}

/** A key that only one file sets, and that no reference reads. */
interface LoneKey {
  readonly keys: readonly string[];
  readonly item: Item;
  readonly replaces: boolean;
  readonly siblings: ReadonlyMap<string, KeyTree>;
}

/** Values that look meant to override a key, where no other class sets that key and no reference reads it. */
export function idleOverrides(survey: Survey, definitions: readonly Definition[], isNew: IsNew): Finding[] {
  const { model, settings } = survey.inventory;
  const classes = model.allClasses();
  const isClass = new Set(classes);
  const root: KeyTree = { setters: [], below: new Map() };
  for (const each of classes) noteSetter(root, each.parameters, each);
  const isRead = readerOf([...new Set([...classes, ...definitions])], settings.delimiter);

  const mergesBefore = (earlier: Definition, file: Definition): boolean =>
    survey.cohorts.some(({ lineage: { order }, nodes }) => {
      const position = isClass.has(file)
        ? order.indexOf(file)
        : nodes.includes(file.name)
          ? order.length
          : -1;
      return order.slice(0, Math.max(position, 0)).includes(earlier);
    });

  const uses = new Map<string, number>();
  countUses(root, uses);
  // Many nodes set the same keys.
  const nearKeys = new Map<string, string[]>();
  const meantBy = ({ keys, siblings }: LoneKey, file: Definition): string | undefined => {
    const word = keys.at(-1) ?? '';
    // A key with a digit, such as `apiv2` beside `api`, is one of a series. And a slip is the rarer spelling.
    if (/\d/.test(word)) return undefined;
    const path = keys.join('\0');
    if (!nearKeys.has(path)) nearKeys.set(path, misspeltAs(word, siblings.keys()));
    return nearKeys.get(path)?.find((key) => {
      const { setters = [] } = siblings.get(key) ?? {};
      const isCommoner = (uses.get(key) ?? 0) >= (uses.get(word) ?? 0);
      return isCommoner && !setters.includes(file) && setters.some((setter) => mergesBefore(setter, file));
    });
  };

  const idle = definitions.flatMap((file) =>
    loneKeys(file, file.parameters, root, []).flatMap((lone) => {
      const path = lone.keys.join(settings.delimiter);
      if (isRead(path)) return [];
      const meant = meantBy(lone, file);
      const isOverride =
        lone.replaces || isOverridesClass(file.name) || (!isClass.has(file) && lone.keys[0] === REFERRED_MAP);
      const isIdle = (meant !== undefined || isOverride) && isNew('idle-override', file.name, path);
      return isIdle ? { owner: file.name, path, span: lone.item.span, meant } : [];
    }),
  );
  return groupBy(idle, ({ path }) => path).map((group) => {
    const [{ path, span, meant }, ...others] = group;
    return {
      severity: 'warning',
      code: 'idle-override',
      message: `"${path}" in ${listed(
        group.map(({ owner }) => owner),
        1,
      )} overrides nothing: no other class sets it, and no reference reads it.`,
      span,
      concealed: true,
      related: others.map((each) => ({ span: each.span, message: each.owner })),
      hint:
        meant === undefined
          ? 'Remove it, unless a program reads it from the output.'
          : `Did you mean "${meant}"?`,
      changesValues: meant !== undefined,
    };
  });
}

/** How often each word is a key, at any level of any class. */
function countUses(tree: KeyTree, uses: Map<string, number>): void {
  for (const [key, branch] of tree.below) {
    uses.set(key, (uses.get(key) ?? 0) + branch.setters.length);
    countUses(branch, uses);
  }
}

function noteSetter(tree: KeyTree, map: Mapping, setter: Definition): void {
  for (const [key, member] of map.entries) {
    const branch: KeyTree = tree.below.get(toText(key)) ?? { setters: [], below: new Map() };
    tree.below.set(toText(key), branch);
    branch.setters.push(setter);
    for (const { item } of layersOf(member)) {
      if (item instanceof Mapping) noteSetter(branch, item, setter);
      else if (item instanceof Template) branch.isReference = true;
    }
  }
}

/** The outermost keys of a file that no other class sets. */
function loneKeys(
  file: Definition,
  map: Mapping,
  tree: KeyTree | undefined,
  above: readonly string[],
): LoneKey[] {
  const siblings = tree?.below ?? new Map<string, KeyTree>();
  return [...map.entries].flatMap(([key, member]) => {
    const keys = [...above, toText(key)];
    const branch = siblings.get(toText(key));
    const isShared = keys.join() === REFERRED_MAP || branch?.setters.some((setter) => setter !== file);
    return layersOf(member).flatMap(({ item, replaces = false }) => {
      if (!isShared) return [{ keys, item, replaces, siblings }];
      return item instanceof Mapping && !replaces && !branch?.isReference
        ? loneKeys(file, item, branch, keys)
        : [];
    });
  });
}

/** Tells whether any reference in these files may read the value at a path, a part of it, or a map that holds it. */
function readerOf(files: readonly Definition[], delimiter: string): (path: string) => boolean {
  const references = files
    .flatMap(({ parameters, exports, mentions }) => [
      parameters,
      exports,
      ...mentions.map(({ item }) => item),
    ])
    .flatMap(templatesIn)
    .flatMap(({ parts }) => referencesIn(parts));
  const prefixesOf = (keys: readonly string[]): string[] =>
    keys.map((_, at) => keys.slice(0, at + 1).join(delimiter));
  const fixed = references.flatMap(({ keys }) => (keys ? [keys] : []));
  const whole = new Set(fixed.map((keys) => keys.join(delimiter)));
  const passedThrough = new Set(fixed.flatMap(prefixesOf));
  // Of a path that is built from other references, only the text before the first is known.
  const starts = [
    ...new Set(
      references.flatMap(({ keys, parts: [first] }) => (keys ? [] : typeof first === 'string' ? first : '')),
    ),
  ];
  return (path) =>
    passedThrough.has(path) ||
    prefixesOf(path.split(delimiter)).some((prefix) => whole.has(prefix)) ||
    starts.some((start) => path.startsWith(start) || start.startsWith(path + delimiter));
}
