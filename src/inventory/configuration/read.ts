import {
  type Diagnostics,
  didYouMean,
  fail,
  isList,
  isScalar,
  isTruthy,
  type Node,
  parseYaml,
  type Source,
  type Span,
  toText,
  toValue,
} from '../../document/index.ts';
import {
  COMPATIBILITY_FLAGS,
  type CompatibilityFlag,
  DEFAULT_SETTINGS,
  DIALECT_NAMES,
  type DialectName,
  type SettingName,
  type Settings,
} from '../settings.ts';

export interface Configuration {
  readonly settings: Partial<Settings>;
  /** Where each setting is named. */
  readonly spans: ReadonlyMap<SettingName, Span>;
}

const MAY_BE_EMPTY: readonly SettingName[] = [
  'scalar_parameters',
  'applications_postfix',
  'default_environment',
];

/** reclass's switch against YAML aliases, of which Hearth writes none. */
const ALWAYS_ON = 'no_refs';

export function readConfiguration(source: Source, warnings: Diagnostics): Configuration {
  const settings: Record<string, unknown> = {};
  const spans = new Map<SettingName, Span>();
  const root = parseYaml(source);
  if (root.kind === 'scalar' && root.value === null) return { settings, spans };
  if (root.kind !== 'map') fail('bad-setting', 'The configuration must be a map.', { span: root.span });

  for (const [key, { keySpan: span, value }] of root.entries) {
    const name = toText(key);
    if (isSettingName(name)) {
      const setting = readSetting(name, value, warnings);
      if (setting !== undefined) settings[name] = setting;
      spans.set(name, span);
    } else if (name !== ALWAYS_ON) {
      const hint = didYouMean(name, Object.keys(DEFAULT_SETTINGS));
      // Other programs keep their own keys in this file, and those may be passwords.
      warnings.warn('unknown-setting', `There is no setting "${name}".`, { span, hint, concealed: true });
    }
  }
  return { settings, spans };
}

function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(DEFAULT_SETTINGS, name);
}

function readSetting(
  name: SettingName,
  node: Node,
  warnings: Diagnostics,
): Settings[SettingName] | undefined {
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
  if (name === 'dialect' && !DIALECT_NAMES.includes(value as DialectName))
    refuse(`one of ${DIALECT_NAMES.join(', ')}`);
  if (typeof standard === 'string') return text(node);

  const items = node.kind === 'list' ? node.items : [node];
  if (name === 'reclass_rs_compat_flags')
    return items.flatMap((item) => readFlag(text(item), item.span, warnings));
  if (!name.endsWith('_sentinels')) return items.map((item) => ({ text: text(item), span: item.span }));
  const [open, close] = items;
  return isList(value) && open && close ? [text(open), text(close)] : refuse('a list of two strings');
}

/** A flag may also be written in lower case, with dashes or underscores between its words. */
function readFlag(written: string, span: Span, warnings: Diagnostics): CompatibilityFlag[] {
  const name = written.replace(/(?:^|[-_])(.)/g, (_, initial: string) => initial.toUpperCase());
  const flags = COMPATIBILITY_FLAGS.filter((flag) => flag === name);
  if (flags.length === 0) {
    const hint = `The flags are ${COMPATIBILITY_FLAGS.join(' and ')}.`;
    warnings.warn('unknown-setting', `There is no compatibility flag "${written}".`, { span, hint });
  }
  return flags;
}
