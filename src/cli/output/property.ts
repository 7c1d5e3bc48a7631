import type { Paint, Plain } from '../../document/index.ts';
import type { Place, PropertyChange } from '../../plan/index.ts';
import { oneLine } from './terminal.ts';

const LONGEST_VALUE = 100;
/** How much of the common start of two long values is shown before the first difference. */
const LEAD_IN = 20;

export function renderProperty(change: PropertyChange, paint: Paint): string[] {
  const { name, before, after, effect, certain, note, source } = change;
  if (effect === 'create') return [`${oneLine(name)}: ${clip(renderValue(after), 0)}`];
  const remarks = [
    effect === 'replace' && (certain ? 'forces replacement' : 'forces replacement if it changes'),
    effect === 'refuse' && 'stops the run if it changes',
    note && oneLine(note),
  ].filter(Boolean);
  const parts = renderParts(before, after, paint);
  const heading = [
    `${oneLine(name)}:`,
    parts.length > 0 ? '' : renderTransition(renderValue(before), renderValue(after)),
    remarks.length > 0 ? paint(effect === 'update' ? 'yellow' : 'magenta', `(${remarks.join('; ')})`) : '',
    paint('dim', renderPlace(source)),
  ];
  return [heading.filter(Boolean).join(' '), ...parts];
}

function renderTransition(before: string, after: string): string {
  let common = 0;
  while (common < before.length && before[common] === after[common]) common++;
  const from = Math.max(before.length, after.length) > LONGEST_VALUE ? Math.max(0, common - LEAD_IN) : 0;
  return `${clip(before, from)} -> ${clip(after, from)}`;
}

/** For values too long for one line: the items, entries or lines that go, and those that come. */
function renderParts(before: Plain, after: Plain, paint: Paint): string[] {
  if (renderValue(before).length + renderValue(after).length <= LONGEST_VALUE) return [];
  const [old, wanted] = [new Set(partsOf(before)), new Set(partsOf(after))];
  if (old.size === 0 || wanted.size === 0) return [];
  return [
    ...[...old].filter((part) => !wanted.has(part)).map((part) => paint('red', `  - ${part}`)),
    ...[...wanted].filter((part) => !old.has(part)).map((part) => paint('green', `  + ${part}`)),
  ];
}

function partsOf(value: Plain): string[] {
  if (typeof value === 'string') return value.includes('\n') ? value.split('\n').map(oneLine) : [];
  if (Array.isArray(value)) return value.map(renderValue);
  if (value === null || typeof value !== 'object') return [];
  return Object.entries(value).map(([key, item]) => `${oneLine(key)}: ${renderValue(item ?? null)}`);
}

function renderValue(value: Plain): string {
  return value === null
    ? '(not set)'
    : oneLine(JSON.stringify(value)).replace(/"(\(known later\)|\*{6})"/g, '$1');
}

function clip(text: string, from: number): string {
  return (
    (from > 0 ? '...' : '') +
    text.slice(from, from + LONGEST_VALUE) +
    (text.length > from + LONGEST_VALUE ? '...' : '')
  );
}

export function renderPlace(place: Place | undefined): string {
  return place ? `${oneLine(place.file)}:${place.line}` : '';
}
