import {
  child,
  Diagnostics,
  dict,
  equals,
  isDict,
  isList,
  type Node,
  Source,
  type Span,
  toFlowYaml,
  toValue,
  type Value,
} from '../../document/index.ts';
import { lineAround } from '../text/cursor.ts';
import type { Edit } from '../text/ranges.ts';
import { checkParses, refuseRename } from '../text/rename.ts';
import { parse } from '../text/repair.ts';
import type { Document } from '../workspace/workspace.ts';
import type { Move } from './moves.ts';

/** The edits that add moves to the stacks of a `hearth.yaml`, and leave its layout and comments alone. */
export function movedEdits({ source, root }: Document, moves: ReadonlyMap<string, readonly Move[]>): Edit[] {
  checkParses(source);
  // Entries are followed in order and each once, so even a rename back is a new entry at the end.
  return [...moves].map(([key, added]) => {
    const values = added.map(({ from, to }) => dict({ from, to }));
    const edit = insertions(
      stackIn(root, key),
      values.map((value) => toFlowYaml(value, { unicode: true, width: Infinity }).trim()),
    ).find((each) => equals(stacksAfter(each), withEntries(root, key, values)));
    return (
      edit ??
      refuseRename(
        `"moved" cannot be added to the stack "${key}" as hearth.yaml writes it. Write the stack as a plain map.`,
      )
    );
  });
}

function stackIn(root: Node | undefined, key: string): Node | undefined {
  return child(child(root, 'stacks'), key);
}

/** The ways to add entries, the neatest first. Which of them works depends on the style that the stack is written in. */
function insertions(stack: Node | undefined, entries: readonly string[]): Edit[] {
  if (stack?.kind !== 'map') return [];
  const { source, start, end } = stack.span;
  const newline = /\r\n/.test(source.text) ? '\r\n' : '\n';
  const indentAt = (offset: number): string => ' '.repeat(source.position(offset).column - 1);
  const items = (indent: string): string => entries.map((entry) => `${newline}${indent}- ${entry}`).join('');
  const lineEnd = (offset: number): Span => source.span(offset + lineAround(source, offset)[1].length);
  const indent = indentAt(start);

  const moved = stack.entries.get('moved');
  if (!moved) {
    return [
      { span: lineEnd(end), text: `${newline}${indent}moved:${items(`${indent}  `)}` },
      { span: source.span(start), text: `moved:${items(`${indent}  `)}${newline}${indent}` },
      { span: source.span(start + 1), text: `moved: [${entries.join(', ')}], ` },
    ];
  }
  const list = moved.value.span;
  const bracket = source.span(Math.max(list.end, source.text.indexOf(']', list.end)));
  return [
    { span: lineEnd(list.end), text: items(indentAt(list.start)) },
    { span: lineEnd(moved.keySpan.end), text: items(`${indent}  `) },
    { span: bracket, text: `, ${entries.join(', ')}` },
    { span: bracket, text: entries.join(', ') },
  ];
}

function stacksAfter({ span: { source, start }, text }: Edit): Value {
  const edited = new Source(source.name, source.text.slice(0, start) + text + source.text.slice(start));
  const stacks = child(
    new Diagnostics().attempt(() => parse(edited)),
    'stacks',
  );
  return stacks ? toValue(stacks) : null;
}

/** What the stacks must be once one of them has the entries. */
function withEntries(root: Node | undefined, key: string, entries: readonly Value[]): Value {
  const node = child(root, 'stacks');
  const stacks = node && toValue(node);
  const stack = isDict(stacks) ? stacks.get(key) : undefined;
  if (!isDict(stacks) || !isDict(stack)) return false;
  const earlier = stack.get('moved');
  return new Map(stacks).set(
    key,
    new Map(stack).set('moved', [...(isList(earlier) ? earlier : []), ...entries]),
  );
}
