import { Diagnostics, dict, Source, toNode, type Value } from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import { compile } from '../tree/compile.ts';
import { Mapping } from '../tree/items.ts';
import type { Definition } from './definition.ts';
import type { Model } from './model.ts';

const AUTOMATIC = new Source('(automatic parameters)', '').span(0);

/** What a node has before its classes: `_reclass_`, and its own values under the `scalar_parameters` key. */
export function automaticParameters(
  node: Definition,
  environment: Value,
  { settings, merger }: Model,
): Mapping {
  const values: Record<string, Value> = settings.automatic_parameters
    ? { _reclass_: dict({ name: nameParts(node.name, settings), environment }) }
    : {};
  const found = new Diagnostics();
  const automatic = compile(toNode(dict(values), AUTOMATIC), '', settings, found) as Mapping;
  found.throwIfErrors();

  const key = settings.scalar_parameters;
  if (key === '') return automatic;
  const early = node.parameters.entries.get(key) ?? new Mapping({ span: node.span, path: key }, new Map());
  return merger.once([automatic, new Mapping(automatic, new Map([[key, early]]))]);
}

function nameParts(full: string, settings: Settings): Value {
  if (!settings.node_name_parts) return dict({ full, short: full.split('.')[0] ?? '' });
  const parts = settings.compose_node_name ? full.split('.') : [full];
  return dict({ full, parts, path: parts.join('/'), short: parts.at(-1) ?? '' });
}
