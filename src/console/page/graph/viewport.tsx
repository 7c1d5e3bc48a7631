import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Size } from './layout.ts';

const BUTTONS_HEIGHT = 36;
const ZOOM_STEP = 1.3;
const SCALES: [number, number] = [0.02, 2];
/** A larger graph opens at this scale, from its top, since names cannot be read below it. */
const READABLE_SCALE = 0.7;

/** Shows a drawing that can be dragged and zoomed. What takes the focus is brought into view. */
export function Viewport({ size, children }: { size: Size; children: ComponentChildren }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const drawing = useRef<HTMLDivElement>(null);
  const isMoved = useRef(false);
  const [behaviour] = useState(() =>
    zoom<HTMLDivElement, unknown>()
      .scaleExtent(SCALES)
      .on('zoom', ({ transform: { x, y, k }, sourceEvent }) => {
        isMoved.current ||= Boolean(sourceEvent);
        drawing.current?.style.setProperty('transform', `translate(${x}px, ${y}px) scale(${k})`);
      }),
  );
  const element = (): HTMLDivElement => frame.current as HTMLDivElement;

  function scaleToFit(smallest: number): void {
    const { clientWidth, clientHeight } = element();
    const room = clientHeight - BUTTONS_HEIGHT;
    const scale = Math.max(smallest, Math.min(1, clientWidth / size.width, room / size.height));
    const left = (clientWidth - scale * size.width) / 2;
    behaviour.transform(select(element()), zoomIdentity.translate(left, BUTTONS_HEIGHT).scale(scale));
  }

  function reveal(target: Element | null): void {
    if (!target || !drawing.current?.contains(target)) return;
    const [inner, outer] = [target.getBoundingClientRect(), element().getBoundingClientRect()];
    const shift = (from: 'left' | 'top', to: 'right' | 'bottom'): number =>
      inner[from] < outer[from] || inner[to] > outer[to]
        ? (outer[from] + outer[to] - inner[from] - inner[to]) / 2
        : 0;
    const { k } = zoomTransform(element());
    behaviour.translateBy(select(element()), shift('left', 'right') / k, shift('top', 'bottom') / k);
  }

  function zoomBy(factor: number): void {
    isMoved.current = true;
    behaviour.scaleBy(select(element()), factor);
  }

  useLayoutEffect(() => void select(element()).call(behaviour).on('dblclick.zoom', null), []);
  useLayoutEffect(() => {
    const settle = (): void => {
      if (!isMoved.current) scaleToFit(READABLE_SCALE);
      reveal(document.activeElement);
    };
    const observer = new ResizeObserver(settle);
    observer.observe(element());
    settle();
    return () => observer.disconnect();
  }, [size.width, size.height]);

  // A box that moved under the pointer would lose its click.
  const follow = ({ target }: FocusEvent): void => {
    if (!(target as Element).matches(':active')) reveal(target as Element);
  };
  return (
    <div class="viewport">
      <div ref={frame} class="frame" onFocusIn={follow}>
        <div ref={drawing} class="drawing" style={{ width: `${size.width}px`, height: `${size.height}px` }}>
          {children}
        </div>
      </div>
      <div class="zoom">
        <button type="button" aria-label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)}>
          +
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)}>
          −
        </button>
        <button type="button" onClick={() => scaleToFit(SCALES[0])}>
          Fit
        </button>
      </div>
    </div>
  );
}
