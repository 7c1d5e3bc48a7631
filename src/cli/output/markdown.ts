// Users' text goes into Markdown only as code, where it is never markup, a link or a mention.

import { oneLine } from './terminal.ts';

export function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  return `${fence} ${oneLine(text)} ${fence}`;
}

export function codeBlock(language: string, text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** A diff is coloured by the first character of each line, so the sign goes before the indent. */
export function asDiffLine(line: string): string {
  return line.replace(/^( *)([-+~])/, '$2$1');
}

/** More backticks than the text has in a row, so that it cannot end the code early. */
function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}
