import { Diagnostics, didYouMean, Failure, fail, toText } from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import { MAX_CLASS_DEPTH } from '../limits.ts';
import type { Context } from '../render/context.ts';
import { Evaluation } from '../render/evaluation.ts';
import { embeddedText } from '../syntax/embedding.ts';
import { type Item, Literal, Mapping } from '../tree/items.ts';
import { Applications } from './applications.ts';
import { isMisread, misreadName, unresolvedNameHint } from './class-names.ts';
import { absoluteName, type Definition, type Mention } from './definition.ts';
import type { Model } from './model.ts';

/** The classes that a node's lists lead to. */
export interface Ancestry {
  /** In the order that they merge. */
  readonly order: readonly Definition[];
  /** How many of them come through `class_mappings`, and so before the automatic parameters. */
  readonly mapped: number;
  /** As reclass prints them, which is not the order of merging. */
  readonly classes: readonly string[];
  readonly applications: Applications;
  /** The classes that are missing and may be, or whose names a lenient run cannot resolve. */
  readonly skipped: readonly string[];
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

export interface WalkOptions {
  /** Told of every mention, parents first. */
  readonly onStep?: (step: Step) => void;
  /** Mentions to pass over, as if their lines were gone. */
  readonly omitted?: ReadonlySet<Mention>;
}

export function findAncestry(
  roots: Roots,
  model: Model,
  context: Context,
  options: WalkOptions = {},
): Ancestry {
  const walk = new Walk(model, context, options);
  const applications = new Applications(dialectOf(model.settings).removalsReach);
  walk.visitAll(roots.mapped, applications);
  const mapped = walk.order.length;
  walk.parameters.push(roots.automatic);
  walk.visitAll(roots.listed, applications);
  walk.found.throwIfErrors();
  const { order, listed, isParticular } = walk;
  return { order, mapped, classes: [...listed], applications, skipped: [...walk.skipped], isParticular };
}

class Walk {
  readonly found = new Diagnostics();
  readonly order: Definition[] = [];
  /** Those of `order`, and the automatic ones. */
  readonly parameters: Mapping[] = [];
  readonly listed = new Set<string>();
  readonly skipped = new Set<string>();
  isParticular = false;
  readonly #merged = new Set<string>();
  /** The classes being read, and how long `parameters` was as each began. */
  readonly #open = new Map<string, number>();

  constructor(
    private readonly model: Model,
    private readonly context: Context,
    private readonly options: WalkOptions,
  ) {}

  visitAll(mentions: readonly Mention[], applications: Applications): void {
    // A name that one list holds twice is resolved once, though its references may have changed in between.
    const resolved = new Map<string, string | undefined>();
    for (const mention of mentions) {
      if (this.options.omitted?.has(mention)) continue;
      const { name: written, item } = mention;
      if (!(item instanceof Literal || resolved.has(written))) resolved.set(written, this.#resolve(mention));
      const name = item instanceof Literal ? toText(item.value) : resolved.get(written);
      if (name !== undefined) this.#visit(mention, name, applications);
    }
    for (const { name } of mentions) this.listed.add(name);
  }

  #visit(mention: Mention, name: string, applications: Applications): void {
    const isRepeated = this.#merged.has(name);
    const file = this.model.storage.classes.get(name);
    const outcome = isRepeated ? 'repeated' : file ? 'merged' : 'missing';
    this.options.onStep?.({ mention, name, through: [...this.#open.keys()], outcome });
    if (isRepeated) return;
    this.#refuseEndless(mention, name);
    const definition = file && this.model.attempt(file);
    if (!definition) this.#reportMissing(mention, name);
    else if (definition instanceof Failure) this.found.absorb(definition);
    else this.#merge(definition, applications);
  }

  #merge(definition: Definition, applications: Applications): void {
    const { name } = definition;
    const { removalsReach } = dialectOf(this.model.settings);
    const own = removalsReach === 'own-branch' ? new Applications(removalsReach) : applications;
    this.#open.set(name, this.parameters.length);
    this.visitAll(definition.mentions, own);
    this.#open.delete(name);
    own.apply(definition.applications);
    if (own !== applications) applications.apply(own.names);
    this.#merged.add(name);
    this.order.push(definition);
    this.parameters.push(definition.parameters);
  }

  #resolve({ name, item, span }: Mention): string | undefined {
    this.isParticular = true;
    const { settings, merger } = this.model;
    for (const scope of this.#scopes()) {
      const parameters = scope.length > 0 ? merger.shared(scope) : new Mapping(item, new Map());
      const evaluation = new Evaluation(parameters, this.context);
      const targets: (readonly string[])[] = [];
      evaluation.onReference = (from, keys) => from === item && targets.push(keys);
      const value = evaluation.value(item);
      if (evaluation.problems.length > 0) continue;
      const misread = targets
        .map((keys) => evaluation.find(keys))
        .find((target) => isMisread(target, settings));
      if (!misread || !this.model.ignoresMissing(name)) return this.#absolute(embeddedText(value, settings));
      this.context.warn(misreadName(name, span, misread as Item));
      return undefined;
    }
    const message = `Cannot resolve the class name "${name}".`;
    if (settings.isLenient) {
      this.skipped.add(name);
      this.context.warn({ severity: 'warning', code: 'class-skipped', message, span });
    } else if (!this.found.hasErrors) {
      // After another error, the class that would have set it may well be the one that failed.
      this.found.error('unresolved-class-name', message, { span, hint: unresolvedNameHint(name, settings) });
    }
    return undefined;
  }

  /**
   * Where a class name's references are looked up, in turn. reclass 1.7 looks in what the mentioning class has
   * inherited so far, then in what the node has. Where it would give up, all that is merged so far is tried.
   */
  #scopes(): Mapping[][] {
    if (dialectOf(this.model.settings).classNamesSee === 'all-merged') return [this.parameters];
    const starts = [...this.#open.values()];
    const nearer = [this.parameters.slice(starts.at(-1)), this.parameters.slice(0, starts[0])];
    return [...nearer.filter((maps) => maps.length > 0), this.parameters];
  }

  /** Only in reclass-rs may a reference give a relative name. */
  #absolute(name: string): string {
    const { settings, storage } = this.model;
    if (!name.startsWith('.') || dialectOf(settings).relativeNamesClimb !== 'folders') return name;
    return absoluteName(name, storage.classes.get([...this.#open.keys()].at(-1) ?? ''), settings);
  }

  #reportMissing({ span }: Mention, name: string): void {
    this.isParticular = true;
    const { model } = this;
    const message = `There is no class "${name}".`;
    if (!model.mayBeMissing(name)) {
      this.found.error('class-not-found', message, { span, hint: this.#hint(name) });
      return;
    }
    this.skipped.add(name);
    if (model.settings.ignore_class_notfound_warning) {
      const original = `Reclass class not found: '${name}'. Skipped!`;
      this.context.warn({ severity: 'warning', code: 'class-skipped', message, span, original });
    }
  }

  #hint(name: string): string | undefined {
    const { classes } = this.model.storage;
    const folder = name.replace(/\.init$/, '');
    if (classes.has(folder)) return `A file "init.yml" goes by its folder's name: "${folder}".`;
    if (/[*?]/.test(name)) return 'For a pattern, turn on the setting "class_wildcards".';
    return (
      didYouMean(name, classes.keys()) ??
      'If it has not been fetched yet, --lenient renders the node without it.'
    );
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
