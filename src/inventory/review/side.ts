import { type Key, type Source, spell } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { traceKey } from '../explain/trace.ts';
import { templatesIn } from '../explain/written.ts';
import type { Inventory } from '../inventory.ts';
import type { Step } from '../model/ancestry.ts';
import type { Definition } from '../model/definition.ts';
import type { Lineage } from '../model/lineage.ts';
import type { Evaluation } from '../render/evaluation.ts';
import { Missing } from '../render/shape.ts';
import { traceNode } from '../survey.ts';
import { type Item, layersOf, Mapping, Sequence, Template } from '../tree/items.ts';

/** One node on one side of a comparison, and where its values are written. */
export class Side {
  readonly lineage: Lineage;
  readonly evaluation: Evaluation;
  /** The step at which each class merged. */
  readonly entries: ReadonlyMap<string, Step>;
  readonly files: ReadonlyMap<string, Definition>;
  readonly #owners: ReadonlyMap<Source, Definition>;

  constructor(
    inventory: Inventory,
    name: string,
    readonly isAfter: boolean,
  ) {
    const { lineage, steps } = traceNode(inventory, name);
    this.lineage = lineage;
    this.evaluation = inventory.evaluate(lineage);
    this.entries = new Map(
      steps.filter(({ outcome }) => outcome !== 'repeated').map((step) => [step.name, step]),
    );
    this.files = new Map(lineage.order.map((each) => [each.name, each]));
    this.#owners = new Map([...lineage.order, lineage.node].map((each) => [each.span.source, each]));
  }

  ownerOf({ span }: Item): Definition | undefined {
    return this.#owners.get(span.source);
  }

  /** This side's version of one of the other side's files. */
  counterpartOf(file: Definition, other: Side): Definition | undefined {
    return file === other.lineage.node ? this.lineage.node : this.files.get(file.name);
  }

  /** What is written for a value and counts in it, with the references through which it is reached. */
  sourcesOf(keys: readonly Key[], section: 'parameters' | 'exports'): Item[] {
    const isInList = keys.some((key) => typeof key === 'number');
    const items =
      isInList || section === 'exports' ? this.#itemsOnTheWay(keys, section) : this.#standing(keys);
    // A query's answer and a default are placed at their template, but are not written there.
    return groupBy(items, ({ span }) => span).map(([first]) => first);
  }

  /** The paths that an item's references lead to. */
  targetsOf(item: Item): (readonly string[])[] {
    const targets: (readonly string[])[] = [];
    for (const template of templatesIn(item)) {
      this.evaluation.onReference = (from, keys) => from === template && targets.push(keys);
      this.evaluation.expand(template);
    }
    return targets;
  }

  spellingAt(keys: readonly string[]): string {
    const item = this.evaluation.locate(keys);
    return item instanceof Missing ? '' : spell(this.evaluation.value(item));
  }

  #standing(keys: readonly Key[]): Item[] {
    return traceKey(this.lineage, this.evaluation, keys.map(String))
      .filter(({ beatenBy }) => !beatenBy)
      .flatMap(({ layer, via }) => (via ? [via.template, layer.item] : [layer.item]));
  }

  #itemsOnTheWay(keys: readonly Key[], section: 'parameters' | 'exports'): Item[] {
    const references: Item[] = [];
    let item: Item | undefined = this.lineage[section];
    for (const key of keys) {
      references.push(
        ...layersOf(item).flatMap((layer) => (layer.item instanceof Template ? [layer.item] : [])),
      );
      const shape = this.evaluation.shape(item);
      if (shape instanceof Mapping) item = shape.named(String(key));
      else item = shape instanceof Sequence ? shape.members[Number(key)] : undefined;
      if (!item) return references;
    }
    return [
      ...references,
      ...layersOf(item)
        .map((layer) => layer.item)
        .slice(-1),
    ];
  }
}
