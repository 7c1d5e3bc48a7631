import type { JSX } from 'preact';
import type { Resource } from '../../wire.ts';
import { idOfChoice } from '../focus.ts';
import { amendPlace, linkTo } from '../place.ts';
import { Sign, toneOf } from '../status.tsx';
import { sortedByAddress } from './folds.ts';
import { chipWidth } from './sizes.ts';
import { steer } from './steering.ts';

/** What all the boxes of a view share. */
export interface Board {
  readonly stack: string;
  /** The resources in each nested stack, by its address. */
  readonly members: ReadonlyMap<string, readonly Resource[]>;
  readonly chosen: string | undefined;
  /** What the chosen one waits for, and what waits for it. */
  readonly related: ReadonlySet<string>;
}

interface BoxProps {
  readonly board: Board;
  readonly resource: Resource;
  readonly label: string;
  /** Without it, the box is a small one. */
  readonly detail?: string;
  /** The board is one stop for the Tab key, and this is it. */
  readonly isEntry: boolean;
}

export function ResourceBox({ board, resource, label, detail, isEntry }: BoxProps): JSX.Element {
  const { address, type } = resource;
  const tone = toneOf(resource);
  const inside = linkInto(board, address);
  const choose = (): void => amendPlace({ chosen: address });
  const classes = [
    'box',
    tone,
    !detail && 'chip',
    inside && 'nests',
    board.related.has(address) && 'related',
  ];
  return (
    <button
      id={idOfChoice(address)}
      type="button"
      class={classes.filter(Boolean).join(' ')}
      aria-label={`${address}, ${type}, ${tone}`}
      aria-pressed={address === board.chosen}
      tabIndex={isEntry ? 0 : -1}
      onFocus={choose}
      onClick={choose}
      onDblClick={() => inside && location.assign(inside)}
      onKeyDown={steer}
    >
      <b>
        <Sign tone={tone} /> {label}
      </b>
      {detail && <small>{detail}</small>}
    </button>
  );
}

/** Small boxes in a grid, each wide enough for the longest label. */
export function Chips({
  board,
  resources,
  labelOf,
  entry,
}: {
  board: Board;
  resources: readonly Resource[];
  labelOf(resource: Resource): string;
  entry: string | undefined;
}): JSX.Element {
  return (
    <div class="chips" style={{ '--chip': `${chipWidth(resources.map(labelOf))}px` }}>
      {resources.map((one) => (
        <ResourceBox
          key={one.address}
          board={board}
          resource={one}
          label={labelOf(one)}
          isEntry={one.address === entry}
        />
      ))}
    </div>
  );
}

/** The way into a nested stack, which starts on a resource that has failed if there is one. */
export function linkInto({ stack, members }: Board, address: string): string | undefined {
  const inside = members.get(address);
  const first = inside && (inside.find((one) => toneOf(one) === 'failed') ?? inside[0]);
  return first && linkTo({ stack, within: address, chosen: first.address });
}

export function failedFirst(resources: readonly Resource[]): Resource[] {
  const rank = (resource: Resource): number => (toneOf(resource) === 'failed' ? 0 : 1);
  return sortedByAddress(resources).sort((left, right) => rank(left) - rank(right));
}
