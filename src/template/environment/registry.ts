import {
  compareText,
  type Diagnostics,
  didYouMean,
  type Entry,
  fail,
  type Span,
  toText,
  toValue,
} from '../../document/index.ts';
import { compilePattern, type Pattern } from '../../regex/index.ts';
import { isRemote, isTemplateName } from '../file-names.ts';
import { MAX_REGISTRY_STEPS } from '../limits.ts';
import { contentOf, reportType, stringIn } from '../syntax/fields.ts';
import { type EnvironmentFile, entriesIn } from './file.ts';

/** One entry of a resource registry: a type's name, which may end in `*`, and the type or file that it maps to. */
export interface Mapping {
  readonly name: string;
  readonly target: string;
  /** The position of the target. Heat's built-in aliases have none. */
  readonly span?: Span;
  /** The registry's `base_url`. Without it, a target file is relative to the environment file. */
  readonly base?: string | undefined;
}

/** An entry of the registry's `resources` section, which applies to the resources that match a name or pattern. */
interface Rule {
  readonly name: string;
  readonly pattern: Pattern | undefined;
  readonly mappings: ReadonlyMap<string, Mapping>;
  readonly hooks: readonly string[];
  readonly restrictedActions: readonly string[];
  /** The rules for the nested stack of a matching resource. */
  readonly inner: readonly Rule[];
}

/** The built-in type or file that a type resolves to, and the last mapping that was followed. */
export interface Resolution {
  readonly target: string;
  readonly via: Mapping | undefined;
}

/** Where an environment says that the copy of a remote file is. */
export interface Copy {
  readonly name: string;
  readonly base: string;
  readonly span: Span;
}

export const HOOKS = ['pre-create', 'pre-update', 'pre-delete', 'post-create', 'post-update', 'post-delete'];
export const RESTRICTED_ACTIONS = ['update', 'replace'];

const STOCK_ALIASES: readonly Mapping[] = [
  { name: 'OS::Quantum*', target: 'OS::Neutron*' },
  { name: 'OS::Heat::ScaledResource', target: 'AWS::EC2::Instance' },
  { name: 'OS::Metering::Alarm', target: 'OS::Aodh::Alarm' },
  ...[
    '',
    'Combination',
    'GnocchiResources',
    'GnocchiAggregationByMetrics',
    'GnocchiAggregationByResources',
  ].map((kind) => ({
    name: `OS::Ceilometer::${kind}Alarm`,
    target: `OS::Aodh::${kind}Alarm`,
  })),
];

/** The resource registry as one stack of a tree sees it. */
export class Registry {
  constructor(
    private readonly exact: ReadonlyMap<string, Mapping>,
    private readonly wildcards: readonly Mapping[],
    private readonly rules: readonly Rule[],
    /**
     * The mappings that led to this stack. They no longer apply, so a template can wrap the type that it
     * replaces.
     */
    private readonly followed: readonly Mapping[] = [],
  ) {}

  /**
   * Follows mappings from `type` to a built-in type or a file. A mapping that leads to neither is skipped. If
   * all are skipped, the result is an unknown type's name, for the caller to report.
   */
  resolve(type: string, resource: string, isType: (name: string) => boolean): Resolution {
    const rules = this.rules.filter(({ name }) => name === resource).reverse();
    let steps = 0;
    const follow = (name: string, via: Mapping | undefined): Resolution => {
      if (isTemplateName(name)) return { target: name, via };
      if (++steps > MAX_REGISTRY_STEPS) {
        fail('registry-cycle', `The resource registry maps the type ${type} round in a circle.`, {
          span: via?.span,
        });
      }
      let deadEnd: Resolution | undefined;
      for (const mapping of this.#candidates(name, rules)) {
        const resolution = follow(applied(mapping, name), mapping);
        if (isTemplateName(resolution.target) || isType(resolution.target)) return resolution;
        deadEnd ??= resolution;
      }
      return deadEnd && !isType(name) ? deadEnd : { target: name, via };
    };
    return follow(type, undefined);
  }

  /** The types that the environments map by their whole name. */
  get mappedTypes(): Mapping[] {
    return [...this.exact.values()].filter(({ name }) => !name.endsWith('*') && !isRemote(name));
  }

  /** The file that stands in for a remote one: its name, and the file that the name is relative to. */
  copyOf(url: string): Copy | undefined {
    // The wildcards are sorted, so the last that fits is the longest.
    const mapping =
      this.exact.get(url) ??
      this.wildcards.findLast(({ name }) => isRemote(name) && url.startsWith(name.slice(0, -1)));
    if (!mapping?.span) return undefined;
    return {
      name: applied(mapping, url),
      base: mapping.base ?? mapping.span.source.name,
      span: mapping.span,
    };
  }

