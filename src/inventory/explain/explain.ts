import { type Diagnostic, didYouMean, fail, type Span, toText, type Value } from '../../document/index.ts';
import type { Inventory } from '../inventory.ts';
import { keysNamedBy } from '../lookup.ts';
import { byRootCause } from '../model/failures.ts';
import type { Lineage } from '../model/lineage.ts';
import type { Evaluation } from '../render/evaluation.ts';
import { Broken, Missing } from '../render/shape.ts';
import { type Item, Mapping, type Template } from '../tree/items.ts';
import { type Contribution, traceKey } from './trace.ts';
import { templatesIn, writtenValue } from './written.ts';

export interface Explanation {
  readonly key: string;
  /** The parts of `key`. One of them may contain the delimiter. */
  readonly keys: readonly string[];
  /** Absent if the key is not in the result, or cannot be rendered. */
  readonly value: Value | undefined;
  /** In merge order. */
  readonly settings: readonly Setting[];
  /** The keys that the result refers to. One that is explained already comes again without its settings. */
  readonly references: readonly Explanation[];
}

export interface Setting {
  readonly owner: string | undefined;
  /** Where the owner comes in the merge order, from 1. */
  readonly position: number | undefined;
  readonly span: Span;
  readonly written: Value;
  readonly prefix: 'override' | 'constant' | undefined;
  readonly outcome: 'wins' | 'merged' | 'beaten';
  readonly beatenBy: string | undefined;
}

/** @param path As a user types it, or its keys. */
export function explainKey(
  inventory: Inventory,
  name: string,
  path: string | readonly string[],
): { explanation: Explanation; errors: Diagnostic[] } {
  const lineage = inventory.lineage(name);
  const keys = typeof path === 'string' ? keysNamedBy(inventory, name, path) : path;
  const explainer = new Explainer(lineage, inventory.evaluate(lineage));
  const explanation = explainer.explain(keys);

  // Tracing looks at values that were thrown away, and their problems are not the key's.
  const evaluation = inventory.evaluate(lineage);
  const item = evaluation.locate(keys);
  if (!(item instanceof Missing)) evaluation.value(item);
  const { problems } = evaluation;
  if (explanation.settings.length === 0 && problems.length === 0 && item instanceof Missing) {
    fail('no-such-key', `The node "${name}" has no "${explanation.key}".`, {
      hint: suggest(item, evaluation),
    });
  }
  return { explanation, errors: byRootCause([{ name, problems, order: lineage.order }], inventory.model) };
}

function suggest({ keys, depth, reached }: Missing, evaluation: Evaluation): string | undefined {
  const { delimiter } = evaluation.context.settings;
  const inner = [...evaluation.parameters.entries.keys()].map((top) => [toText(top), ...keys]);
  const undotted = keys.flatMap((key) => key.split('.'));
  const whole = [undotted, ...inner].find((path) => !(evaluation.locate(path) instanceof Missing));
  if (whole) return `Did you mean "${whole.join(delimiter)}"?`;
  return reached instanceof Mapping
    ? didYouMean(keys[depth] ?? '', [...reached.entries.keys()].map(toText))
    : undefined;
}

class Explainer {
  readonly #done = new Set<string>();
  readonly #followed = new Map<Template, Map<string, readonly string[]>>();
  readonly #positions: ReadonlyMap<string | undefined, number>;

  constructor(
    private readonly lineage: Lineage,
    private readonly evaluation: Evaluation,
  ) {
    this.#positions = new Map([...lineage.order, lineage.node].map(({ name }, index) => [name, index + 1]));
    evaluation.onReference = (from, keys) => {
      this.#followed.set(from, (this.#followed.get(from) ?? new Map()).set(keys.join('\0'), keys));
    };
  }

  explain(keys: readonly string[]): Explanation {
    const { evaluation } = this;
    const key = keys.join(evaluation.context.settings.delimiter);
    const item = evaluation.locate(keys);
    const value =
      item instanceof Missing || evaluation.shape(item) instanceof Broken
        ? undefined
        : evaluation.value(item);
    if (this.#done.has(keys.join('\0'))) return { key, keys, value, settings: [], references: [] };
    this.#done.add(keys.join('\0'));

    const contributions = traceKey(this.lineage, evaluation, keys);
    const standing = contributions.filter(({ beatenBy }) => !beatenBy);
    const targets = new Map(
      standing.flatMap((each) => this.#targets(each)).map((path) => [path.join('\0'), path]),
    );
    return {
      key,
      keys,
      value,
      settings: contributions.map((each) => this.#setting(each, standing.length)),
      references: [...targets.values()].map((path) => this.explain(path)),
    };
  }

  /** A map's members are keys of their own, to be asked about one by one. */
  #targets({ layer: { item }, via }: Contribution): (readonly string[])[] {
    if (!via) return (item instanceof Mapping ? [] : templatesIn(item)).flatMap((each) => this.#from(each));
    // The references inside a reference are followed before it.
    const paths = this.#from(via.template);
    return paths.map((path) => (path === paths.at(-1) ? [...path, ...via.below] : path));
  }

  #from(template: Template): (readonly string[])[] {
    return [...(this.#followed.get(template)?.values() ?? [])];
  }

  #setting({ owner, layer, via, beatenBy }: Contribution, standing: number): Setting {
    const item: Item = via?.template ?? layer.item;
    return {
      owner,
      position: this.#positions.get(owner),
      span: item.span,
      written: writtenValue(item),
      prefix: layer.replaces ? 'override' : layer.isConstant ? 'constant' : undefined,
      outcome: beatenBy ? 'beaten' : standing > 1 ? 'merged' : 'wins',
      beatenBy: beatenBy?.owner,
    };
  }
}
