import type { Details } from '../../document/index.ts';
import { VALUE_WEIGHT } from '../limits.ts';
import { type Item, isCollection, type Layers, Literal, Mapping, Sequence, Template } from '../tree/items.ts';
import type { Evaluation } from './evaluation.ts';
import { Broken, effectOf, kindOf, Missing, type Shape, settingThatAllows } from './shape.ts';

/** A layer that is part of the result so far. */
interface Kept {
  readonly item: Item;
  readonly shape: Shape;
}

/** Works out what the values given to one key come to. Even one that is replaced must make sense. */
export function combineLayers(stack: Layers, evaluation: Evaluation): Shape {
  const { settings } = evaluation.context;
  let kept: Kept[] = [];
  let constant: Item | undefined;
  let forgiven: { item: Item; missing: Missing } | undefined;

  for (const layer of stack.layers) {
    const { item } = layer;
    const earlier = kept.at(-1);
    let shape = item instanceof Template ? evaluation.expand(item) : evaluation.shape(item);
    if (shape instanceof Missing) {
      const mayPass =
        settings.ignore_overwritten_missing_references && layer !== stack.layers.at(-1) && !shape.isNested;
      if (!mayPass || isCollection(earlier?.shape)) return evaluation.reportMissing(stack, item, shape);
      evaluation.warnOfOverwritten(item as Template, shape);
      forgiven = { item, missing: shape };
      shape = null;
    }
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
  return forgiven && isCollection(result)
    ? evaluation.reportMissing(stack, forgiven.item, forgiven.missing)
    : result;
}

function join(stack: Layers, kept: readonly Kept[], evaluation: Evaluation): Shape {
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

function reportConflict(stack: Layers, earlier: Kept, later: Kept, evaluation: Evaluation): Broken {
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
