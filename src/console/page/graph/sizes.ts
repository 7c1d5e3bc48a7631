import type { Size } from './layout.ts';

// These agree with `graph.css`. Boxes are measured before they are drawn, so that no name is cut.
const FONTS = { title: '700 14px', detail: '12px', chip: '13px' };
const BOX_HEIGHT = 48;
const BOX_PADDING = 24;
const SIGN_WIDTH = 20;
const CHIP_HEIGHT = 24;
const CHIP_PADDING = 16;
const CHIP_GAP = 4;
const FRAME_PADDING = 8;
/** An open fold is about this many times as wide as it is high, until it would be too wide for a window. */
const FRAME_ASPECT = 2;
const WIDEST_FRAME = 900;

const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;

function widest(texts: readonly string[], font: keyof typeof FONTS): number {
  ruler.font = `${FONTS[font]} system-ui, sans-serif`;
  return Math.ceil(texts.reduce((most, text) => Math.max(most, ruler.measureText(text).width), 0));
}

export function boxSize(title: string, detail: string): Size {
  const width = Math.max(SIGN_WIDTH + widest([title], 'title'), widest([detail], 'detail'));
  return { width: width + BOX_PADDING, height: BOX_HEIGHT };
}

export function chipWidth(names: readonly string[]): number {
  return SIGN_WIDTH + widest(names, 'chip') + CHIP_PADDING;
}

/** A fold's heading, with a grid of its members below. */
export function frameSize(heading: Size, names: readonly string[]): Size {
  const [across, down] = [chipWidth(names) + CHIP_GAP, CHIP_HEIGHT + CHIP_GAP];
  const wanted = Math.min(WIDEST_FRAME, Math.sqrt(FRAME_ASPECT * names.length * down * across));
  const columns = Math.max(Math.floor(wanted / across), Math.ceil(heading.width / across));
  return {
    width: columns * across + 2 * FRAME_PADDING,
    height: heading.height + Math.ceil(names.length / columns) * down + 2 * FRAME_PADDING,
  };
}
