import { Failure, type Value } from '../document/index.ts';
import type { Inventory } from './inventory.ts';
import { byRootCause } from './render/causes.ts';
import { Broken, Missing } from './render/shape.ts';
import { itemsAt } from './tree/items.ts';

/**
 * Renders one value of a node, and only what that needs: the rest of the node need not render.
 * @returns a reader, which gives `undefined` for a key that the node lacks.
 */
export function valuesOf(inventory: Inventory, name: string): (keys: readonly string[]) => Value | undefined {
  const lineage = inventory.lineage(name);
  const evaluation = inventory.evaluate(lineage);
  return (keys) => {
    const item = evaluation.find(keys);
    if (item instanceof Missing && !(item.reached instanceof Broken)) return undefined;
    const value = item instanceof Missing ? undefined : evaluation.value(item);
    const { problems } = evaluation;
    if (problems.length === 0) return value;
    throw new Failure(byRootCause([{ name, problems, order: lineage.order }], inventory.model));
  };
}

/** Whether any class or node gives the key a value. */
export function isSetAnywhere({ model }: Inventory, keys: readonly string[]): boolean {
  return [...model.storage.classes.values(), ...model.storage.nodes.values()].some((file) => {
    const definition = model.attempt(file);
    return !(definition instanceof Failure) && itemsAt(definition.parameters, keys).length > 0;
  });
}
