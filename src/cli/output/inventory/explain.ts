import {
  type Diagnostic,
  type Dict,
  diagnosticData,
  dict,
  displayName,
  fromPlain,
  type Span,
  sliceText,
  spanData,
  toJson,
  type Value,
} from '../../../document/index.ts';
import type { Branch, Explanation, Setting } from '../../../inventory/index.ts';
import type { ToolFlags } from '../../flags.ts';
import { printValueAsJson } from '../outputs.ts';
import { columns, oneLine, printJson, stdout } from '../terminal.ts';

const MAX_WRITTEN_LENGTH = 60;

export function printExplanation(
  explanation: Explanation,
  errors: readonly Diagnostic[],
  flags: ToolFlags,
): void {
  const diagnostics = fromPlain(errors.map(diagnosticData));
  if (flags.json) printValueAsJson(new Map(explanationData(explanation)).set('diagnostics', diagnostics));
  else stdout.line(explanationLines(explanation, '').join('\n'));
}

/** A key that has no value has no `value`. */
function explanationData({ key, value, settings, references }: Explanation): Dict {
  return dict({
    key,
    ...(value !== undefined && { value }),
    settings: settings.map(({ span, written, ...rest }) =>
      new Map(fromPlain({ ...rest, ...spanData(span) }) as Dict).set('written', written),
    ),
    references: references.map(explanationData),
  });
}

function explanationLines({ key, value, settings, references }: Explanation, indent: string): string[] {
  const shown =
    value === undefined ? ' has no value' : ` = ${indent ? brief(value) : toJson(value, { unicode: true })}`;
  const rows = columns(
    settings.map((setting) => [
      String(setting.position ?? '').padStart(3),
      setting.outcome,
      setting.owner ?? '',
      placeOf(setting.span),
      writtenText(setting),
    ]),
  );
  return [
    indent + stdout.paint('bold', oneLine(key)) + oneLine(shown),
    ...rows.map(
      (row, index) =>
        `${indent}  ${stdout.paint(settings[index]?.outcome === 'beaten' ? 'dim' : 'green', row)}`,
    ),
    ...references.flatMap((reference) => explanationLines(reference, `${indent}    `)),
  ];
}

function writtenText({ written, prefix }: Setting): string {
  return brief(written) + (prefix ? ` (${prefix})` : '');
}

function brief(value: Value): string {
  const text = toJson(value, { unicode: true });
  return text.length > MAX_WRITTEN_LENGTH && typeof value === 'object'
    ? `${sliceText(text, 0, MAX_WRITTEN_LENGTH)}...`
    : text;
}

export function printClassTree(
  node: string,
  tree: { order: string[]; classes: Branch[] },
  flags: ToolFlags,
): void {
  const data = ({ span, classes, ...rest }: Branch): object => ({
    ...rest,
    ...spanData(span),
    classes: classes.map(data),
  });
  if (flags.json) {
    printJson({ node, order: tree.order, classes: tree.classes.map(data) });
    return;
  }
  stdout.line(stdout.paint('bold', 'Order  Class (a later one wins)'));
  stdout.line(oneLine(`${String(tree.order.length + 1).padStart(5)}  ${node}`));
  for (const branch of tree.classes) printBranch(branch, '  ');
}

function printBranch({ name, outcome, position, span, classes }: Branch, indent: string): void {
  const why = outcome === 'repeated' ? `skipped: already merged as ${position}` : 'skipped: not found';
  if (outcome === 'merged') stdout.line(oneLine(`${String(position).padStart(5)}  ${indent}${name}`));
  else stdout.line(stdout.paint('yellow', oneLine(`    -  ${indent}${name}  (${why}; ${placeOf(span)})`)));
  for (const branch of classes) printBranch(branch, `${indent}  `);
}

export function placeOf({ source, start }: Span): string {
  return source.text === '' ? source.name : `${displayName(source.name)}:${source.position(start).line}`;
}
