import {
  Diagnostics,
  dict,
  didYouMean,
  Failure,
  fail,
  Source,
  toNode,
  toText,
  type Value,
} from '../../document/index.ts';
import { MAX_CLASS_DEPTH } from '../limits.ts';
import { type Context, Evaluation } from '../render/evaluation.ts';
import type { Settings } from '../settings.ts';
import { compile } from '../tree/compile.ts';
import { Literal, Mapping } from '../tree/items.ts';
import type { Definition, Mention } from './definition.ts';
import type { Model } from './model.ts';
import type { ModelFile } from './storage.ts';

/** A node with its classes found and merged, and nothing rendered yet. */
export interface Lineage {
  readonly file: ModelFile;
  readonly node: Definition;
  readonly environment: Value;
  /** The classes in the order that they merge. The node comes after them. */
  readonly order: readonly Definition[];
  /** Every file's parameters in that order, with the automatic ones and the node's own. */
  readonly sources: readonly Mapping[];
  /** As reclass prints them, which is not the order of merging. */
  readonly classes: readonly string[];
  readonly applications: readonly string[];
  readonly parameters: Mapping;
  readonly exports: Mapping;
}

/** One mention of a class, met on the way down from a node. */
export interface Step {
  readonly mention: Mention;
  /** With its references resolved. */
  readonly name: string;
  /** The classes that led here, outermost first. */
  readonly through: readonly string[];
  /** A class merges where it is first reached, and nowhere else. */
  readonly outcome: 'merged' | 'repeated' | 'missing';
}

const AUTOMATIC = new Source('(automatic parameters)', '').span(0);

export function environmentOf(node: Definition, settings: Settings): Value {
  return node.environment ?? settings.default_environment;
}

/** @param onStep Told of every mention, parents first. */
export function traceLineage(
  file: ModelFile,
  model: Model,
  context: Context,
  onStep?: (step: Step) => void,
): Lineage {
  const { settings, merger } = model;
  const node = model.read(file);
  const environment = environmentOf(node, settings);
  const walk = new Walk(model, context, onStep);
  const applications = new Set<string>();

  walk.visitAll(model.mappedTo(file), applications);
  const mapped = walk.parameters.length;
  walk.parameters.push(automaticParameters(node, environment, model));
  walk.visitAll(node.mentions, applications);
  walk.found.throwIfErrors();
  applyApplications(node, applications);

  // What differs from node to node stays out of the merges that nodes share.
  const [automatic, ...inherited] = walk.parameters.slice(mapped);
  const shared = (maps: readonly Mapping[]): Mapping[] => (maps.length > 0 ? [merger.shared(maps)] : []);
  const parameters = [
    ...shared(walk.parameters.slice(0, mapped)),
    automatic as Mapping,
    ...shared(inherited),
  ];
  const exports = walk.order.map((each) => each.exports).filter(({ members }) => members.length > 0);
  return {
    file,
    node,
    environment,
    order: walk.order,
    sources: [...walk.parameters, node.parameters],
    classes: [...walk.listed],
    applications: [...applications],
    parameters: merger.once([...parameters, node.parameters]),
    exports: merger.once([...shared(exports), node.exports]),
  };
}

class Walk {
  readonly found = new Diagnostics();
  readonly order: Definition[] = [];
  /** Those of `order`, and the automatic ones. */
  readonly parameters: Mapping[] = [];
  readonly listed = new Set<string>();
  readonly #merged = new Set<string>();
  /** The classes being read, and how long `parameters` was as each began. */
  readonly #open = new Map<string, number>();

  constructor(
    private readonly model: Model,
    private readonly context: Context,
    private readonly onStep?: (step: Step) => void,
  ) {}

  visitAll(mentions: readonly Mention[], applications: Set<string>): void {
    for (const mention of mentions) {
      const name = mention.item instanceof Literal ? toText(mention.item.value) : this.#resolve(mention);
      if (name !== undefined) this.#visit(mention, name, applications);
    }
    for (const { name } of mentions) this.listed.add(name);
  }

  #visit(mention: Mention, name: string, applications: Set<string>): void {
    const isRepeated = this.#merged.has(name);
    const file = this.model.storage.classes.get(name);
    const outcome = isRepeated ? 'repeated' : file ? 'merged' : 'missing';
    this.onStep?.({ mention, name, through: [...this.#open.keys()], outcome });
    if (isRepeated) return;
    this.#refuseEndless(mention, name);
    const definition = file && this.model.attempt(file);
    if (!definition) this.#reportMissing(mention, name);
    else if (definition instanceof Failure) this.found.absorb(definition);
    else this.#merge(definition, applications);
  }

  #merge(definition: Definition, applications: Set<string>): void {
    const { name } = definition;
    // A class's "~name" removes only what it inherits itself, so it starts from an empty list.
    const own = new Set<string>();
    this.#open.set(name, this.parameters.length);
    this.visitAll(definition.mentions, own);
    this.#open.delete(name);
    applyApplications(definition, own);
    for (const application of own) applications.add(application);
    this.#merged.add(name);
    this.order.push(definition);
    this.parameters.push(definition.parameters);
  }

  /**
   * reclass looks in what the mentioning class has inherited so far, then in what the node has.
   * Where it would give up, all that is merged so far is tried.
   */
  #resolve({ name, item, span }: Mention): string | undefined {
    const starts = [...this.#open.values()];
    const scopes = [
      this.parameters.slice(starts.at(-1)),
      this.parameters.slice(0, starts[0]),
      this.parameters,
    ];
    for (const scope of scopes.filter((maps) => maps.length > 0)) {
      const evaluation = new Evaluation(this.model.merger.shared(scope), this.context);
      const value = evaluation.value(item);
      if (evaluation.problems.length === 0) return toText(value);
    }
    // After another error, the class that would have set it may well be the one that failed.
    if (this.found.hasErrors) return undefined;
    this.found.error('unresolved-class-name', `Cannot resolve the class name "${name}".`, {
      span,
      hint: 'A class name sees the classes merged before it. It sees a node\'s own values only under "scalar_parameters".',
    });
    return undefined;
  }

  #reportMissing({ span }: Mention, name: string): void {
    const { model } = this;
    const message = `There is no class "${name}".`;
    if (!model.mayBeMissing(name))
      this.found.error('class-not-found', message, { span, hint: this.#hint(name) });
    else if (model.settings.ignore_class_notfound_warning) {
      const original = `Reclass class not found: '${name}'. Skipped!`;
      this.context.warn({ severity: 'warning', code: 'class-skipped', message, span, original });
    }
  }

  #hint(name: string): string | undefined {
    const { classes } = this.model.storage;
    const folder = name.replace(/\.init$/, '');
    if (classes.has(folder)) return `A file "init.yml" goes by its folder's name: "${folder}".`;
    return didYouMean(name, classes.keys());
  }

  #refuseEndless({ span }: Mention, name: string): void {
    if (this.#open.has(name)) {
      const open = [...this.#open.keys()];
      const loop = [...open.slice(open.indexOf(name)), name].join(' -> ');
      fail('class-cycle', `The class "${name}" inherits itself: ${loop}.`, { span });
    }
    if (this.#open.size >= MAX_CLASS_DEPTH) {
      fail('too-deep', `Classes inherit each other more than ${MAX_CLASS_DEPTH} levels deep.`, { span });
    }
  }
}

function applyApplications({ applications: written }: Definition, applications: Set<string>): void {
  for (const name of written) {
    if (name.startsWith('~')) applications.delete(name.slice(1));
    else applications.add(name);
  }
}

function automaticParameters(node: Definition, environment: Value, { settings, merger }: Model): Mapping {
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
