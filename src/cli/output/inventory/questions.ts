import {
  type Diagnostic,
  type Dict,
  diagnosticData,
  dict,
  fromPlain,
  MASK,
  spanData,
  toJson,
} from '../../../document/index.ts';
import type { Heirs, KeyValues, Reader } from '../../../inventory/index.ts';
import { EXIT } from '../../exit.ts';
import type { QuestionFlags } from '../../flags.ts';
import { printDiagnostics } from '../errors.ts';
import { printValueAsJson } from '../outputs.ts';
import { columns, count, oneLine, stdout } from '../terminal.ts';
import { someNames } from './changes.ts';
import { placeOf } from './explain.ts';

const MAX_NAMES = 3;

export function printValues({ values, unset, errors }: KeyValues, flags: QuestionFlags): void {
  const seen = new Set<string>();
  const groups = values.map(({ value, nodes }) => {
    const text = toJson(value, { unicode: true });
    const note = seen.has(text) && text.includes(MASK) ? ' (with another secret)' : '';
    seen.add(text);
    return { heading: text + note, nodes };
  });
  if (unset.length > 0) groups.push({ heading: '(not set)', nodes: unset });
  const data = dict({ values: values.map((each) => dict(each)), unset });
  printAnswer(
    groups.flatMap(({ heading, nodes }) => groupLines(heading, nodes, flags)),
    data,
    errors,
    flags,
  );
}

export function printReaders(
  key: string,
  readers: readonly Reader[],
  errors: readonly Diagnostic[],
  flags: QuestionFlags,
): void {
  const rows = readers.map(({ span, path, target, nodes }) => [
    placeOf(span),
    target === key ? path : `${path} (reads ${target})`,
    nodes.length > 0 ? `on ${someNames(nodes, flags, 1)}` : 'on no node',
  ]);
  const data = { readers: readers.map(({ span, ...rest }) => ({ ...rest, ...spanData(span) })) };
  const lines = rows.length > 0 ? columns(rows) : [oneLine(`No reference reads "${key}".`)];
  printAnswer(lines, fromPlain(data) as Dict, errors, flags);
}

export function printHeirs(
  className: string,
  { paths, mentions, errors }: Heirs,
  flags: QuestionFlags,
): void {
  const nodes = paths.flatMap(({ through, nodes }) =>
    groupLines(through.length > 0 ? `Through ${through.join(' > ')}` : 'Directly', nodes, flags),
  );
  const listers = columns(mentions.map(({ owner, span }) => [owner, placeOf(span)])).map((row) => `  ${row}`);
  const lines = [
    ...(nodes.length > 0 ? nodes : [oneLine(`No node inherits ${className}.`)]),
    ...(listers.length > 0 ? [stdout.paint('bold', 'Classes that list it'), ...listers] : []),
  ];
  const data = { paths, mentions: mentions.map(({ owner, span }) => ({ owner, ...spanData(span) })) };
  printAnswer(lines, fromPlain(data) as Dict, errors, flags);
}

function groupLines(heading: string, nodes: readonly string[], flags: QuestionFlags): string[] {
  return [
    stdout.paint('bold', oneLine(heading)),
    oneLine(`  ${count(nodes.length, 'node')}: ${someNames(nodes, flags, MAX_NAMES)}`),
  ];
}

/** An answer that leaves out some nodes is given all the same, and the command fails. */
function printAnswer(
  lines: readonly string[],
  data: Dict,
  errors: readonly Diagnostic[],
  flags: QuestionFlags,
): void {
  if (flags.json) printValueAsJson(new Map(data).set('diagnostics', fromPlain(errors.map(diagnosticData))));
  else for (const line of lines) stdout.line(line);
  printDiagnostics(errors);
  if (errors.length > 0) process.exitCode = EXIT.failure;
}
