import { type Dict, isDict, isList, keyText, locate, type Value } from '../document/index.ts';
import { type Explanation, explainKey, type Inventory } from '../inventory/index.ts';
import { MASK, Secrets } from '../plan/index.ts';
import { textOf } from './stacks.ts';
import type * as Wire from './wire.ts';

/** reclass marks nothing as secret, so the names of keys are all that there is to go by. */
const SECRET_KEY = /passw|passphrase|secret|token|private|credential|(^|[_-])(pass|pwd|key|keys)$/i;

export function parametersOf(inventory: Inventory, node: string): readonly Wire.Entry[] {
  const { parameters } = inventory.render(node);
  const secrets = secretsAmong(parameters);
  const entriesOf = (map: Dict): Wire.Entry[] =>
    [...map].map(([key, value]) => ({
      name: keyText(key),
      ...(isDict(value) && value.size > 0 ? { members: entriesOf(value) } : { text: textOf(value) }),
    }));
  return entriesOf(masked(parameters, secrets) as Dict);
}

export function explanationOf(inventory: Inventory, node: string, keys: readonly string[]): Wire.Explanation {
  const { delimiter } = inventory.settings;
  const secrets = secretsAmong(inventory.render(node).parameters);
  const path = keys.map((key) => key.replaceAll(delimiter, `\\${delimiter}`)).join(delimiter);

  // What a secret refers to is a secret, whatever it is called.
  function describe(
    { key, value, settings, references }: Explanation,
    feedsSecret: boolean,
  ): Wire.Explanation {
    const isSecret = feedsSecret || key.split(delimiter).some((name) => SECRET_KEY.test(name));
    const shown = (one: Value): string => (isSecret ? MASK : textOf(masked(one, secrets)));
    return {
      key,
      text: value === undefined ? '' : shown(value),
      settings: settings.map(({ owner = '', span, written, outcome }) => ({
        owner,
        outcome,
        place: locate(span),
        written: shown(written),
      })),
      references: references.map((reference) => describe(reference, isSecret)),
    };
  }
  return describe(explainKey(inventory, node, path).explanation, false);
}

/** Only the longer texts are sought elsewhere, since a key such as `token_ttl: 60` would mask every 60. */
function secretsAmong(parameters: Dict): Secrets {
  const secrets = new Secrets();
  const collect = (value: Value, isSecret: boolean): void => {
    if (isDict(value))
      for (const [key, item] of value) collect(item, isSecret || SECRET_KEY.test(keyText(key)));
    else if (isList(value)) for (const item of value) collect(item, isSecret);
    else if (isSecret && typeof value === 'string' && value.length > 3) secrets.add(value);
  };
  collect(parameters, false);
  return secrets;
}

function masked(value: Value, secrets: Secrets, isSecret = false): Value {
  if (isDict(value))
    return new Map(
      [...value].map(([key, item]) => [
        key,
        masked(item, secrets, isSecret || SECRET_KEY.test(keyText(key))),
      ]),
    );
  if (isList(value)) return value.map((item) => masked(item, secrets, isSecret));
  if (isSecret) return MASK;
  return typeof value === 'string' ? secrets.redact(value) : value;
}
