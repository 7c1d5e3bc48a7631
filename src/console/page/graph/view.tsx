import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Resource } from '../../wire.ts';
import { following, Shown, useAnswer } from '../answers.tsx';
import { Filter, filtered, Paged, type ViewProps } from '../parts.tsx';
import { amendPlace, linkTo, type Place } from '../place.ts';
import { SIGNS, statusWords, tallyOf, toneOf } from '../status.tsx';
import { type Board, Chips, failedFirst } from './boxes.tsx';
import { Details } from './details.tsx';
import { canBeDrawn, Diagram } from './diagram.tsx';
import { foldsOf } from './folds.ts';

const NONE: readonly Resource[] = [];

/** One stack of the tree at a time, with its nested stacks folded. A filter searches them all. */
export function GraphView({ stack, place }: ViewProps): JSX.Element {
  return (
    <Shown answer={useAnswer<Resource[]>('resources', { stack: stack.name }, following(stack))}>
      {(all) => <Resources stack={stack} place={place} all={all} />}
    </Shown>
  );
}

function Resources({ stack, place, all }: ViewProps & { all: readonly Resource[] }): JSX.Element {
  const { within = '', filter } = place;
  const members = useMemo(() => Map.groupBy(all, (one) => one.within), [all]);
  const found = useMemo(() => filter?.trim() && filtered(all, filter, textsOf), [all, filter]);
  const chosen = all.find(({ address }) => address === place.chosen);
  const dependants = all.filter(({ needs }) => chosen && needs.includes(chosen.address));
  const related = new Set([...(chosen?.needs ?? []), ...dependants.map(({ address }) => address)]);
  const board = { stack: stack.name, members, chosen: chosen?.address, related };
  return (
    <>
      <div class="tools">
        <Filter place={place} />
        <Trail stack={stack.name} within={within} />
        <Tally resources={all} />
      </div>
      <div class="beside">
        <div class="board">
          {found ? (
            <List board={board} resources={found} label="address" />
          ) : (
            <Level key={within} board={board} resources={members.get(within) ?? NONE} place={place} />
          )}
        </div>
        <aside aria-label="The chosen resource" aria-live="polite">
          {chosen ? (
            <Details stack={stack} board={board} resource={chosen} />
          ) : (
            <p class="quiet">
              {place.chosen
                ? `The stack has no resource "${place.chosen}" now.`
                : 'Choose a resource, with a click or the arrow keys.'}
            </p>
          )}
        </aside>
      </div>
    </>
  );
}

function textsOf(resource: Resource): string[] {
  const { address, type, id, status, interrupted, reason } = resource;
  // What was only stopped says "failed" in its status and reason, and would bury the cause.
  return [
    address,
    type,
    id,
    toneOf(resource),
    statusWords(resource),
    ...(interrupted ? [] : [status, reason]),
  ];
}

/** One stack's resources. Those of a group are all alike and wait for nothing, so they are only listed. */
function Level({
  board,
  resources,
  place,
}: {
  board: Board;
  resources: readonly Resource[];
  place: Place;
}): JSX.Element {
  const folds = useMemo(() => foldsOf(resources), [resources]);
  const [first] = resources;
  const isAllAlike = resources.every(({ type, needs }) => type === first?.type && needs.length === 0);
  const list = <List board={board} resources={resources} label="name" />;
  if (isAllAlike && resources.length !== 1) return list;
  if (canBeDrawn(folds))
    return <Diagram board={board} folds={folds} opened={place.open?.split('\n') ?? []} />;
  return (
    <>
      <p class="cut">These are too tangled to draw. Choose one, and those that it is tied to are marked.</p>
      {list}
    </>
  );
}

function List({
  board,
  resources,
  label,
}: {
  board: Board;
  resources: readonly Resource[];
  label: 'name' | 'address';
}): JSX.Element {
  const sorted = useMemo(() => failedFirst(resources), [resources]);
  const chosen = sorted.findIndex(({ address }) => address === board.chosen);
  const entry = sorted[Math.max(chosen, 0)]?.address;
  return (
    <Paged items={sorted} noun="resources" atLeast={chosen + 1}>
      {(shown) => <Chips board={board} resources={shown} labelOf={(one) => one[label]} entry={entry} />}
    </Paged>
  );
}

/** Each link leads up to a stack, and chooses the resource that the user has come out of. */
function Trail({ stack, within }: { stack: string; within: string }): JSX.Element {
  const names = within ? within.split('/') : [];
  const addressAt = (depth: number): string => names.slice(0, depth).join('/');
  return (
    <span class="trail">
      {[stack, ...names].slice(0, -1).map((name, depth) => (
        <a key={depth} href={linkTo({ stack, within: addressAt(depth), chosen: addressAt(depth + 1) })}>
          {name}
        </a>
      ))}
      {names.length > 0 && <b>{names.at(-1)}</b>}
    </span>
  );
}

function Tally({ resources }: { resources: readonly Resource[] }): JSX.Element {
  return (
    <span class="tally">
      {tallyOf(resources).map(([tone, total]) => (
        <button
          key={tone}
          type="button"
          class={`status ${tone}`}
          onClick={() => amendPlace({ filter: tone })}
        >
          {SIGNS[tone]} {total} {tone}
        </button>
      ))}
    </span>
  );
}
