import type { Paint, Plain, Tone } from '../../document/index.ts';
import type { Change, Place, PropertyChange, StepAction } from '../../plan/index.ts';
import type { Preview } from '../../stacks/index.ts';
import { oneLine } from './terminal.ts';

const LOOKS: Readonly<Record<StepAction, { mark: string; tone: Tone; sure: string; unsure: string }>> = {
  create: { mark: '+', tone: 'green', sure: 'create', unsure: 'may be created' },
  import: { mark: '<', tone: 'cyan', sure: 'import', unsure: 'may be imported' },
  update: { mark: '~', tone: 'yellow', sure: 'update in place', unsure: 'may be updated in place' },
  replace: { mark: '!', tone: 'magenta', sure: 'replace', unsure: 'may be replaced' },
  delete: { mark: '-', tone: 'red', sure: 'delete', unsure: 'may be replaced or deleted' },
  forget: { mark: '.', tone: 'cyan', sure: 'forget', unsure: 'may be forgotten' },
  keep: { mark: ' ', tone: 'dim', sure: 'keep', unsure: 'keep' },
};

const LONGEST_VALUE = 100;
/** How much of the common start of two long values is shown before the first difference. */
const LEAD_IN = 20;

export function renderPlan({ stack, changes, unchanged }: Preview, paint: Paint): string {
  if (changes.length === 0) return `No changes: the resources of "${stack}" are up to date.`;
  const totals = Object.keys(LOOKS).flatMap((action) => {
    const total = changes.filter((change) => change.action === action).length;
    return total > 0 ? `${total} to ${action}` : [];
  });
  if (unchanged > 0) totals.push(`${unchanged} unchanged`);
  const summary = paint('bold', `Plan for "${stack}": ${totals.join(', ')}.`);
  return [...changes.flatMap((change) => renderChange(change, paint)), '', summary].join('\n');
}

function renderChange(change: Change, paint: Paint): string[] {
  const { resource, type, action, certain, reason, losesData, source, properties } = change;
  const { mark, tone, sure, unsure } = LOOKS[action];
  const heading = [
    paint(tone, `${mark} ${oneLine(resource)}`),
    `(${oneLine(type)})`,
    paint(tone, certain ? sure : unsure) + (reason ? `: ${oneLine(reason)}` : ''),
    losesData ? paint('red', '[its data is lost]') : '',
    paint('dim', renderPlace(source)),
  ];
  return [
    heading.filter(Boolean).join(' '),
    ...properties.flatMap((property) => renderProperty(property, paint)).map((line) => `    ${line}`),
  ];
}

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

function renderPlace(place: Place | undefined): string {
  return place ? `${oneLine(place.file)}:${place.line}` : '';
}
