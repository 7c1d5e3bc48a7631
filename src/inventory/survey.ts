import { Diagnostics } from '../document/index.ts';
import { groupBy } from '../graph/index.ts';
import { withDeclaredNodes } from './generate/generate.ts';
import { hasFailed, type Inventory, type RenderedNode } from './inventory.ts';
import type { Step } from './model/ancestry.ts';
import type { FailedNode } from './model/failures.ts';
import type { Lineage } from './model/lineage.ts';

export type Outcome = RenderedNode | FailedNode;

/** A node's classes, with every mention that led to them. */
export interface Trace {
  readonly lineage: Lineage;
  readonly steps: readonly Step[];
}

/** Nodes that list the same classes and set the same keys. The trace is the first one's, and stands for all. */
export interface Cohort extends Trace {
  readonly nodes: readonly string[];
}

export interface SurveyOptions {
  /** Take generated nodes' files as they are, rather than as their masters now declare them. */
  readonly skipsGenerating?: boolean | undefined;
  /** Names or globs. By default, every node. */
  readonly nodes?: readonly string[] | undefined;
}

/** A model with its nodes rendered once, for the tools that look at many of them. */
export class Survey {
  readonly inventory: Inventory;
  /** What is wrong with the declarations of generated nodes. */
  readonly declarationFaults = new Diagnostics();
  readonly #names: readonly string[];
  readonly #outcomes = new Map<string, Outcome>();
  #cohorts: readonly Cohort[] | undefined;

  constructor(given: Inventory, { skipsGenerating, nodes }: SurveyOptions = {}) {
    this.inventory = skipsGenerating ? given : withDeclaredNodes(given, this.declarationFaults);
    this.#names = this.inventory.select(nodes);
  }

  get outcomes(): ReadonlyMap<string, Outcome> {
    if (this.#outcomes.size < this.#names.length) finish(this.renderSteps());
    return this.#outcomes;
  }

  /** Renders the nodes with a pause before each, so that a caller can do other work or give up. */
  *renderSteps(): Generator<void, void> {
    for (const name of this.#names.slice(this.#outcomes.size)) {
      yield;
      this.#outcomes.set(name, this.inventory.attempt(name));
    }
  }

  get failures(): FailedNode[] {
    return [...this.outcomes.values()].filter(hasFailed);
  }

  /** A node whose classes cannot all be found is in none. */
  get cohorts(): readonly Cohort[] {
    this.#cohorts ??= groupBy(this.outcomes.values(), (outcome) => this.#likeness(outcome)).flatMap(
      (alike) => {
        const trace = new Diagnostics().attempt(() => traceNode(this.inventory, alike[0].name));
        return trace ? { ...trace, nodes: alike.map(({ name }) => name) } : [];
      },
    );
    return this.#cohorts;
  }

  /** Whether the classes of every node are known. */
  get isWhollyTraced(): boolean {
    return this.cohorts.reduce((sum, { nodes }) => sum + nodes.length, 0) === this.outcomes.size;
  }

  #likeness(outcome: Outcome): unknown {
    return hasFailed(outcome) ? outcome : `${outcome.family} ${this.#listedBy(outcome.name)}`;
  }

  #listedBy(name: string): string {
    const { model } = this.inventory;
    const file = this.inventory.file(name);
    return [...model.mappedTo(file), ...model.read(file).mentions].map((each) => each.name).join(' ');
  }
}

export function traceNode(inventory: Inventory, name: string): Trace {
  const steps: Step[] = [];
  return { lineage: inventory.lineage(name, (step) => steps.push(step)), steps };
}

/** The result of work that pauses between its steps. */
export function finish<Result>(steps: Generator<void, Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
