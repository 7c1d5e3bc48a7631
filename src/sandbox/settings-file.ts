import { existsSync } from 'node:fs';
import {
  Diagnostics,
  didYouMean,
  keyText,
  type Node,
  parseYaml,
  readSource,
  type Source,
} from '../document/index.ts';
import { type Check, flag, integer, invalid, oneOf, textUpTo, uuid } from './core/checks.ts';
import { Refusal } from './core/http.ts';
import { QUOTA_KEYS } from './core/quota.ts';
import { prefix, toBlock } from './neutron/addresses.ts';
import { PROFILES } from './profile.ts';
import type { Settings } from './settings.ts';

/** Reads one setting. It reports any problem, and returns what it could read. */
type Reader = (node: Node, key: string, problems: Diagnostics) => unknown;

const CODE = 'bad-sandbox-setting';

function isNull(node: Node): boolean {
  return node.kind === 'scalar' && node.value === null;
}

function scalar(check: Check<unknown>, asWritten = false): Reader {
  return (node, key, problems) => {
    const value = node.kind === 'scalar' ? (asWritten && node.spelling) || node.value : undefined;
    try {
      return check(value, `"${key}"`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return problems.error(CODE, error.message, { span: node.span });
    }
  };
}

function list(item: Reader): Reader {
  return (node, key, problems) => {
    if (node.kind === 'list') return node.items.map((child) => item(child, key, problems));
    return isNull(node) ? [] : problems.error(CODE, `"${key}" must be a list.`, { span: node.span });
  };
}

function map(fields: Readonly<Record<string, Reader>>): Reader {
  return (node, key, problems) => {
    if (isNull(node)) return {};
    if (node.kind !== 'map') return problems.error(CODE, `"${key}" must be a map.`, { span: node.span });
    const known = Object.keys(fields);
    const result: Record<string, unknown> = {};
    for (const [scalarKey, { keySpan, value }] of node.entries) {
      const field = keyText(scalarKey);
      const hint = didYouMean(field, known) ?? `The keys are: ${known.join(', ')}.`;
      if (known.includes(field)) result[field] = fields[field]?.(value, field, problems);
      else problems.error(CODE, `"${field}" is not a key of "${key}".`, { span: keySpan, hint });
    }
    return result;
  };
}

/** Reads a name. YAML's numbers and booleans, such as `22.04` and `no`, are taken as written. */
const name = scalar(textUpTo(255, 1), true);

/** A name alone, or a map with a name and more. */
function named(fields: Readonly<Record<string, Reader>>): Reader {
  return (node, key, problems) => {
    if (node.kind !== 'map') return { name: name(node, key, problems) };
    if (!node.entries.has('name'))
      problems.error(CODE, `Each of "${key}" needs a "name".`, { span: node.span });
    return map({ name, ...fields })(node, key, problems);
  };
}

const cidr: Check<string> = (value, field) => {
  const { first, last } = toBlock(prefix(value, field));
  return last - first >= 3n ? prefix(value, field) : invalid(field, 'it must be a range such as 10.8.0.0/24');
};

const count = (min: number): Reader => scalar(integer(min));

const readFile = map({
  images: list(named({ id: scalar(uuid), min_disk: count(0), min_ram: count(0) })),
  flavors: list(
    named({ id: name, vcpus: count(1), ram: count(1), disk: count(0), swap: count(0), ephemeral: count(0) }),
  ),
  networks: list(
    named({
      id: scalar(uuid),
      cidr: scalar(cidr),
      external: scalar(flag),
      shared: scalar(flag),
      subnets: list(named({ id: scalar(uuid), cidr: scalar(cidr), router: name })),
    }),
  ),
  routers: list(named({ id: scalar(uuid), gateway: name })),
  security_groups: list(named({ id: scalar(uuid) })),
  key_pairs: list(name),
  volume_types: list(named({ id: name, multiattach: scalar(flag) })),
  availability_zones: list(name),
  accept_unknown: list(scalar(oneOf('images', 'flavors', 'networks'))),
  quotas: map(Object.fromEntries(QUOTA_KEYS.map((key) => [key, count(-1)]))),
  admin: scalar(flag),
  profile: scalar(oneOf(...Object.keys(PROFILES))),
  default_egress: scalar(oneOf('all', 'none', 'https')),
});

/** The settings in these files, of which any may be missing. Lists are joined, and otherwise a later file wins. */
export function readSettings(...paths: string[]): Settings {
  const merged: Record<string, unknown> = {};
  for (const path of paths.filter(existsSync)) {
    for (const [key, value] of Object.entries(parseSettings(readSource(path)))) {
      if (Array.isArray(value)) merged[key] = [...((merged[key] ?? []) as unknown[]), ...value];
      else merged[key] = typeof value === 'object' ? { ...(merged[key] as object), ...value } : value;
    }
  }
  return merged;
}

export function parseSettings(source: Source): Settings {
  const problems = new Diagnostics();
  const settings = settingsIn(parseYaml(source), 'sandbox.yaml', problems);
  problems.throwIfErrors();
  return settings;
}

/** @param title What messages call the map of settings. */
export function settingsIn(node: Node, title: string, problems: Diagnostics): Settings {
  const given = readFile(node, title, problems) ?? {};
  const camelCase = (key: string): string =>
    key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(given as object).map(([key, value]) => [camelCase(key), value]));
}
