import { type Diagnostic, fail, spell, type Value } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import type { Inventory } from '../inventory.ts';
import { keysNamedBy, readerOf } from '../lookup.ts';
import { byRootCause, type FailedNode } from '../model/failures.ts';
import { NodeSecrets } from '../secrets/node-secrets.ts';
import { forEachNode } from './each-node.ts';

export interface ValuesRequest {
  readonly key: string;
  /** Names or globs. By default, every node. */
  readonly nodes?: readonly string[] | undefined;
  readonly showsSecrets?: boolean | undefined;
}

export interface KeyValues {
  /** The commonest first. */
  readonly values: readonly { readonly value: Value; readonly nodes: readonly string[] }[];
  /** The nodes that lack the key. */
  readonly unset: readonly string[];
  /** For the nodes on which it cannot be rendered. */
  readonly errors: readonly Diagnostic[];
}

/** One key on every node. Only that key is rendered, so a node may fail elsewhere. */
export function valuesAcrossNodes(given: Inventory, { key, nodes, showsSecrets }: ValuesRequest): KeyValues {
  const found: { name: string; keys: readonly string[]; value: Value }[] = [];
  const unset: string[] = [];
  const failures: FailedNode[] = [];
  const { inventory, errors } = forEachNode(given, nodes, (inventory, name) => {
    const keys = keysNamedBy(inventory, name, key);
    const outcome = readerOf(inventory, name)(keys);
    if ('problems' in outcome) failures.push(outcome);
    else if (outcome.value === undefined) unset.push(name);
    else found.push({ name, keys, value: outcome.value });
  });
  errors.push(...byRootCause(failures, inventory.model));
  if (found.length === 0 && errors.length === 0) {
    fail('no-such-key', `No node has "${key}".`, {
      hint: `Keys are joined by "${inventory.settings.delimiter}", from the top of the parameters.`,
    });
  }

  const values = groupBy(found, ({ value }) => spell(value)).map((group) => {
    const [{ name, keys, value }] = group;
    return {
      value: showsSecrets ? value : new NodeSecrets(inventory, name).mask(keys, value),
      nodes: group.map((each) => each.name),
    };
  });
  values.sort((left, right) => right.nodes.length - left.nodes.length);
  return { values, unset, errors };
}
