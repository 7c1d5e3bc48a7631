import { type Diagnostic, identical, listed, toText } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import type { Definition } from '../model/definition.ts';
import type { Lineage } from '../model/lineage.ts';
import type { Evaluation } from '../render/evaluation.ts';
import { Missing } from '../render/shape.ts';
import { type Item, itemsAt, layersOf, Mapping } from '../tree/items.ts';
import { onNodes } from '../wording.ts';
import { type Contribution, traceKey } from './trace.ts';
import { writtenValue } from './written.ts';

/** A class's value that another file's replaces. */
export interface Defeat {
  readonly loser: string;
  readonly lost: Item;
  readonly winner: string;
  readonly won: Item;
  readonly isByNode: boolean;
  readonly nodes: Set<string>;
}

/** Collects, over many nodes, where the values of chosen classes do not win. */
export class BeatenValues {
  readonly #defeats = new Map<string, Defeat>();

  get all(): Defeat[] {
    return [...this.#defeats.values()];
  }

  /**
   * Looks at every value that `owner` has at or under `keys`.
   * @param nodes Those that fare as the lineage's own does.
   */
  check(
    lineage: Lineage,
    evaluation: Evaluation,
    owner: Definition,
    keys: readonly string[] = [],
    nodes: readonly string[] = [lineage.node.name],
  ): void {
    const visit = (item: Item, path: readonly string[]): void => {
      if (item instanceof Mapping && (item.members.length > 0 || path.length === 0)) {
        for (const [key, member] of item.entries) {
          for (const layer of layersOf(member)) visit(layer.item, [...path, toText(key)]);
        }
        return;
      }
      const merged = evaluation.locate(path);
      if (!(merged instanceof Missing) && layersOf(merged).at(-1)?.item === item) return;
      const own = traceKey(lineage, evaluation, path).find(({ layer }) => layer.item === item);
      if (own?.beatenBy) this.#add(lineage, owner, item, lastWinner(own), nodes);
    };
    for (const item of itemsAt(owner.parameters, keys)) visit(item, keys);
  }

  /** One warning for each value, with all that beats it. */
  static byKey(defeats: readonly Defeat[]): Diagnostic[] {
    return groupBy(defeats, ({ lost }) => lost).map((group) => {
      const [{ loser, lost }] = group;
      const nodes = new Set(group.flatMap((each) => [...each.nodes]));
      return {
        severity: 'warning',
        code: 'beaten-override',
        message: `"${lost.path}" in ${loser} does not win ${onNodes(nodes)}: it is set again by ${listed(group.map(({ winner }) => winner))}.`,
        span: lost.span,
        concealed: true,
        related: group.map(({ winner, won, nodes }) => ({
          span: won.span,
          message: `${winner} wins ${onNodes(nodes)}`,
        })),
        hint: `${loser} merges where it is first reached, so listing it again later changes nothing. Move the other value to a class that merges before it.`,
      };
    });
  }

  #add(
    { node }: Lineage,
    loser: Definition,
    lost: Item,
    { owner = '', layer, via }: Contribution,
    nodes: readonly string[],
  ): void {
    const won = via?.template ?? layer.item;
    if (identical(writtenValue(lost), writtenValue(won))) return;
    const key = `${lost.id} ${won.id}`;
    const isByNode = won.span.source === node.span.source;
    const defeat = this.#defeats.get(key) ?? {
      loser: loser.name,
      lost,
      winner: owner,
      won,
      isByNode,
      nodes: new Set(),
    };
    this.#defeats.set(key, defeat);
    for (const name of nodes) defeat.nodes.add(name);
  }
}

function lastWinner(contribution: Contribution): Contribution {
  return contribution.beatenBy ? lastWinner(contribution.beatenBy) : contribution;
}
