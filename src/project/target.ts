import { didYouMean, fail } from '../document/index.ts';
import type { Project, Target } from './read.ts';

/** With several targets and no default, guessing could mean production. */
export function chooseTarget({ file, targets, defaultTarget }: Project, asked: string | undefined): Target {
  const name = asked ?? defaultTarget;
  const names = targets.flatMap((target) => target.name ?? []);
  const found =
    name === undefined && targets.length === 1 ? targets[0] : targets.find((one) => one.name === name);
  if (found) return found;
  const choice = names.length > 0 ? `Add --target with one of: ${names.join(', ')}.` : undefined;
  return name === undefined
    ? fail('no-such-target', `${file} has several targets, and none is chosen.`, { hint: choice })
    : fail('no-such-target', `${file} has no target "${name}".`, { hint: didYouMean(name, names) ?? choice });
}
