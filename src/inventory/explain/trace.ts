import type { Lineage } from '../model/lineage.ts';
import type { Evaluation } from '../render/evaluation.ts';
import { Broken, effectOf, Missing, type Shape } from '../render/shape.ts';
import { type Item, type Layer, layersOf, Mapping, Sequence, Template } from '../tree/items.ts';

/** What one file gives to a key. */
export interface Contribution {
  /** The class's or node's name. The automatic parameters have none. */
  readonly owner: string | undefined;
  readonly layer: Layer;
  /** If the key lies inside something that the file refers to: the reference, and the keys below it. */
  readonly via?: { readonly template: Template; readonly below: readonly string[] } | undefined;
  /** What put it out of the result: a later value for it or for a key above it, or an earlier constant. */
  beatenBy?: Contribution | undefined;
}

/** Every value that a node's files give to a key, in merge order. */
export function traceKey(lineage: Lineage, evaluation: Evaluation, keys: readonly string[]): Contribution[] {
  const owners = new Map([...lineage.order, lineage.node].map(({ name, parameters }) => [parameters, name]));
  let level: Contribution[] = lineage.sources.map((item) => ({ owner: owners.get(item), layer: { item } }));
  for (const key of keys) {
    level = level.flatMap((above) => below(above, key, evaluation));
    settle(level, evaluation);
  }
  return level;
}

function below(
  { owner, layer, via, beatenBy }: Contribution,
  key: string,
  evaluation: Evaluation,
): Contribution[] {
  const shape = shapeOf(layer.item, evaluation);
  let member: Item | undefined;
  if (shape instanceof Sequence) member = shape.members[Number(key)];
  if (shape instanceof Mapping) {
    member = shape.named(key) ?? evaluation.context.merger.prepare(shape).named(key);
  }
  if (!member) return [];
  const template = via?.template ?? (layer.item instanceof Template ? layer.item : undefined);
  if (!template) return layersOf(member).map((each) => ({ owner, layer: each, beatenBy }));
  return [
    { owner, layer: { item: member }, via: { template, below: [...(via?.below ?? []), key] }, beatenBy },
  ];
}

function settle(level: readonly Contribution[], evaluation: Evaluation): void {
  let standing: Contribution[] = [];
  for (const next of level.filter(({ beatenBy }) => !beatenBy)) {
    const last = standing.at(-1);
    if (last?.layer.isConstant) {
      next.beatenBy = last;
      continue;
    }
    const [earlier, later] = [
      last ? shapeOf(last.layer.item, evaluation) : null,
      shapeOf(next.layer.item, evaluation),
    ];
    if (effectOf(earlier, later, next.layer, evaluation.context.settings) !== 'join') {
      for (const beaten of standing) beaten.beatenBy = next;
      standing = [];
    }
    standing.push(next);
  }
}

function shapeOf(item: Item, evaluation: Evaluation): Shape {
  const shape = item instanceof Template ? evaluation.expand(item) : evaluation.shape(item);
  return shape instanceof Missing || shape instanceof Broken ? null : shape;
}
