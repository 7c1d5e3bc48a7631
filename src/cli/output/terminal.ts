import { styleText } from 'node:util';
import { type Paint, printable } from '../../document/index.ts';
import { writeResult } from './results.ts';

/** One of the process's two output streams. */
export interface Channel {
  readonly isTerminal: boolean;
  readonly paint: Paint;
  line(text?: string): void;
}

function channel(stream: NodeJS.WriteStream, write: (text: string) => void): Channel {
  const isTerminal = stream.isTTY === true;
  const colourful = isTerminal && stream.hasColors();
  return {
    isTerminal,
    paint: (tone, text) => (colourful ? styleText(tone, text, { validateStream: false }) : text),
    line: (text = '') => write(`${text}\n`),
  };
}

/** For results. */
export const stdout = channel(process.stdout, writeResult);
/** For progress, prompts and errors. */
export const stderr = channel(process.stderr, (text) => process.stderr.write(text));

export function printJson(data: unknown): void {
  stdout.line(JSON.stringify(data, null, 2));
}

/** Users' text, made safe for one line of a terminal. */
export function oneLine(text: string): string {
  return printable(text).replace(/\s*\n\s*/g, ' ');
}

/** Lines up cells in columns. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  return cells.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export function printTable(heading: readonly string[], rows: readonly (readonly string[])[]): void {
  const [first = '', ...rest] = columns([heading, ...rows]);
  stdout.line([stdout.paint('bold', first), ...rest].join('\n'));
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
