/** Moves the focus among the boxes of a `.board`: up and down by position, and otherwise in reading order. */
export function steer(event: KeyboardEvent): void {
  const from = event.currentTarget as HTMLElement;
  const boxes = [...(from.closest('.board')?.querySelectorAll<HTMLElement>('.box') ?? [])];
  const index = boxes.indexOf(from);
  const moves: Record<string, () => HTMLElement | undefined> = {
    ArrowLeft: () => boxes[index - 1],
    ArrowRight: () => boxes[index + 1],
    ArrowUp: () => nearestInRow(boxes, from, -1),
    ArrowDown: () => nearestInRow(boxes, from, 1),
    Home: () => boxes[0],
    End: () => boxes.at(-1),
  };
  // Alt with an arrow is the browser's Back or Forward.
  const next = event.altKey ? undefined : moves[event.key]?.();
  if (!next) return;
  event.preventDefault();
  next.focus();
}

/** The box nearest to `from` in the next row in that direction. */
function nearestInRow(
  boxes: readonly HTMLElement[],
  from: HTMLElement,
  direction: 1 | -1,
): HTMLElement | undefined {
  const start = from.getBoundingClientRect();
  const ahead = boxes
    .map((box) => {
      const { top, left, right } = box.getBoundingClientRect();
      return {
        box,
        down: Math.round(direction * (top - start.top)),
        across: Math.abs(left + right - start.left - start.right),
      };
    })
    .filter(({ down }) => down > 0);
  return ahead.sort((left, right) => left.down - right.down || left.across - right.across)[0]?.box;
}
