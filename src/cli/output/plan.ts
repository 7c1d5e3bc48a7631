import type { Paint, Tone } from '../../document/index.ts';
import type { Change, StepAction } from '../../plan/index.ts';
import type { Preview } from '../../stacks/index.ts';
import { renderDestination } from './destination.ts';
import { renderPlace, renderProperty } from './property.ts';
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

export function renderPlan({ stack, cloud, changes, unchanged }: Preview, paint: Paint): string {
  const destination = renderDestination(cloud);
  if (changes.length === 0) return `${destination}\nNo changes: the resources of "${stack}" are up to date.`;
  const totals = Object.keys(LOOKS).flatMap((action) => {
    const total = changes.filter((change) => change.action === action).length;
    return total > 0 ? `${total} to ${action}` : [];
  });
  if (unchanged > 0) totals.push(`${unchanged} unchanged`);
  const summary = paint('bold', `Plan for "${stack}": ${totals.join(', ')}.`);
  return [...changes.flatMap((change) => renderChange(change, paint)), '', destination, summary].join('\n');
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
