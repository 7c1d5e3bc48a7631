import type { Node, Span } from '../document/index.ts';

export const DIALECT_NAMES = ['reclass', 'kapitan', 'reclass-rs'] as const;
export type DialectName = (typeof DIALECT_NAMES)[number];

/** A setting's text, and where it was written unless that was the command line. */
export interface Written {
  readonly text: string;
  readonly span?: Span;
}

/** The switches with which reclass-rs does as Kapitan's fork does. */
export const COMPATIBILITY_FLAGS = ['ComposeNodeNameLiteralDots', 'NestedReferenceNullAsNone'] as const;
export type CompatibilityFlag = (typeof COMPATIBILITY_FLAGS)[number];

type Sentinels = readonly [open: string, close: string];

/** Under the names that the configuration file gives them. */
export const DEFAULT_SETTINGS = {
  dialect: 'reclass' as DialectName,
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

  // Only in reclass-rs.
  reclass_rs_compat_flags: [] as readonly CompatibilityFlag[],
  verbose_warnings: false,

  // Not in reclass 1.7. Each would change one of its results, so each is off.
  node_name_parts: false,
  reference_defaults: false,
  inventory_answers_queries: false,
  list_hostvars: false,
  class_wildcards: false,
};

export type SettingName = keyof typeof DEFAULT_SETTINGS;

/** What is given for one run, and has no place in a model's configuration. */
export interface RunOptions {
  /** The configuration file to read, in place of the one that would be found. */
  readonly configFile?: string;
  /** Parameters that every node has before its listed classes. Their strings are never references. */
  readonly facts?: Node;
  /** Replaces every node's own environment. */
  readonly environment?: string;
  /** Skip the classes that are missing, and mark the values that cannot be resolved. */
  readonly isLenient?: boolean;
}

export type Settings = Readonly<typeof DEFAULT_SETTINGS> & RunOptions;
