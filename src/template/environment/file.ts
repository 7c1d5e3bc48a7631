import {
  type Diagnostics,
  type Entry,
  isTruthy,
  parseYaml,
  type Source,
  toValue,
} from '../../document/index.ts';
import { type Fields, keysNamed, readFields, reportType } from '../syntax/fields.ts';

const SECTIONS = {
  parameters: 'map',
  parameter_defaults: 'map',
  parameter_merge_strategies: 'map',
  resource_registry: 'map',
  encrypted_param_names: 'list',
  event_sinks: 'list',
} as const;

type Section = keyof typeof SECTIONS;

export const ENVIRONMENT_SECTIONS = Object.keys(SECTIONS) as readonly Section[];

/** One environment file's sections, without those that are empty or wrong. */
export type EnvironmentFile = Fields<Section>;

export function readEnvironmentFile(source: Source, found: Diagnostics): EnvironmentFile {
  const root = found.attempt(() => parseYaml(source, { warnings: found, textKeys: true }));
  if (!root || (root.kind === 'scalar' && root.value === null)) return {};
  const keys = keysNamed(...ENVIRONMENT_SECTIONS);
  const sections = readFields(root, { of: 'an environment', keys }, found) ?? {};
  const usable = Object.entries(sections).filter(([name, entry]) => isUsable(name as Section, entry, found));
  return Object.fromEntries(usable);
}

function isUsable(name: Section, { keySpan, value: node }: Entry, found: Diagnostics): boolean {
  const value = toValue(node);
  if (value === null) {
    found.error('bad-structure', `The section ${name} is empty.`, {
      span: keySpan,
      hint: 'Remove it, or write {}.',
    });
  } else if (isTruthy(value) && node.kind !== SECTIONS[name] && name !== 'parameter_merge_strategies') {
    reportType(node, `The section ${name}`, `a ${SECTIONS[name]}`, found);
  }
  return isTruthy(value) && node.kind === SECTIONS[name];
}

export function entriesIn(section: Entry | undefined): [string, Entry][] {
  const node = section?.value;
  return node?.kind === 'map' ? [...node.entries].map(([key, entry]) => [String(key), entry]) : [];
}
