import type { Diagnostic, Span } from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import type { Missing } from '../render/shape.ts';
import type { Settings } from '../settings.ts';
import { type Item, Layers, Template } from '../tree/items.ts';

/**
 * Whether the dialect would put something other than this item's value into a class's name. It then finds no such
 * class. Where that stops it, Hearth loads the class that is meant. Where it skips the class, so must Hearth.
 */
export function isMisread(target: Item | Missing, settings: Settings): boolean {
  const { classNamesRead } = dialectOf(settings);
  if (classNamesRead === 'any-value') return false;
  if (!(target instanceof Layers)) return target instanceof Template;
  if (!target.isStatic) return true;
  const hasPrefix = target.layers.some(({ replaces, isConstant }) => replaces || isConstant);
  return target.layers.length > 1 && (classNamesRead === 'literals-set-once' || hasPrefix);
}

export function misreadName(name: string, span: Span, target: Item): Diagnostic {
  return {
    severity: 'warning',
    code: 'class-skipped',
    message: `As in reclass, the class "${name}" counts as missing, since "${target.path}" is not one plain value.`,
    span,
    related: [{ span: target.span, message: 'it is set here' }],
    hint: 'Set the key once, with no reference, before this class is reached.',
  };
}

export function unresolvedNameHint(name: string, settings: Settings): string {
  if (name.includes('__grains__'))
    return 'Salt passes this in. Here, give --facts a file that has the key "__grains__".';
  if (/\$\{\d+\}/.test(name) && dialectOf(settings).patterns === 'python')
    return 'In a class mapping, write a group as \\\\1. For ${1}, set "dialect: reclass-rs".';
  if (name.includes('::') && !settings.reference_defaults)
    return 'For a default after "::", turn on the setting "reference_defaults", or set "dialect: reclass-rs".';
  const own = dialectOf(settings).ignoredSettings.includes('scalar_parameters')
    ? "It never sees a node's own values: move them to an earlier class."
    : 'It sees a node\'s own values only under "scalar_parameters".';
  return `A class name sees the classes merged before it. ${own}`;
}
