import { Diagnostics, type Dict, didYouMean, equals, Failure, fail, type Value } from '../document/index.ts';
import { dialectOf, switchDialect } from './dialects.ts';
import type { Step } from './model/ancestry.ts';
import type { Mention } from './model/definition.ts';
import { byRootCause, type FailedNode } from './model/failures.ts';
import { environmentOf, Genealogy, type Lineage } from './model/lineage.ts';
import { globAt } from './model/mappings.ts';
import { Model, type Relatives } from './model/model.ts';
import { type ModelFile, openStorage, type Storage, withFiles } from './model/storage.ts';
import type { Context } from './render/context.ts';
import { Evaluation } from './render/evaluation.ts';
import { Family, Memory } from './render/memory.ts';
import { answerQuery, type Peer } from './render/query.ts';
import type { DialectName, Settings } from './settings.ts';
import type { Query } from './syntax/query.ts';
import type { Template } from './tree/items.ts';

export interface RenderedNode {
  readonly name: string;
  readonly path: string;
  readonly environment: Value;
  readonly classes: readonly string[];
  readonly applications: readonly string[];
  readonly parameters: Dict;
  readonly exports: Dict;
  /** The same for nodes that inherit the same classes and set the same keys. */
  readonly family: number;
  /** What a lenient run went without: the missing classes, and the paths of the values that are marked. */
  readonly unresolved?: Readonly<Record<'classes' | 'values', readonly string[]>>;
}

export interface RenderOptions {
  /** Let only a query with +AllEnvs find nodes. That is what `reclass --inventory` does. */
  readonly blindQueries?: boolean;
}

/** A reclass model, from which nodes are rendered on demand. */
export class Inventory {
  readonly model: Model;
  readonly warnings = new Diagnostics();
  readonly #genealogy: Genealogy;
  readonly #families = new Map<string, Family>();
  readonly #peers = new Map<string, Peer>();
  readonly #inDialects = new Map<DialectName, Inventory>();
  #lender: Inventory | undefined;
  /** For work that cannot wait on other nodes: class names, and exports that a query is reading. */
  readonly #alone: Context;

