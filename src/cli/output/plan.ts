import type { Paint, Tone } from '../../document/index.ts';
import type { PlanReport } from '../../operations/index.ts';
import { type Change, lossRemarks, orderRemarks, type StepAction } from '../../plan/index.ts';
import { renderDestination } from './destination.ts';
import { renderPlace, renderProperty } from './property.ts';
import { oneLine } from './terminal.ts';

/** How many resources the summary names. Each loss is also marked on its own resource. */
const MOST_NAMES = 8;

const LOOKS: Readonly<Record<StepAction, { mark: string; tone: Tone; sure: string; unsure: string }>> = {
  create: { mark: '+', tone: 'green', sure: 'create', unsure: 'may be created' },
  import: { mark: '<', tone: 'cyan', sure: 'import', unsure: 'may be imported' },
  update: { mark: '~', tone: 'yellow', sure: 'update in place', unsure: 'may be updated in place' },
  replace: { mark: '!', tone: 'magenta', sure: 'replace', unsure: 'may be replaced' },
  delete: { mark: '-', tone: 'red', sure: 'delete', unsure: 'may be replaced or deleted' },
  forget: { mark: '.', tone: 'cyan', sure: 'forget', unsure: 'may be forgotten' },
  keep: { mark: ' ', tone: 'dim', sure: 'keep', unsure: 'keep' },
};

/** The plans of some stacks, for a terminal. Their warnings are left to the caller, which has their excerpts. */
export function renderPlans(reports: readonly PlanReport[], paint: Paint): string {
  return reports.map((report) => renderPlan(report, paint)).join('\n\n');
}

function renderPlan({ stack, cloud, changes, unchanged }: PlanReport, paint: Paint): string {
  const destination = renderDestination(cloud);
  if (changes.length === 0) return `${destination}\nNo changes: the resources of "${stack}" are up to date.`;
  const totals = Object.keys(LOOKS).flatMap((action) => {
    const total = changes.filter((change) => change.action === action).length;
    return total > 0 ? `${total} to ${action}` : [];
  });
  if (unchanged > 0) totals.push(`${unchanged} unchanged`);
  const summary = paint('bold', `Plan for "${stack}": ${totals.join(', ')}.`);
  const losses = lossTotals(changes).map((line) => paint('red', line));
  return [
    ...changes.flatMap((change) => renderChange(change, paint)),
    '',
    destination,
    summary,
    ...losses,
  ].join('\n');
}

function lossTotals(changes: readonly Change[]): string[] {
  const verbs = { data: 'Loses data of', 'root-disk': 'Erases the root disk of' };
  return Object.entries(verbs).flatMap(([kind, verb]) => {
    const names = changes
      .filter(({ losses }) => losses.some((loss) => loss.kind === kind))
      .map(({ resource }) => oneLine(resource));
    const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : '';
    return names.length > 0 ? `${verb} ${names.slice(0, MOST_NAMES).join(', ')}${more}.` : [];
  });
}

function renderChange(change: Change, paint: Paint): string[] {
  const { resource, type, action, certain, reason, source, properties } = change;
  const { mark, tone, sure, unsure } = LOOKS[action];
  const heading = [
    paint(tone, `${mark} ${oneLine(resource)}`),
    `(${oneLine(type)})`,
    paint(tone, certain ? sure : unsure) + (reason ? `: ${oneLine(reason)}` : ''),
    ...lossRemarks(change).map((remark) => paint('red', `[${oneLine(remark)}]`)),
    paint('dim', renderPlace(source)),
  ];
  return [
    heading.filter(Boolean).join(' '),
    ...orderRemarks(change).map((remark) => `    ${paint('yellow', oneLine(remark))}`),
    ...properties.flatMap((property) => renderProperty(property, paint)).map((line) => `    ${line}`),
  ];
}
