import { Diagnostics, didYouMean, Failure, fail, toText } from '../../document/index.ts';
import { MAX_CLASS_DEPTH } from '../limits.ts';
import { type Context, Evaluation } from '../render/evaluation.ts';
import { Literal, type Mapping } from '../tree/items.ts';
import type { Definition, Mention } from './definition.ts';
import type { Model } from './model.ts';

/** The classes that a node's lists lead to. */
export interface Ancestry {
  /** In the order that they merge. */
  readonly order: readonly Definition[];
  /** How many of them come through `class_mappings`, and so before the automatic parameters. */
  readonly mapped: number;
  /** As reclass prints them, which is not the order of merging. */
  readonly classes: readonly string[];
  readonly applications: readonly string[];
  /** Another node with the same lists may fare differently: a name held a reference, or led nowhere. */
  readonly isParticular: boolean;
}

/** What a walk starts from, in the order that it is taken. */
export interface Roots {
  readonly mapped: readonly Mention[];
  readonly automatic: Mapping;
  readonly listed: readonly Mention[];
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

/** @param onStep Told of every mention, parents first. */
export function findAncestry(
  roots: Roots,
  model: Model,
  context: Context,
  onStep?: (step: Step) => void,
): Ancestry {
  const walk = new Walk(model, context, onStep);
  const applications = new Set<string>();
  walk.visitAll(roots.mapped, applications);
  const mapped = walk.order.length;
  walk.parameters.push(roots.automatic);
  walk.visitAll(roots.listed, applications);
  walk.found.throwIfErrors();
  const { order, listed, isParticular } = walk;
  return { order, mapped, classes: [...listed], applications: [...applications], isParticular };
}

class Walk {
  readonly found = new Diagnostics();
  readonly order: Definition[] = [];
  /** Those of `order`, and the automatic ones. */
  readonly parameters: Mapping[] = [];
  readonly listed = new Set<string>();
  isParticular = false;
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
    this.isParticular = true;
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
    this.isParticular = true;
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

export function applyApplications({ applications: written }: Definition, applications: Set<string>): void {
  for (const name of written) {
    if (name.startsWith('~')) applications.delete(name.slice(1));
    else applications.add(name);
  }
}
