import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Resource } from '../wire.ts';
import { layersOf, neighbour } from './layers.ts';
import { SIGNS, toneOf } from './parts.tsx';

/** With more than this, boxes are small and only the chosen one's lines are drawn. */
const MOST_IN_FULL = 60;

interface BoardProps {
  readonly resources: readonly Resource[];
  /** The addresses of nested stacks. */
  readonly owners: ReadonlySet<string>;
  /** The resources may be of several stacks. */
  readonly isSearch: boolean;
  readonly selected: Resource | undefined;
  onSelect(address: string): void;
}

/** Resources in layers, each below all that it waits for. It is one stop for the Tab key, and arrows move in it. */
export function Board({ resources, owners, isSearch, selected, onSelect }: BoardProps): JSX.Element {
  const board = useRef<HTMLDivElement>(null);
  const boxes = useRef(new Map<string, HTMLElement | null>()).current;
  const [lines, setLines] = useState<readonly Line[]>([]);
  const layers = layersOf(resources);
  const isDense = resources.length > MOST_IN_FULL;

  useLayoutEffect(() => {
    const draw = (): void =>
      setLines(
        linesBetween(resources, boxes, selected?.address).filter(({ isChosen }) => isChosen || !isDense),
      );
    const observer = new ResizeObserver(draw);
    if (board.current) observer.observe(board.current);
    return () => observer.disconnect();
  }, [resources, selected, isDense, boxes]);

  function steer(event: KeyboardEvent, address: string): void {
    const next = neighbour(layers, address, event.key);
    if (!next) return;
    event.preventDefault();
    boxes.get(next.address)?.focus();
  }

  const entry = selected ?? layers[0]?.[0];
  const box = ({ address, name, type, status }: Resource): JSX.Element => (
    <button
      key={address}
      type="button"
      ref={(element) => void boxes.set(address, element)}
      class={`box ${toneOf(status)} ${owners.has(address) ? 'nests' : ''}`}
      aria-label={`${address}, ${type}, ${toneOf(status)}`}
      aria-pressed={address === selected?.address}
      tabIndex={address === entry?.address ? 0 : -1}
      onFocus={() => onSelect(address)}
      onClick={() => onSelect(address)}
      onKeyDown={(event) => steer(event, address)}
    >
      <b>
        <span class="sign">{SIGNS[toneOf(status)]}</span> {isSearch ? address : name}
      </b>
      {!isDense && <small>{type}</small>}
    </button>
  );
  return (
    <div ref={board} class={isDense ? 'board dense' : 'board'}>
      <svg aria-hidden="true">
        {lines.map(({ path, isChosen }) => (
          <path key={path} d={path} class={isChosen ? 'chosen' : ''} />
        ))}
      </svg>
      {layers.map((layer, depth) => (
        <div key={depth} class="layer">
          {layer.map(box)}
        </div>
      ))}
    </div>
  );
}

interface Line {
  readonly path: string;
  readonly isChosen: boolean;
}

function linesBetween(
  resources: readonly Resource[],
  boxes: ReadonlyMap<string, HTMLElement | null>,
  chosen: string | undefined,
): Line[] {
  const middleOf = ({ offsetLeft, offsetWidth }: HTMLElement): number => offsetLeft + offsetWidth / 2;
  return resources.flatMap(({ address, needs }) =>
    needs.flatMap((needed) => {
      const [from, to] = [boxes.get(needed), boxes.get(address)];
      if (!from || !to) return [];
      const [top, bottom] = [from.offsetTop + from.offsetHeight, to.offsetTop];
      const bend = (top + bottom) / 2;
      const path = `M${middleOf(from)} ${top} C${middleOf(from)} ${bend} ${middleOf(to)} ${bend} ${middleOf(to)} ${bottom}`;
      return { path, isChosen: chosen === address || chosen === needed };
    }),
  );
}
