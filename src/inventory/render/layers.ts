import type { Details } from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import { VALUE_WEIGHT } from '../limits.ts';
import {
  type Item,
  isCollection,
  type Layer,
  type Layers,
  Literal,
  Mapping,
  Sequence,
  Template,
} from '../tree/items.ts';
import type { Evaluator } from './context.ts';
import { Broken, effectOf, kindOf, Missing, type Shape, settingThatAllows, Unresolved } from './shape.ts';

/** A layer that is part of the result so far. */
interface Kept {
  readonly item: Item;
  readonly shape: Shape;
}

/** Works out what the values given to one key come to. */
export function combineLayers(stack: Layers, evaluation: Evaluator): Shape {
  const { settings } = evaluation.context;
  const { checksReplacedValues } = dialectOf(settings);
  let kept: Kept[] = [];
  let constant: Item | undefined;
  let forgiven: { item: Template; missing: Missing } | undefined;

  for (const layer of checksReplacedValues ? stack.layers : withoutReplaced(stack, evaluation)) {
    const { item } = layer;
    const earlier = kept.at(-1);
    let shape = item instanceof Template ? evaluation.expand(item) : evaluation.shape(item);
    if (shape instanceof Missing) {
      const template = item as Template;
      const mayPass =
        settings.ignore_overwritten_missing_references &&
        layer !== stack.layers.at(-1) &&
        !(shape.isNested && checksReplacedValues);
      if (mayPass && !isCollection(earlier?.shape)) {
        evaluation.warnOfOverwritten(template, shape);
        forgiven = { item: template, missing: shape };
        shape = null;
      } else shape = evaluation.reportMissing(stack, template, shape);
    }
    // What is known of a list or a map is worth more than a mark in its place.
    if (shape instanceof Unresolved && isCollection(earlier?.shape) && !layer.replaces) continue;
    if (shape instanceof Broken) return shape;

    if (constant) {
      if (!settings.strict_constant_parameters) continue;
      const message = `"${item.path}" is a constant, and cannot be set again.`;
      return evaluation.report(
        stack,
        'changed-constant',
        message,
        against(item, constant, 'made constant here'),
      );
    }
    const effect = earlier ? effectOf(earlier.shape, shape, layer, settings) : 'replace';
    if (earlier && effect === 'conflict') return reportConflict(stack, earlier, { item, shape }, evaluation);
    if (effect === 'replace') kept = [];
    kept.push({ item, shape });
    if (layer.isConstant) constant = item;
  }

  const result = join(stack, kept, evaluation);
  // Only a scalar is known to owe nothing to the value that could not be found.
  if (!forgiven || !isCollection(result)) return result;
  const reported = evaluation.reportMissing(stack, forgiven.item, forgiven.missing);
  return reported instanceof Broken ? reported : result;
}

/** The layers from the last one that has the `~` prefix. A constant before it is still an error. */
function withoutReplaced({ layers }: Layers, { context }: Evaluator): readonly Layer[] {
  const last = layers.findLastIndex(({ replaces }) => replaces);
  const replaced = layers.slice(0, Math.max(last, 0));
  if (replaced.some(({ isConstant }) => isConstant)) return layers;
  for (const { item } of context.settings.verbose_warnings ? replaced : []) {
    if (item.isStatic) continue;
    const message = `"${item.path}" is replaced, so its references are not checked.`;
    context.warn({ severity: 'warning', code: 'unchecked-value', message, span: item.span, concealed: true });
  }
  return layers.slice(replaced.length);
}

function join(stack: Layers, kept: readonly Kept[], evaluation: Evaluator): Shape {
  const { merger } = evaluation.context;
  const last = kept.at(-1)?.shape ?? null;
  if (kept.length === 1) return last;
  const size = kept.reduce((sum, { shape }) => sum + (isCollection(shape) ? shape.members.length : 1), 0);
  evaluation.spend(size * VALUE_WEIGHT, stack);

  if (last instanceof Mapping) {
    const maps = kept.map(({ item, shape }) =>
      item === shape ? (shape as Mapping) : merger.seal(shape as Mapping),
    );
    return merger.shared(maps.map((map) => merger.prepare(map)));
  }
  const members = kept.flatMap(({ item, shape }) =>
    shape instanceof Sequence ? shape.members : new Literal(item, shape as Literal['value']),
  );
  return new Sequence(stack, members);
}

function reportConflict(stack: Layers, earlier: Kept, later: Kept, evaluation: Evaluator): Broken {
  const [under, over] = [kindOf(earlier.shape), kindOf(later.shape)];
  const setting = later.shape === null ? 'allow_none_override' : settingThatAllows(over, under);
  const prefix = evaluation.context.settings.dict_key_override_prefix;
  const message = `Cannot merge ${later.shape === null ? 'null' : `a ${over}`} over a ${under} at "${later.item.path}".`;
  return evaluation.report(stack, 'type-conflict', message, {
    ...against(later.item, earlier.item, `the ${under}`),
    hint: `To replace it, start the key with "${prefix}"${setting ? `, or turn on "${setting}"` : ''}.`,
  });
}

/** A value written in full may be a password, so its line is not shown. */
function against(item: Item, earlier: Item, message: string): Details {
  return { span: item.span, related: [{ span: earlier.span, message }], concealed: item instanceof Literal };
}
