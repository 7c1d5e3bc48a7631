import { Diagnostics, dict, Source, toNode, type Value } from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import type { Settings } from '../settings.ts';
import { compile } from '../tree/compile.ts';
import { Mapping } from '../tree/items.ts';
import type { Definition } from './definition.ts';
import type { Model } from './model.ts';
import type { ModelFile } from './storage.ts';

const AUTOMATIC = new Source('(automatic parameters)', '').span(0);

/** What a node has before its classes: the facts, `_reclass_`, and its own values under `scalar_parameters`. */
export function automaticParameters(
  file: ModelFile,
  node: Definition,
  environment: Value,
  { settings, merger, facts }: Model,
): Mapping {
  const values: Record<string, Value> = settings.automatic_parameters
    ? { _reclass_: identity(nameOf(file, settings), environment, settings) }
    : {};
  const found = new Diagnostics();
  const automatic = compile(toNode(dict(values), AUTOMATIC), '', settings, found) as Mapping;
  found.throwIfErrors();

  const maps = facts ? [facts, automatic] : [automatic];
  const key = settings.scalar_parameters;
  if (key !== '') {
    const early = node.parameters.entries.get(key) ?? new Mapping({ span: node.span, path: key }, new Map());
    maps.push(new Mapping(automatic, new Map([[key, early]])));
  }
  return merger.once(maps);
}

/** The keys are in each implementation's own order, which shows where a template loops over them. */
function identity(name: Value, environment: Value, settings: Settings): Value {
  return dialectOf(settings).nameParts === 'folders'
    ? dict({ environment, name })
    : dict({ name, environment });
}

function nameOf(file: ModelFile, settings: Settings): Value {
  const full = file.name;
  const parts = partsOf(file, settings);
  if (!parts) return dict({ full, short: full.split('.')[0] ?? '' });
  const [short, path] = [parts.at(-1) ?? '', parts.join('/')];
  return dialectOf(settings).nameParts === 'dots'
    ? dict({ full, short, path, parts })
    : dict({ full, parts, path, short });
}

function partsOf({ name, folders, stem }: ModelFile, settings: Settings): string[] | undefined {
  const { compose_node_name: isComposed, reclass_rs_compat_flags: flags } = settings;
  switch (dialectOf(settings).nameParts) {
    case 'none':
      if (!settings.node_name_parts) return undefined;
      return isComposed ? name.split('.') : [name];
    case 'dots':
      return name.split('.');
    case 'folders':
      if (isComposed && flags.includes('ComposeNodeNameLiteralDots')) return name.split('.');
      return name === stem ? [stem] : [...folders, stem];
  }
}
