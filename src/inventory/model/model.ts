import { Failure, readSource, Source } from '../../document/index.ts';
import type { Pattern } from '../../regex/index.ts';
import { dialectOf } from '../dialects.ts';
import type { Settings } from '../settings.ts';
import { quote } from '../tree/compile.ts';
import { Literal, type Mapping } from '../tree/items.ts';
import { Merger } from '../tree/merge.ts';
import { type Definition, type Mention, mention, readDefinition } from './definition.ts';
import { type ClassMapping, globAt, parseClassMapping, patternAt } from './mappings.ts';
import type { ModelFile, Storage } from './storage.ts';

/** Models with the same settings, whose parsed files a new one may reuse. */
export interface Relatives {
  /** The model of which it is a copy with some files replaced. */
  readonly earlier?: Model;
  /** Another version of it. The files that have the same text in both are shared, and so is their merging. */
  readonly lender?: Model | undefined;
}

/** The files of an inventory. Each is parsed when first needed, and only once. */
export class Model {
  readonly merger: Merger;
  /** The parameters that were passed in for this run. */
  readonly facts: Mapping | undefined;
  readonly #definitions: WeakMap<ModelFile, Definition | Failure>;
  readonly #mappings: readonly ClassMapping[];
  readonly #optional: readonly Pattern[];
  readonly #lender: Model | undefined;

  constructor(
    readonly settings: Settings,
    readonly storage: Storage,
    { earlier, lender }: Relatives = {},
  ) {
    // A definition has its wildcards expanded, so it is out of date once a class is added.
    const hasSameClasses = earlier?.storage.classes.size === storage.classes.size;
    this.#definitions = hasSameClasses ? earlier.#definitions : new WeakMap();
    this.#lender = earlier ? earlier.#lender : lender;
    this.merger = this.#lender?.merger ?? new Merger(settings);
    this.facts = settings.facts && this.merger.prepare(quote(settings.facts, '', settings) as Mapping);
    this.#mappings = settings.class_mappings.map((rule) => parseClassMapping(rule, settings));
    this.#optional = settings.ignore_class_notfound
      ? settings.ignore_class_notfound_regexp.map(patternAt)
      : [];
  }

  read(file: ModelFile): Definition {
    const definition = this.attempt(file);
    if (definition instanceof Failure) throw definition;
    return definition;
  }

  attempt(file: ModelFile): Definition | Failure {
    let definition = this.#definitions.get(file);
    if (!definition) {
      try {
        definition = this.#parse(file);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        definition = error;
      }
      this.#definitions.set(file, definition);
    }
    return definition;
  }

  /** Every class that can be read. This parses the whole model. */
  allClasses(): Definition[] {
    return [...this.storage.classes.values()].flatMap((file) => {
      const definition = this.attempt(file);
      return definition instanceof Failure ? [] : definition;
    });
  }

  /** The classes that `class_mappings` gives a node. */
  mappedTo(node: ModelFile): Mention[] {
    return this.#mappings.flatMap((mapping) => mapping.mentionsFor(node));
  }

  mayBeMissing(className: string): boolean {
    return this.settings.isLenient === true || this.ignoresMissing(className);
  }

  /** Whether `ignore_class_notfound` covers the class. */
  ignoresMissing(className: string): boolean {
    const matchesAnywhere = dialectOf(this.settings).patterns === 'rust';
    return this.#optional.some((pattern) =>
      matchesAnywhere ? pattern.search(className) : pattern.match(className),
    );
  }

  #parse(file: ModelFile): Definition {
    const name = this.storage.label?.(file.path) ?? file.path;
    const source =
      file.text === undefined ? readSource(file.contentPath ?? file.path, name) : new Source(name, file.text);
    if (this.settings.class_wildcards) {
      const definition = readDefinition(file, source, this.settings, this.merger);
      return { ...definition, mentions: definition.mentions.flatMap((each) => this.#matching(each)) };
    }
    return this.#borrow(file, source.text) ?? readDefinition(file, source, this.settings, this.merger);
  }

  #borrow({ kind, name, folders, stem }: ModelFile, text: string): Definition | undefined {
    const lender = this.#lender;
    const twin = lender?.storage[kind === 'node' ? 'nodes' : 'classes'].get(name);
    // A relative class name means something else in a file that has moved.
    if (!lender || !twin || [...twin.folders, twin.stem].join('/') !== [...folders, stem].join('/'))
      return undefined;
    const definition = lender.attempt(twin);
    return definition instanceof Failure || definition.span.source.text !== text ? undefined : definition;
  }

  /** The classes that a name with wildcards stands for. One that matches none stays, and so is missing. */
  #matching(written: Mention): Mention[] {
    const { name, span, item } = written;
    const { classes } = this.storage;
    if (!(item instanceof Literal) || classes.has(name) || !/[*?[]/.test(name)) return [written];
    const glob = globAt({ text: name, span });
    const names = [...classes.keys()].filter((each) => glob.fullMatch(each));
    return names.length > 0 ? names.map((each) => mention(each, span, this.settings)) : [written];
  }
}
