import { Failure, type Value } from '../document/index.ts';
import type { Inventory } from './inventory.ts';
import { byRootCause, type FailedNode } from './model/failures.ts';
import { Broken, Missing } from './render/shape.ts';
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
    const item = evaluation.find(keys);
    if (item instanceof Missing && !(item.reached instanceof Broken)) return { value: undefined };
    const value = item instanceof Missing ? undefined : evaluation.value(item);
    const { problems } = evaluation;
    return problems.length === 0 ? { value } : { name, problems, order: lineage.order };
  };
}

/** Whether any class or node gives the key a value. */
export function isSetAnywhere({ model }: Inventory, keys: readonly string[]): boolean {
  return [...model.storage.classes.values(), ...model.storage.nodes.values()].some((file) => {
    const definition = model.attempt(file);
    return !(definition instanceof Failure) && itemsAt(definition.parameters, keys).length > 0;
  });
}
