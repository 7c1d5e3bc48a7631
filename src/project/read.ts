import { basename, dirname, normalize, resolve } from 'node:path';
import {
  Diagnostics,
  type Dict,
  didYouMean,
  EMPTY_DICT,
  isDict,
  type Node,
  nodeNearest,
  parseDocument,
  type ReadSource,
  readSource,
  type Span,
  toText,
  toValue,
  URL_HINT,
  urlProblem,
  type Value,
  withoutUrlPasswords,
} from '../document/index.ts';
import { arrange } from '../graph/index.ts';
import { isInSwift } from '../operations/copies/backup-places.ts';
import type { Link } from '../operations/index.ts';
import { normaliseFields, type Path, type Props, type Schema, toProps } from '../resources/index.ts';
import type { LifecycleRules } from '../state/index.ts';
import { isStackName, STACK_NAME_RULE } from '../state/index.ts';
import { readLifecycle, relateLifecycles } from './lifecycle.ts';
import { PROJECT_FIELDS, STACK_FIELDS, type StackFields, TARGET_FIELDS } from './schema.ts';
import { type ProjectSecret, parseSecretSource, type SecretSource, SOURCE_FORMS } from './secret-sources.ts';

export interface ProjectStack {
  /** What `hearth.yaml` and the command line call it. */
  readonly key: string;
  readonly name: string;
  readonly cloud: string | undefined;
  /** The Keystone project that it must be in. */
  readonly projectId: string | undefined;
  readonly template: string;
  readonly environments: readonly string[];
  readonly parameters: Dict;
  /** The environment variable for each of these parameters. */
  readonly variables: readonly (readonly [string, string])[];
  readonly links: readonly Link[];
  readonly secrets: readonly ProjectSecret[];
  /** The keys of the stacks that it takes outputs from, or has in `depends_on`. */
  readonly needs: readonly string[];
  /** Where the file gives each parameter, in any of those ways. */
  readonly given: ReadonlyMap<string, Span>;
  readonly span: Span;
  readonly node: string | undefined;
  readonly tags: readonly string[] | undefined;
  readonly rules: LifecycleRules;
}

export interface Target {
  /** Absent in a project that has no targets. */
  readonly name: string | undefined;
  readonly cloud: string | undefined;
  readonly projectId: string | undefined;
  readonly database: string | undefined;
  /** A folder's path, or `swift:CONTAINER`. */
  readonly backups: string | undefined;
  /** Each after all that it needs. */
  readonly stacks: readonly ProjectStack[];
}

export interface Project {
  readonly file: string;
  readonly inventory: string | undefined;
  readonly targets: readonly Target[];
  readonly defaultTarget: string | undefined;
}

/** Where a parameter's value comes from. It has only one of these. */
interface ValueSource {
  readonly value?: Value;
  readonly variable?: string;
  readonly secret?: SecretSource;
  readonly link?: Pick<Link, 'stack' | 'output'>;
  readonly span: Span;
}

/** Throws one `Failure` with every mistake in the file. */
export function readProject(file: string, read: ReadSource = readSource): Project {
  return new ProjectReader(file, read).read();
}

class ProjectReader {
  readonly #found = new Diagnostics();
  readonly #root: Node;

  constructor(
    private readonly file: string,
    read: ReadSource,
  ) {
    const repeats = new Diagnostics();
    this.#root = parseDocument(read(file), { warnings: repeats });
    for (const repeat of repeats.all.filter(({ code }) => code === 'duplicate-key'))
      this.#found.add({ ...repeat, severity: 'error' });
  }

