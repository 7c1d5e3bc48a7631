import type { Tone } from '../../document/index.ts';
import { UNFINISHED_CREATION } from '../decide.ts';
import type { StepAction } from '../plan.ts';
import { type Change, lossRemarks, orderRemarks } from '../summary.ts';
import { indented, type Line, line, placePhrase } from './line.ts';
import { propertyLines } from './values.ts';

/** A longer chain of causes is shown from its end. */
const LONGEST_CHAIN = 12;

interface Look {
  readonly mark: string;
  readonly tone: Tone;
  readonly sure: string;
  readonly unsure: string;
}

/** How each action is shown, in the order of the totals. */
export const LOOKS: Readonly<Record<StepAction, Look>> = {
  create: { mark: '+', tone: 'green', sure: 'create', unsure: 'may be created' },
  import: { mark: '<', tone: 'cyan', sure: 'import', unsure: 'may be imported' },
  update: { mark: '~', tone: 'yellow', sure: 'update in place', unsure: 'may be updated in place' },
  replace: { mark: '!', tone: 'magenta', sure: 'replace', unsure: 'may be replaced' },
  delete: { mark: '-', tone: 'red', sure: 'delete', unsure: 'may be replaced or deleted' },
  forget: { mark: '.', tone: 'cyan', sure: 'forget', unsure: 'may be forgotten' },
  keep: { mark: ' ', tone: 'dim', sure: 'keep', unsure: 'keep' },
};

/** Whether a nested stack or group changes in nothing but its members, which are shown themselves. */
export function changesOnlyInside({ action, reason, properties, passedOn }: Change): boolean {
  return action === 'update' && !reason && passedOn?.length === properties.length;
}

/**
 * One resource's heading, and the lines below it.
 * @param nameOf Gives the name to show for an address.
 */
export function changeLines(
  change: Change,
  byResource: ReadonlyMap<string, Change>,
  nameOf: (resource: string) => string,
): Line[] {
  const { resource, type, action, source, properties, passedOn } = change;
  const { mark, tone } = LOOKS[action];
  const heading = line(
    0,
    { text: `${mark} ${nameOf(resource)}`, tone },
    { text: `(${type})` },
    { text: actionPhrase(change), tone },
    ...lossRemarks(change).map((remark) => ({ text: `[${remark}]`, tone: 'red' }) as const),
    placePhrase(source),
  );
  const chain = action === 'replace' && change.cause ? chainOf(change, byResource, nameOf) : undefined;
  const remarks = [...(chain ? [`forced by ${chain}`] : []), ...orderRemarks(change)];
  return [
    heading,
    ...remarks.map((text) => line(2, { text, tone: 'yellow' })),
    ...indented(properties.filter(({ name }) => !passedOn?.includes(name)).flatMap(propertyLines), 2),
  ];
}

function actionPhrase({ action, certain, reason }: Change): string {
  if (action === 'update' && reason === UNFINISHED_CREATION)
    return 'resume its creation, which did not finish';
  const { sure, unsure } = LOOKS[action];
  return (certain ? sure : unsure) + (reason ? `: ${reason}` : '');
}

/**
 * The chain of causes that ends at `last`, such as `subnet (cidr) -> port (fixed_ips) -> server (user_data)`.
 */
function chainOf(
  last: Change,
  byResource: ReadonlyMap<string, Change>,
  nameOf: (resource: string) => string,
): string {
  const links: string[] = [];
  const seen = new Set<string>();
  let resource: string | undefined = last.resource;
  while (resource !== undefined && !seen.has(resource) && links.length < LONGEST_CHAIN) {
    seen.add(resource);
    const change: Change | undefined = resource === last.resource ? last : byResource.get(resource);
    const why = change && whyOf(change);
    links.unshift(why ? `${nameOf(resource)} (${why})` : nameOf(resource));
    resource = change?.cause?.resource;
  }
  return (resource === undefined || seen.has(resource) ? links : ['...', ...links]).join(' -> ');
}

function whyOf({ action, cause, reason, properties }: Change): string | undefined {
  if (cause) return cause.property;
  if (action !== 'update' && action !== 'replace') return LOOKS[action].sure;
  const decisive = properties.filter(({ effect }) => effect === action);
  const sure = decisive.filter(({ certain }) => certain);
  return reason ?? (sure.length > 0 ? sure : decisive).map(({ name }) => name).join(', ');
}
