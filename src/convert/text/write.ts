import {
  Diagnostics,
  identical,
  lastAtOrBefore,
  parseDocument,
  Source,
  toValue,
} from '../../document/index.ts';
import { Printer, type Range, type Style } from './print.ts';
import type { Document } from './read.ts';
import { type Comment, dataOf, itemsIn, type Leaf, list, map, pairsIn, type Tree } from './tree.ts';

/**
 * Prints `root`, reusing the document's text. A comment whose entry is gone moves above the nearest entry, as
 * do `remarks`.
 * @returns `undefined` if the text would not read back as `root`.
 */
export function writeDocument(
  document: Document,
  root: Tree,
  remarks: readonly Comment[],
  isJson: boolean,
): string | undefined {
  const { source } = document;
  const style = { newline: /\r\n?|\n/.exec(source.text)?.[0] ?? '\n', step: stepOf(root), isJson };
  const trial = new Printer(source, style);
  let text = trial.document(root);
  const homeless = [...notCopied(document.comments, trial.copied), ...remarks];
  if (homeless.length > 0) text = printWith(homeless, trial.lines, source, style, root);

  const readBack = new Diagnostics().attempt(() =>
    parseDocument(new Source(source.name, text), { textKeys: true }),
  );
  return readBack && identical(toValue(readBack), dataOf(root)) ? text : undefined;
}

/**
 * Discards a tree's original layout. It is printed in block style, except for references, which stay on one
 * line.
 */
export function withFreshLayout(tree: Tree): Tree {
  if (tree.kind === 'scalar') return forgetText(tree);
  const { span, anchor } = tree;
  const items = itemsIn(tree);
  if (items) return { ...list(items.map(withFreshLayout), span, false), anchor };
  const pairs = [...pairsIn(tree).values()];
  const isReference = pairs.length === 1 && /^get_/.test(String(pairs[0]?.key.value));
  const entries = pairs.map(({ key, value }) => ({ key: forgetText(key), value: withFreshLayout(value) }));
  return { ...map(entries, span, isReference), anchor };
}

function forgetText(leaf: Leaf): Leaf {
  return { ...leaf, written: undefined };
}

/** The indentation step that the document uses inside its sections. */
function stepOf(root: Tree): number {
  const section = [...pairsIn(root).values()].find(({ value }) => value.kind === 'map' && !value.isFlow);
  const inner = section?.value.written?.slots[0]?.owner ?? 0;
  return Math.max(2, inner - (section?.slot?.owner ?? 0));
}

function notCopied(comments: readonly Comment[], copied: readonly Range[]): Comment[] {
  const ranges = inOrder(copied);
  const starts = ranges.map(({ start }) => start);
  return comments.filter(({ at }) => {
    const range = ranges[lastAtOrBefore(starts, at)];
    return !range || at < range.start || at >= range.end;
  });
}

function printWith(
  comments: readonly Comment[],
  lines: readonly Range[],
  source: Source,
  style: Style,
  root: Tree,
): string {
  const ranges = inOrder(lines);
  const starts = ranges.map(({ start }) => start);
  const byEntry = new Map<number, string[]>();
  const [atTop, atEnd]: [string[], string[]] = [[], []];
  for (const { at, text, standsAlone } of comments) {
    const index = lastAtOrBefore(starts, at);
    const before = ranges[index];
    const home = before && standsAlone && at >= before.end ? ranges[index + 1] : before;
    if (!home) (before ? atEnd : atTop).push(text + style.newline);
    else if (!byEntry.get(home.start)?.push(text)) byEntry.set(home.start, [text]);
  }
  const body = new Printer(source, style, byEntry).document(root);
  const lineEnd = atEnd.length > 0 && !/[\r\n]$/.test(body) ? style.newline : '';
  return atTop.join('') + body + lineEnd + atEnd.join('');
}

function inOrder(ranges: readonly Range[]): Range[] {
  return ranges.toSorted((one, other) => one.start - other.start || one.end - other.end);
}
