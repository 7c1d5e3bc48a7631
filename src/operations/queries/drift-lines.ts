import { indented, type Line, transitionLines } from '../../plan/index.ts';
import type { Drifted, Stopped } from './drift.ts';

/** One object's drift in words, for any printer. The first line is its heading. */
export function driftedLines(drifted: Drifted): Line[] {
  const { resource, type, state, properties } = drifted;
  const reason = state === 'gone' && properties.length > 0 ? 'another has taken its place' : drifted.reason;
  const [mark, tone] = state === 'changed' ? (['~', 'yellow'] as const) : (['!', 'red'] as const);
  const phrases = [
    { text: `${mark} ${resource}`, tone },
    { text: `(${type})` },
    { text: reason ? `is ${state}: ${reason}` : `is ${state}`, tone },
  ];
  const differences = properties.flatMap(({ property, expected, actual }) =>
    transitionLines({ text: `${property}:` }, expected, actual),
  );
  return [{ depth: 0, phrases }, ...indented(differences, 2)];
}

export function stoppedLine({ resource, type, state }: Stopped): Line {
  const text = `? ${resource} (${type}) is ${state}, and --fix-drift leaves it so`;
  return { depth: 0, phrases: [{ text, tone: 'yellow' }] };
}