  constructor(
    readonly settings: Settings,
    storage: Storage = openStorage(settings),
    relatives?: Relatives,
  ) {
    this.model = new Model(settings, storage, relatives);
    this.#alone = {
      settings,
      merger: this.model.merger,
      warn: (notice) => this.warnings.add(notice),
      answer(query, asker, evaluation) {
        const message = `A class name or another query cannot depend on the query ${query.text}.`;
        return evaluation.report(asker, 'bad-query', message, { span: asker.span });
      },
    };
    // A mark can be no part of a class's name.
    this.#genealogy = new Genealogy(this.model, {
      ...this.#alone,
      settings: { ...settings, isLenient: false },
    });
  }

  get nodeNames(): string[] {
    return [...this.model.storage.nodes.keys()];
  }

  /** The same model as it would be with these files added or changed. */
  with({ nodes = [], classes = [] }: Partial<Record<'nodes' | 'classes', readonly ModelFile[]>>): Inventory {
    const { storage } = this.model;
    const edited = {
      ...storage,
      nodes: withFiles(storage.nodes, nodes),
      classes: withFiles(storage.classes, classes),
    };
    return this.#copy(edited, { earlier: this.model }, this.#lender);
  }

  /** The same model, which does not parse again the files that it has in common with another version. */
  borrowingFrom(other: Inventory): Inventory {
    const { inventory_base_uri, configFile } = this.settings;
    const rules = (settings: Settings): string =>
      JSON.stringify({ ...settings, inventory_base_uri, configFile, facts: null }, (key, value) =>
        key === 'span' ? undefined : value,
      );
    return rules(this.settings) === rules(other.settings)
      ? this.#copy(this.model.storage, { lender: other.model }, other)
      : this;
  }

  /** The same files as another implementation would read them. Throws a `Failure` if it cannot read the settings. */
  inDialect(dialect: DialectName): Inventory {
    let other = this.#inDialects.get(dialect);
    if (!other) {
      const lender = this.#lender?.inDialect(dialect).model;
      other = new Inventory(switchDialect(this.settings, dialect), this.model.storage, { lender });
      this.#inDialects.set(dialect, other);
    }
    return other;
  }

  /** The nodes that these names or globs stand for, or all of them. */
  select(patterns: readonly string[] | undefined): string[] {
    if (!patterns) return this.nodeNames;
    const chosen = patterns.flatMap((text) => {
      const glob = globAt({ text });
      const names = this.nodeNames.filter((name) => glob.fullMatch(name));
      return names.length > 0 ? names : this.file(text).name;
    });
    return [...new Set(chosen)];
  }

  file(name: string): ModelFile {
    const { nodes, nodesFolder } = this.model.storage;
    const file = nodes.get(name);
    if (file) return file;
    const longer = this.nodeNames.find((each) => each.startsWith(`${name}.`));
    const hint = longer ? `Did you mean "${longer}"?` : didYouMean(name, nodes.keys());
    return fail('node-not-found', `There is no node "${name}" under ${nodesFolder}.`, { hint });
  }

  lineage(name: string, onStep?: (step: Step) => void): Lineage {
    return this.#genealogy.trace(this.file(name), onStep && { onStep });
  }

  /** What a node's lineage would be if its files did not have these mentions. */
  lineageWithout(name: string, omitted: ReadonlySet<Mention>): Lineage {
    return this.#genealogy.trace(this.file(name), { omitted });
  }

  /** For rendering single values of a node. */
  evaluate({ parameters, environment }: Lineage): Evaluation {
    return new Evaluation(parameters, this.#contextIn(environment));
  }

  attempt(name: string, options?: RenderOptions): RenderedNode | FailedNode {
    let lineage: Lineage | undefined;
    try {
      lineage = this.lineage(name);
      return this.#renderWhole(lineage, options);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { name, problems: error.diagnostics, order: lineage?.order ?? [] };
    }
  }

  render(name: string): RenderedNode {
    return this.#renderEach([this.file(name).name])[0] as RenderedNode;
  }

  /** Every node is tried, so that one that fails hides no other. */
  renderAll(options?: RenderOptions): RenderedNode[] {
    return this.#renderEach(this.nodeNames, options);
  }

  #copy(storage: Storage, relatives: Relatives, lender: Inventory | undefined): Inventory {
    const copy = new Inventory(this.settings, storage, relatives);
    copy.#lender = lender;
    for (const warning of this.warnings.all) copy.warnings.add(warning);
    return copy;
  }

  #renderEach(names: readonly string[], options?: RenderOptions): RenderedNode[] {
    const outcomes = names.map((name) => this.attempt(name, options));
    const failures = outcomes.filter(hasFailed);
    if (failures.length > 0) throw new Failure(byRootCause(failures, this.model));
    return outcomes as RenderedNode[];
  }

  #renderWhole(lineage: Lineage, options?: RenderOptions): RenderedNode | FailedNode {
    const { file, environment, classes, applications, order } = lineage;
    const familyName = Family.nameOf(lineage.inherited, lineage.own);
    const family = this.#families.get(familyName) ?? new Family();
    // A node that a limit stops leaves nothing behind, or the next would carry on from there.
    this.#families.delete(familyName);
    const context = this.#contextIn(environment, options);
    const evaluation = new Evaluation(lineage.parameters, context, new Memory(family, lineage.own));
    const parameters = evaluation.value(lineage.parameters) as Dict;
    const exports = evaluation.value(lineage.exports) as Dict;
    this.#families.set(familyName, family);

    const { name, path } = file;
    if (evaluation.problems.length > 0) return { name, problems: evaluation.problems, order };
    const node = { name, path, environment, classes, applications, parameters, exports, family: family.id };
    if (!this.settings.isLenient) return node;
    return { ...node, unresolved: { classes: lineage.skipped, values: [...evaluation.unresolved] } };
  }

  #contextIn(environment: Value, { blindQueries }: RenderOptions = {}): Context {
    const { settings, merger, warn } = this.#alone;
    const peersFor = (query: Query, { span }: Template): Peer[] => {
      if (query.allEnvironments || dialectOf(settings).queriesFind === 'every-node')
        return this.#peersIn(undefined);
      if (!blindQueries) return this.#peersIn(environment);
      const message = 'As in reclass, this query finds no node when all are listed at once.';
      const hint = 'Turn on the setting "inventory_answers_queries".';
      this.warnings.warn('unanswered-query', message, { span, hint });
      return [];
    };
    return {
      settings,
      merger,
      warn,
      answer: (query, asker, evaluation) => answerQuery(query, peersFor(query, asker), asker, evaluation),
    };
  }

  #peersIn(environment: Value | undefined): Peer[] {
    return [...this.model.storage.nodes.values()].flatMap((file) => {
      const node = this.model.attempt(file);
      if (node instanceof Failure && this.settings.inventory_ignore_failed_node) return [];
      if (node instanceof Failure) throw node;
      const isIn = environment === undefined || equals(environmentOf(node, this.settings), environment);
      return isIn ? this.#peer(file.name) : [];
    });
  }

  #peer(name: string): Peer {
    let peer = this.#peers.get(name);
    if (!peer) {
      const { parameters, exports } = this.lineage(name);
      peer = { name, exports, evaluation: new Evaluation(parameters, this.#alone) };
      this.#peers.set(name, peer);
    }
    return peer;
  }
}

export function hasFailed(outcome: RenderedNode | FailedNode): outcome is FailedNode {
  return 'problems' in outcome;
}
