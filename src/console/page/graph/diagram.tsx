import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Resource } from '../../wire.ts';
import { amendPlace } from '../place.ts';
import { SIGNS, tallyOf } from '../status.tsx';
import { type Board, Chips, failedFirst, ResourceBox } from './boxes.tsx';
import type { Fold } from './folds.ts';
import { layOut, type Rectangle, type Shape } from './layout.ts';
import { boxSize, frameSize } from './sizes.ts';
import { steer } from './steering.ts';
import { Viewport } from './viewport.tsx';

/** Past this many boxes and rows crossed by edges, the layout takes seconds and nobody could follow it. */
const MOST_TO_LAY_OUT = 2000;

export function canBeDrawn(folds: readonly Fold[]): boolean {
  const depths = new Map(folds.map(({ id, depth }) => [id, depth]));
  const crossings = folds.flatMap(({ depth, needs }) => needs.map((id) => depth - (depths.get(id) ?? 0)));
  return crossings.reduce((sum, rows) => sum + rows, 3 * folds.length) <= MOST_TO_LAY_OUT;
}

/** One stack's resources, each below all that it waits for. */
export function Diagram({
  board,
  folds,
  opened,
}: {
  board: Board;
  folds: readonly Fold[];
  opened: readonly string[];
}): JSX.Element {
  const chosenFold = folds.find(({ members }) => members.some(({ address }) => address === board.chosen));
  const isOpen = (fold: Fold): boolean => fold === chosenFold || opened.includes(fold.id);
  const shapes = folds.map((fold) => shapeOf(board, fold, isOpen(fold)));
  // Statuses change every second during a run, and shapes seldom do.
  const layout = useMemo(() => layOut(shapes), [JSON.stringify(shapes)]);
  const boxOf = ({ id }: Fold): Rectangle => layout.boxes.get(id) as Rectangle;
  const inReadingOrder = folds.toSorted(
    (a, b) => boxOf(a).top - boxOf(b).top || boxOf(a).left - boxOf(b).left,
  );

  function toggle(fold: Fold): void {
    const others = opened.filter((id) => id !== fold.id);
    if (!isOpen(fold)) amendPlace({ open: [...others, fold.id].join('\n') });
    else amendPlace({ open: others.join('\n'), ...(fold === chosenFold && { chosen: undefined }) });
  }

  function contentOf(fold: Fold): JSX.Element {
    const [first, ...rest] = fold.members;
    const isEntry = fold === (chosenFold ?? inReadingOrder[0]);
    if (rest.length === 0)
      return (
        <ResourceBox
          board={board}
          resource={first}
          label={first.name}
          detail={detailOf(board, first)}
          isEntry={isEntry}
        />
      );
    return (
      <>
        <FoldHeading
          fold={fold}
          isOpen={isOpen(fold)}
          isEntry={isEntry && !chosenFold}
          onToggle={() => toggle(fold)}
        />
        {isOpen(fold) && (
          <Chips board={board} resources={failedFirst(fold.members)} labelOf={nameOf} entry={board.chosen} />
        )}
      </>
    );
  }

  const isChosen = ({ from, to }: { from: string; to: string }): boolean =>
    [from, to].includes(chosenFold?.id ?? '');
  return (
    <Viewport size={layout}>
      <svg aria-hidden="true" width={layout.width} height={layout.height}>
        {layout.edges
          .toSorted((left, right) => Number(isChosen(left)) - Number(isChosen(right)))
          .map((edge) => (
            <path key={edge.path} d={edge.path} class={isChosen(edge) ? 'chosen' : ''} />
          ))}
      </svg>
      {inReadingOrder.map((fold) => (
        <div
          key={fold.id}
          class={fold.members.length > 1 && isOpen(fold) ? 'node open' : 'node'}
          style={inPixels(boxOf(fold))}
        >
          {contentOf(fold)}
        </div>
      ))}
    </Viewport>
  );
}

interface HeadingProps {
  readonly fold: Fold;
  readonly isOpen: boolean;
  readonly isEntry: boolean;
  onToggle(): void;
}

function FoldHeading({ fold, isOpen, isEntry, onToggle }: HeadingProps): JSX.Element {
  const tally = tallyOf(fold.members);
  const tone = tally[0]?.[0] ?? 'waiting';
  return (
    <button
      id={`fold-${encodeURIComponent(fold.id)}`}
      type="button"
      class={`box fold ${tone}`}
      aria-label={`${titleOf(fold)}, ${tally.map(([each, total]) => `${total} ${each}`).join(', ')}`}
      aria-expanded={isOpen}
      tabIndex={isEntry ? 0 : -1}
      onClick={onToggle}
      onKeyDown={steer}
    >
      <b>
        <span class="sign">{isOpen ? '▾' : '▸'}</span> {titleOf(fold)}
      </b>
      <small>
        {foldDetail(
          fold,
          tally.map(([each, total]) => `${SIGNS[each]} ${total}`),
        )}
      </small>
    </button>
  );
}

function shapeOf(board: Board, fold: Fold, isOpen: boolean): Shape {
  const { id, needs, members } = fold;
  if (members.length === 1) return { id, needs, ...boxSize(members[0].name, detailOf(board, members[0])) };
  // The tally changes during a run, so there is room for three counts.
  const heading = boxSize(
    titleOf(fold),
    foldDetail(fold, Array(3).fill(`${SIGNS.complete} ${members.length}`)),
  );
  return { id, needs, ...(isOpen ? frameSize(heading, members.map(nameOf)) : heading) };
}

function titleOf({ title, members }: Fold): string {
  return `${title} × ${members.length}`;
}

function foldDetail({ title, members: [{ type }] }: Fold, counts: readonly string[]): string {
  return [...(title === type ? [] : [type]), ...counts].join('  ');
}

function detailOf({ members }: Board, { address, type }: Resource): string {
  const inside = members.get(address);
  return inside ? `${type} (${inside.length})` : type;
}

function nameOf({ name }: Resource): string {
  return name;
}

function inPixels(rectangle: Rectangle): Record<string, string> {
  return Object.fromEntries(Object.entries(rectangle).map(([name, length]) => [name, `${length}px`]));
}
