import { Diagnostics, identical, toText } from '../../document/index.ts';
import type { Inventory } from '../inventory.ts';
import type { Mention } from '../model/definition.ts';
import type { Lineage } from '../model/lineage.ts';
import { type Item, Mapping } from '../tree/items.ts';

/** The keys that would get other values on a node if these mentions were gone. Those that only refer to them are not listed. */
export function keysThatDependOn(
  inventory: Inventory,
  lineage: Lineage,
  mentions: ReadonlySet<Mention>,
): string[] {
  const other = new Diagnostics().attempt(() => inventory.lineageWithout(lineage.node.name, mentions));
  if (!other) return [];
  const [evaluation, otherEvaluation] = [inventory.evaluate(lineage), inventory.evaluate(other)];

  const differing = (
    item: Item | undefined,
    otherItem: Item | undefined,
    keys: readonly string[],
  ): string[] => {
    if (item === otherItem) return [];
    if (item instanceof Mapping && otherItem instanceof Mapping) {
      return [...item.entries].flatMap(([key, member]) => {
        const otherMember = otherItem.entries.get(key);
        return member === otherMember ? [] : differing(member, otherMember, [...keys, toText(key)]);
      });
    }
    const isSame = item && otherItem && identical(evaluation.value(item), otherEvaluation.value(otherItem));
    return isSame ? [] : [keys.join(inventory.settings.delimiter)];
  };
  return differing(lineage.parameters, other.parameters, []);
}
