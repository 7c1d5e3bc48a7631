import { diffArrays } from 'diff';
import type { Paint, Place, Plain } from '../../document/index.ts';
import type { PropertyChange } from '../../plan/index.ts';
import { oneLine } from './terminal.ts';

/** Longer values are printed with one item, entry or line of text on each line. */
const LONGEST_INLINE = 100;
/** Comparing takes quadratic time, so values that differ in more parts than this are both printed whole. */
const MOST_EDITS = 1000;

export function renderProperty(change: PropertyChange, paint: Paint): string[] {
  const { name, before, after, effect, certain, note, source } = change;
  if (effect === 'create') return renderNew(oneLine(name), after, paint);
  const remarks = [
    effect === 'replace' && (certain ? 'forces replacement' : 'forces replacement if it changes'),
    effect === 'refuse' && 'stops the run if it changes',
    note && oneLine(note),
  ].filter(Boolean);
  const transition = `${renderValue(before)} -> ${renderValue(after)}`;
  const edits = transition.length > LONGEST_INLINE ? renderEdits(partsOf(before), partsOf(after), paint) : [];
  const heading = [
    `${oneLine(name)}:`,
    edits.length > 0 ? '' : transition,
    remarks.length > 0 ? paint(effect === 'update' ? 'yellow' : 'magenta', `(${remarks.join('; ')})`) : '',
    paint('dim', renderPlace(source)),
  ];
  return [heading.filter(Boolean).join(' '), ...edits];
}

function renderNew(name: string, value: Plain, paint: Paint): string[] {
  const inline = renderValue(value);
  const parts = partsOf(value);
  if (inline.length <= LONGEST_INLINE || parts.length === 1) return [`${name}: ${inline}`];
  return [`${name}:`, ...renderEdits([], parts, paint)];
}

/** The parts that go and those that come. A part that only moves does both. */
function renderEdits(before: string[], after: string[], paint: Paint): string[] {
  const runs = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return runs.flatMap(({ value: parts, removed, added }) => {
    if (removed) return parts.map((part) => paint('red', `  - ${part}`));
    return added ? parts.map((part) => paint('green', `  + ${part}`)) : [];
  });
}

function partsOf(value: Plain): string[] {
  if (typeof value === 'string' && value.includes('\n')) return value.split('\n').map(oneLine);
  if (value === null || typeof value !== 'object' || Object.keys(value).length === 0) {
    return [renderValue(value)];
  }
  if (Array.isArray(value)) return value.map(renderValue);
  // The order of a map's entries means nothing.
  return Object.entries(value)
    .map(([key, item]) => `${oneLine(key)}: ${renderValue(item ?? null)}`)
    .sort();
}

function renderValue(value: Plain): string {
  return value === null
    ? '(not set)'
    : oneLine(JSON.stringify(value)).replace(/"(\(known later\)|\*{6})"/g, '$1');
}

export function renderPlace(place: Place | undefined): string {
  return place ? `${oneLine(place.file)}:${place.line}` : '';
}
