import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Diagnostic, Diagnostics, type Span } from '../../document/index.ts';
import {
  fileAt,
  firstHeir,
  type Inventory,
  isWithin,
  lintFile,
  lintSteps,
  openInventory,
  readFacts,
  withDeclaredNodes,
  withTexts,
} from '../../inventory/index.ts';
import type { Check } from './check.ts';
import { type Files, statsOf } from './files.ts';

/** An editor passes no `--facts`, so a model that reads Salt's grains keeps a sample of them in this file. */
const FACTS_FILE = '.hearth-facts.yml';

/** A reclass model. After a keystroke it renders one node that has the changed file, since linting all takes too long. */
export class OpenModel implements Check {
  #inventory: Inventory | undefined;
  #ofModel: readonly Diagnostic[] = [];
  #ofFile: readonly Diagnostic[] = [];
  /** For each open file, a node that inherits it. */
  readonly #heirs = new Map<string, string | undefined>();

  constructor(
    private readonly folder: string,
    private readonly files: Files,
  ) {
    const found = new Diagnostics();
    this.#inventory = found.attempt(() => this.#open());
    this.#ofModel = found.all;
  }

  get findings(): readonly Diagnostic[] {
    // What has no place of its own, such as a class that is defined twice, is shown on each open file.
    const tops = (): Span[] =>
      [...this.files.open.keys()]
        .filter((path) => this.reads(path))
        .map((path) => this.files.read(path).span(0));
    return [...this.#ofModel, ...this.#ofFile].flatMap((each) =>
      each.span ? each : tops().map((span) => ({ ...each, span })),
    );
  }

  /** The model with the editor's texts. It is absent while its settings or its folders cannot be read. */
  get inventory(): Inventory | undefined {
    return this.#inventory && this.#withOpenFiles(this.#inventory);
  }

  reads(path: string): boolean {
    if (this.#inventory) return fileAt(this.#inventory, path) !== undefined;
    const isModel = this.#ofModel.every(({ code }) => code !== 'no-such-folder');
    return isModel && ['classes', 'nodes'].some((name) => isWithin(path, join(this.folder, name)));
  }

  /** The node that a file's values are shown and checked on. */
  heirOf(path: string): string | undefined {
    if (this.#inventory && !this.#heirs.has(path)) this.#heirs.set(path, firstHeir(this.#inventory, path));
    return this.#heirs.get(path);
  }

  async runFor(path: string): Promise<void> {
    const { inventory } = this;
    this.#ofFile = inventory ? lintFile(inventory, path, this.heirOf(path)) : [];
  }

  /** It lists and reads the model's files afresh, so it needs no word of what has changed on disk. */
  async run(signal?: AbortSignal): Promise<void> {
    const found = new Diagnostics();
    try {
      const inventory = this.#open();
      const steps = lintSteps(inventory);
      let step = steps.next();
      while (!step.done) {
        await setImmediate();
        if (signal?.aborted) return;
        step = steps.next();
      }
      for (const finding of step.value.findings) found.add(finding);
      this.#adopt(inventory);
    } catch (error) {
      found.absorb(error);
    }
    this.#ofModel = found.all;
    this.#ofFile = [];
  }

  #adopt(inventory: Inventory): void {
    this.#inventory = withDeclaredNodes(inventory, new Diagnostics());
    this.#heirs.clear();
    for (const path of this.files.open.keys()) this.heirOf(path);
  }

  #open(): Inventory {
    const factsFile = join(this.folder, FACTS_FILE);
    const facts = statsOf(factsFile) && readFacts(factsFile);
    return this.#withOpenFiles(openInventory({ inventory_base_uri: this.folder, facts }));
  }

  #withOpenFiles(inventory: Inventory): Inventory {
    return withTexts(inventory, new Map([...this.files.open].map(([path, { text }]) => [path, text])));
  }
}
