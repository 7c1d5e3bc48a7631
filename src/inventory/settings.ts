import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import {
  type Diagnostics,
  didYouMean,
  fail,
  isList,
  isScalar,
  isTruthy,
  type Node,
  parseYaml,
  readSource,
  type Span,
  toText,
  toValue,
} from '../document/index.ts';

export const CONFIG_FILE = 'reclass-config.yml';

/** A setting's text, and where it was written unless that was the command line. */
export interface Written {
  readonly text: string;
  readonly span?: Span;
}

type Sentinels = readonly [open: string, close: string];

/** Under the names that the configuration file gives them. */
export const DEFAULT_SETTINGS = {
  storage_type: 'yaml_fs',
  inventory_base_uri: '.',
  nodes_uri: 'nodes',
  classes_uri: 'classes',
  compose_node_name: false,
  default_environment: 'base',
  automatic_parameters: true,
  scalar_parameters: '',

  class_mappings: [] as readonly Written[],
  class_mappings_match_path: false,
  ignore_class_notfound: false,
  ignore_class_notfound_regexp: [{ text: '.*' }] as readonly Written[],
  ignore_class_notfound_warning: true,

  allow_scalar_over_dict: false,
  allow_scalar_over_list: false,
  allow_list_over_scalar: false,
  allow_dict_over_scalar: false,
  allow_none_override: false,
  strict_constant_parameters: true,
  ignore_overwritten_missing_references: true,
  inventory_ignore_failed_node: false,
  inventory_ignore_failed_render: false,

  delimiter: ':',
  escape_character: '\\',
  dict_key_override_prefix: '~',
  dict_key_constant_prefix: '=',
  reference_sentinels: ['${', '}'] as Sentinels,
  export_sentinels: ['$[', ']'] as Sentinels,

  output: 'yaml',
  pretty_print: true,
  group_errors: true,
  applications_postfix: '_hosts',

  // Not in reclass 1.7. Each would change one of its results, so each is off.
  node_name_parts: false,
  reference_defaults: false,
  inventory_answers_queries: false,
  list_hostvars: false,
};

export type Settings = Readonly<typeof DEFAULT_SETTINGS>;
type Name = keyof Settings;

const MAY_BE_EMPTY: readonly Name[] = ['scalar_parameters', 'applications_postfix', 'default_environment'];

/** Where the configuration may be, in order. Hearth's own commands first look in the model's folder, `base`. */
export function configPlaces(base?: string): string[] {
  return [base ?? [], '.', homedir(), '/etc/reclass'].flat().map((folder) => join(folder, CONFIG_FILE));
}

export function findConfigFile(base?: string): string | undefined {
  return configPlaces(base).find(existsSync);
}

/** For Hearth's own commands. */
export function settingsFor(given: Partial<Settings>, warnings: Diagnostics): Settings {
  return {
    ...DEFAULT_SETTINGS,
    ...readConfigFile(findConfigFile(given.inventory_base_uri), warnings),
    ...given,
  };
}

/** Other programs keep their own keys in this file, so an unknown key counts only if it looks like a slip. */
export function readConfigFile(path: string | undefined, warnings: Diagnostics): Partial<Settings> {
  if (path === undefined) return {};
  const root = parseYaml(readSource(path));
  if (root.kind === 'scalar' && root.value === null) return {};
  if (root.kind !== 'map') fail('bad-setting', 'The configuration must be a map.', { span: root.span });

  const settings: Record<string, unknown> = {};
  for (const [key, { keySpan, value }] of root.entries) {
    const name = toText(key);
    if (Object.hasOwn(DEFAULT_SETTINGS, name)) {
      const setting = readSetting(name as Name, value);
      if (setting !== undefined) settings[name] = setting;
      continue;
    }
    const hint = didYouMean(name, Object.keys(DEFAULT_SETTINGS));
    if (hint)
      warnings.warn('unknown-setting', `The setting "${name}" does nothing.`, { span: keySpan, hint });
  }
  return settings;
}

function readSetting(name: Name, node: Node): Settings[Name] | undefined {
  const refuse = (shape: string): never =>
    fail('bad-setting', `The setting "${name}" must be ${shape}.`, { span: node.span });
  const text = (part: Node): string => {
    const value = toValue(part);
    if (!isScalar(value) || value === null) return refuse('text');
    return value === '' && !MAY_BE_EMPTY.includes(name) ? refuse('more than an empty string') : toText(value);
  };

  const value = toValue(node);
  const standard = DEFAULT_SETTINGS[name];
  if (typeof standard === 'boolean') return isTruthy(value);
  if (value === null || (value === false && name === 'scalar_parameters')) return undefined;
  if (typeof standard === 'string') return text(node);

  const items = node.kind === 'list' ? node.items : [node];
  if (!name.endsWith('_sentinels')) return items.map((item) => ({ text: text(item), span: item.span }));
  const [open, close] = items;
  return isList(value) && open && close ? [text(open), text(close)] : refuse('a list of two strings');
}
