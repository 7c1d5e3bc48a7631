import { type Dict, isDict, keyText, locate, type Value } from '../document/index.ts';
import { type Explanation, explainKey, type Inventory, NodeSecrets } from '../inventory/index.ts';
import { textOf } from './stacks.ts';
import type * as Wire from './wire.ts';

export function parametersOf(
  inventory: Inventory,
  node: string,
  showsSecrets: boolean,
): readonly Wire.ParameterKey[] {
  const { parameters } = inventory.render(node);
  const entriesOf = (map: Dict): Wire.ParameterKey[] =>
    [...map].map(([key, value]) => ({
      name: keyText(key),
      ...(isDict(value) && value.size > 0 ? { members: entriesOf(value) } : { text: textOf(value) }),
    }));
  return entriesOf(
    showsSecrets ? parameters : (new NodeSecrets(inventory, node).mask([], parameters) as Dict),
  );
}

export function explanationOf(
  inventory: Inventory,
  node: string,
  keys: readonly string[],
  showsSecrets: boolean,
): Wire.Explanation {
  const secrets = showsSecrets ? undefined : new NodeSecrets(inventory, node);

  function describe({ key, keys: path, value, settings, references }: Explanation): Wire.Explanation {
    const shown = (one: Value): string => textOf(secrets ? secrets.mask(path, one) : one);
    return {
      key,
      text: value === undefined ? '' : shown(value),
      settings: settings.map(({ owner = '', span, written, outcome }) => ({
        owner,
        outcome,
        place: locate(span),
        written: shown(written),
      })),
      references: references.map(describe),
    };
  }
  return describe(explainKey(inventory, node, keys).explanation);
}
