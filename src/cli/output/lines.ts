import type { Paint } from '../../document/index.ts';
import type { Line } from '../../plan/index.ts';
import { oneLine } from './terminal.ts';

export function renderLine({ depth, phrases }: Line, paint: Paint = (_, text) => text): string {
  const words = phrases.map(({ text, tone }) => (tone ? paint(tone, oneLine(text)) : oneLine(text)));
  return '  '.repeat(depth) + words.join(' ');
}