  hooks(resource: string): string[] {
    return [...new Set(this.#rulesFor(resource).flatMap((rule) => rule.hooks))];
  }

  restrictedActions(resource: string): string[] {
    return [...new Set(this.#rulesFor(resource).flatMap((rule) => rule.restrictedActions))];
  }

  /** The registry of the stack that `resource` nests. */
  inside(resource: string, via: Mapping | undefined): Registry {
    const rules = this.#rulesFor(resource).flatMap((rule) => rule.inner);
    const isFollowed = via !== undefined && isTemplateName(via.target);
    return new Registry(
      this.exact,
      this.wildcards,
      rules,
      isFollowed ? [...this.followed, via] : this.followed,
    );
  }

  #rulesFor(resource: string): Rule[] {
    return this.rules.filter(({ name, pattern }) =>
      pattern ? pattern.fullMatch(resource) : name === resource,
    );
  }

  /** The mappings for `type`, by priority. As in Heat, a wildcard beats an exact name and cannot map to a file. */
  #candidates(type: string, rules: readonly Rule[]): Mapping[] {
    const covers = ({ name, target }: Mapping): boolean =>
      name.endsWith('*')
        ? type.startsWith(name.slice(0, -1)) && type !== target && !isTemplateName(target)
        : type === name;
    return [
      ...rules.flatMap(({ mappings }) => mappings.get(type) ?? []),
      ...this.wildcards.filter(covers),
      ...[this.exact.get(type) ?? []].flat(),
      ...STOCK_ALIASES.filter(covers),
    ].filter((mapping) => !this.followed.includes(mapping));
  }
}

function applied({ name, target }: Mapping, type: string): string {
  return name.endsWith('*') && target.endsWith('*')
    ? target.slice(0, -1) + type.slice(name.length - 1)
    : target;
}

/** A later file replaces an earlier one's mapping of the same name, and its whole `resources` section. */
export function readRegistry(files: readonly EnvironmentFile[], found: Diagnostics): Registry {
  const mappings = new Map<string, Mapping>();
  let rules: Rule[] = [];
  for (const file of files) {
    const entries = new Map(entriesIn(file.resource_registry));
    const base = stringIn(entries.get('base_url')?.value);
    for (const [name, entry] of entries) {
      if (name === 'resources') rules = readRules(entry, base, found);
      else if (name !== 'base_url') addMapping(mappings, name, entry, base, found);
    }
  }
  const wildcards = [...mappings.values()].filter(({ name }) => name.endsWith('*'));
  return new Registry(
    mappings,
    wildcards.sort((left, right) => compareText(left.name, right.name)),
    rules,
  );
}

function addMapping(
  mappings: Map<string, Mapping>,
  name: string,
  entry: Entry,
  base: string | undefined,
  found: Diagnostics,
): void {
  const { value: node } = entry;
  const target = stringIn(node);
  if (target !== undefined) mappings.set(name, { name, target, span: node.span, base });
  else if (node.kind === 'map')
    found.warn('ignored-key', `"${name}" is ignored: only "resources" can hold a map.`, {
      span: entry.keySpan,
    });
  else if (contentOf(entry) !== null) reportType(node, 'What a type is mapped to', 'a type or a file', found);
}

function readRules(section: Entry, base: string | undefined, found: Diagnostics): Rule[] {
  if (section.value.kind !== 'map') reportType(section.value, 'The resources of a registry', 'a map', found);
  return entriesIn(section).map(([name, entry]) => readRule(name, entry, base, found));
}

function readRule(name: string, rule: Entry, base: string | undefined, found: Diagnostics): Rule {
  const entries = new Map(entriesIn(rule));
  const mappings = new Map<string, Mapping>();
  const inner: Rule[] = [];
  for (const [key, entry] of entries) {
    if (key === 'hooks' || key === 'restricted_actions') continue;
    if (entry.value.kind === 'map') inner.push(readRule(key, entry, base, found));
    else addMapping(mappings, key, entry, base, found);
  }
  return {
    name,
    pattern: /[*?[]/.test(name) ? found.attempt(() => compilePattern(globAsPattern(name), 's')) : undefined,
    mappings,
    hooks: readWords(entries.get('hooks'), 'hook', HOOKS, found),
    restrictedActions: readWords(
      entries.get('restricted_actions'),
      'restricted action',
      RESTRICTED_ACTIONS,
      found,
    ),
    inner,
  };
}

function readWords(
  entry: Entry | undefined,
  what: string,
  allowed: readonly string[],
  found: Diagnostics,
): string[] {
  if (!entry) return [];
  return (entry.value.kind === 'list' ? entry.value.items : [entry.value]).flatMap((node) => {
    const word = toText(toValue(node));
    if (allowed.includes(word)) return word;
    const hint = didYouMean(word, allowed) ?? `Use one of ${allowed.join(', ')}.`;
    found.error('bad-registry-entry', `There is no ${what} "${word}".`, { span: node.span, hint });
    return [];
  });
}

function globAsPattern(glob: string): string {
  return glob.replace(/\*+|\[!?[^\]\\]+\]|\W/gu, (token) => {
    if (token.startsWith('*')) return '.*';
    if (token === '?') return '.';
    return token.startsWith('[') && token.length > 1 ? token.replace(/^\[!/, '[^') : `\\${token}`;
  });
}