  read(): Project {
    const {
      stacks = EMPTY_DICT,
      targets,
      default_target,
      inventory,
      backups,
    } = this.#fields(PROJECT_FIELDS, toValue(this.#root), []);
    this.#found.throwIfErrors();
    const names = [...targets.keys()].map(toText);
    if (default_target !== undefined) this.#require('target', default_target, names, ['default_target']);
    const all =
      targets.size === 0
        ? [this.#target(undefined, EMPTY_DICT, stacks, 0, backups)]
        : [...targets].map(([name, target]) =>
            this.#target(toText(name), target, stacks, targets.size, backups),
          );
    this.#checkNames(all);
    this.#found.throwIfErrors();
    return {
      file: this.file,
      inventory: inventory && this.#path(inventory),
      targets: all,
      defaultTarget: default_target,
    };
  }

  #target(
    name: string | undefined,
    given: Value,
    shared: Dict,
    targets: number,
    sharedBackups: string | undefined,
  ): Target {
    const report = this.#report.bind(this);
    const at = name === undefined ? [] : ['targets', name];
    const {
      cloud,
      project_id: projectId,
      database,
      backups = sharedBackups,
      prefix,
      stacks: own,
    } = this.#fields(TARGET_FIELDS, given, at);
    const problem = database === undefined ? undefined : urlProblem(database);
    if (problem) this.#report([...at, 'database'], `The database's URL ${problem}.`, URL_HINT);
    const keys = [...shared.keys()].map(toText);
    for (const key of own.keys()) this.#require('stack', toText(key), keys, [...at, 'stacks', toText(key)]);

    const stacks = new Map<string, ProjectStack>();
    const needs = new Map<string, string[]>();
    for (const key of keys) {
      const places = [
        ['stacks', key],
        [...at, 'stacks', key],
      ] as const;
      const base = this.#fields(STACK_FIELDS, shared.get(key), places[0]);
      const over = this.#fields(STACK_FIELDS, own.get(key), places[1]);
      const sources = [
        ...new Map([...this.#sources(base, places[0], keys), ...this.#sources(over, places[1], keys)]),
      ];
      const links = sources.flatMap(([parameter, { link, span }]) =>
        link ? { parameter, ...link, span } : [],
      );
      const stackName = over.name ?? base.name ?? prefix + key;
      if (!isStackName(stackName))
        this.#report(places[0], `"${stackName}" cannot be a stack's name.`, STACK_NAME_RULE);
      const template = over.template ?? base.template;
      if (template === undefined) this.#report(places[0], `The stack "${key}" needs a "template".`);
      needs.set(key, [...base.depends_on, ...over.depends_on, ...links.map(({ stack }) => stack)]);
      const ownCloud = over.cloud ?? base.cloud ?? cloud;
      const formerName = base.renamed_from && prefix + base.renamed_from;
      const rules = {
        ...readLifecycle({ fields: base, at: places[0] }, { fields: over, at: places[1] }, targets, report),
        renamedFrom: formerName === stackName ? undefined : formerName,
        membership: {
          folder: basename(this.#path('.')),
          target: name,
          key,
          template: normalize(template ?? ''),
          stacks: [],
        },
      };
      stacks.set(key, {
        key,
        name: stackName,
        cloud: ownCloud,
        projectId: over.project_id ?? base.project_id ?? (ownCloud === cloud ? projectId : undefined),
        template: this.#path(template ?? ''),
        environments: [...base.environments, ...over.environments].map((path) => this.#path(path)),
        parameters: new Map(
          sources.flatMap(([parameter, { value }]) =>
            value === undefined ? [] : [[parameter, value] as const],
          ),
        ),
        variables: sources.flatMap(([parameter, { variable }]) =>
          variable ? [[parameter, variable] as const] : [],
        ),
        given: new Map(sources.map(([parameter, { span }]) => [parameter, span])),
        span: this.#spanAt(places[0]),
        links,
        secrets: sources.flatMap(([parameter, { secret, span }]) =>
          secret ? { parameter, source: secret, folder: this.#path('.'), span } : [],
        ),
        needs: needs.get(key) ?? [],
        node: over.node ?? base.node,
        tags: over.tags ?? base.tags,
        rules,
      });
    }
    const order = arrange(needs, (cycle) => {
      this.#report(
        ['stacks', cycle[0] ?? ''],
        `Stacks need each other: ${[...cycle, cycle[0]].join(' -> ')}.`,
      );
      return 0;
    });
    return {
      name,
      cloud,
      projectId,
      database,
      backups: backups && !isInSwift(backups) ? this.#path(backups) : backups,
      stacks: relateLifecycles(
        [...order.keys()].flatMap((key) => stacks.get(key) ?? []),
        report,
      ),
    };
  }

  #sources(fields: StackFields, at: Path, keys: readonly string[]): Map<string, ValueSource> {
    for (const [index, key] of fields.depends_on.entries())
      this.#require('stack', key, keys, [...at, 'depends_on', index]);
    const sources = new Map<string, ValueSource>();
    const add = (section: string, parameter: string, source: Omit<ValueSource, 'span'>): void => {
      const place = [...at, section, parameter];
      if (sources.has(parameter)) this.#report(place, `The parameter "${parameter}" is given in two ways.`);
      sources.set(parameter, { ...source, span: this.#spanAt(place) });
    };
    for (const [parameter, value] of fields.parameters) add('parameters', toText(parameter), { value });
    for (const [parameter, variable] of Object.entries(fields.parameters_from_env)) {
      if (typeof variable === 'string' && variable) add('parameters_from_env', parameter, { variable });
      else this.#report([...at, 'parameters_from_env', parameter], `"${parameter}" needs a variable's name.`);
    }
    for (const [parameter, source] of Object.entries(fields.parameters_from_stacks)) {
      const place = [...at, 'parameters_from_stacks', parameter];
      const [, stack, output] = /^([^/]+)\/(.+)$/.exec(typeof source === 'string' ? source : '') ?? [];
      if (stack && output) {
        this.#require('stack', stack, keys, place);
        add('parameters_from_stacks', parameter, { link: { stack, output } });
      } else this.#report(place, `The source of "${parameter}" must be written as STACK/OUTPUT.`);
    }
    for (const [key, given] of fields.secrets) {
      const [parameter, secret] = [toText(key), parseSecretSource(given)];
      if (secret) add('secrets', parameter, { secret });
      else
        this.#report(
          [...at, 'secrets', parameter],
          `The secret "${parameter}" needs one source.`,
          SOURCE_FORMS,
        );
    }
    return sources;
  }

  /** Otherwise an update of staging would be one of production. */
  #checkNames(targets: readonly Target[]): void {
    const taken = new Map<string, string>();
    for (const { name: target, stacks } of targets) {
      for (const { key, name, cloud } of stacks) {
        const [place, who] = [JSON.stringify([cloud, name]), target ? `"${key}" of ${target}` : `"${key}"`];
        const hint = 'Give each target a "cloud" or a "prefix" of its own.';
        if (taken.has(place))
          this.#report(
            target ? ['targets', target] : ['stacks', key],
            `${taken.get(place)} and ${who} would be the same stack.`,
            hint,
          );
        taken.set(place, who);
      }
    }
  }

  #fields<S extends Schema>(schema: S, given: Value | undefined, at: Path): Props<S> {
    if (!isDict(given ?? EMPTY_DICT)) this.#report(at, `"${at.at(-1) ?? this.file}" must be a map.`);
    const { values, problems } = normaliseFields(schema, isDict(given) ? given : EMPTY_DICT, 'setting');
    for (const { path, message, hint } of problems) this.#report([...at, ...path], message, hint);
    return toProps(schema, problems.length > 0 ? normaliseFields(schema, EMPTY_DICT).values : values);
  }

  #require(noun: string, name: string, known: readonly string[], at: Path): void {
    if (!known.includes(name))
      this.#report(at, `The project has no ${noun} "${name}".`, didYouMean(name, known));
  }

  #path(given: string): string {
    return resolve(dirname(this.file), given);
  }

  #report(at: Path, message: string, hint?: string): void {
    const span = this.#spanAt(at);
    const line = span.source.lineText(span.source.position(span.start).line);
    const concealed = at.includes('database') || at.includes('secrets') || withoutUrlPasswords(line) !== line;
    this.#found.error('bad-project', message, { span, hint, concealed });
  }

  #spanAt(path: Path): Span {
    return nodeNearest(this.#root, path).span;
  }
}
