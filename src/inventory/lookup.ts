import { Diagnostics, Failure, parseYaml, Source, toText, type Value } from '../document/index.ts';
import type { Inventory } from './inventory.ts';
import { byRootCause, type FailedNode } from './model/failures.ts';
import { Broken, Missing } from './render/shape.ts';
import type { Settings } from './settings.ts';
import { splitPath } from './syntax/path.ts';
import { modelYaml } from './syntax/scalars.ts';
import { itemsAt } from './tree/items.ts';

/**
 * Renders one value of a node, and only what that needs: the rest of the node need not render.
 * @returns a reader, which gives `undefined` for a key that the node lacks.
 */
export function valuesOf(inventory: Inventory, name: string): (keys: readonly string[]) => Value | undefined {
  const read = readerOf(inventory, name);
  return (keys) => {
    const outcome = read(keys);
    if ('problems' in outcome) throw new Failure(byRootCause([outcome], inventory.model));
    return outcome.value;
  };
}

/** As `valuesOf`, for a caller that collects the failures of many nodes. */
export function readerOf(
  inventory: Inventory,
  name: string,
): (keys: readonly string[]) => { value: Value | undefined } | FailedNode {
  const lineage = inventory.lineage(name);
  const evaluation = inventory.evaluate(lineage);
  return (keys) => {
    const item = evaluation.locate(keys);
    if (item instanceof Missing && !(item.reached instanceof Broken)) return { value: undefined };
    const value = item instanceof Missing ? undefined : evaluation.value(item);
    const { problems } = evaluation;
    return problems.length === 0 ? { value } : { name, problems, order: lineage.order };
  };
}

/**
 * The keys that a user means by `path`. A key may itself contain the delimiter, as `bind:80` or an IPv6 address
 * does, so the node's own keys decide where the path splits. A delimiter after a backslash never splits it.
 */
export function keysNamedBy(inventory: Inventory, name: string, path: string): readonly string[] {
  const { delimiter } = inventory.settings;
  const pieces = splitPath(path, inventory.settings);
  const evaluation = inventory.evaluate(inventory.lineage(name));
  const exists = (keys: readonly string[]): boolean => !(evaluation.locate(keys) instanceof Missing);

  function search(found: readonly string[], rest: readonly string[]): readonly string[] | undefined {
    if (rest.length === 0) return found;
    for (let length = 1; length <= rest.length; length++) {
      const written = rest.slice(0, length).join(delimiter);
      for (const keys of readingsOf(written, inventory.settings)) {
        const whole = exists([...found, ...keys]) && search([...found, ...keys], rest.slice(length));
        if (whole) return whole;
      }
    }
    return undefined;
  }
  return exists(pieces) ? pieces : (search([], pieces) ?? pieces);
}

/** The keys that one part of a typed path may stand for, the likeliest first. */
function* readingsOf(written: string, settings: Settings): Generator<string[]> {
  const { delimiter } = settings;
  yield [written];
  if (written.includes(`\\${delimiter}`)) yield [written.replaceAll(`\\${delimiter}`, delimiter)];
  // A diff prints an element as `rules[1]`.
  if (/\[\d+\]$/.test(written)) yield written.slice(0, -1).split(/\]?\[/);
  // A file's `on:` may be the key True, and its `0644:` the key 420.
  const source = new Source('(key)', written);
  const node = new Diagnostics().attempt(() => parseYaml(source, modelYaml(settings)));
  if (written !== '' && node?.kind === 'scalar' && typeof node.value !== 'string') yield [toText(node.value)];
}

/** Whether any class or node gives the key a value. */
export function isSetAnywhere({ model }: Inventory, keys: readonly string[]): boolean {
  return [...model.storage.classes.values(), ...model.storage.nodes.values()].some((file) => {
    const definition = model.attempt(file);
    return !(definition instanceof Failure) && itemsAt(definition.parameters, keys).length > 0;
  });
}
