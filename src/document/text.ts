/** As `text.slice(start, end)`, but a character that either end would cut in half is left out. */
export function sliceText(text: string, start: number, end: number): string {
  return text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
}

/** The whole character that starts at `index`. `charAt` gives only half of an emoji. */
export function characterAt(text: string, index: number): string {
  const [character = ''] = text.slice(index, index + 2);
  return character;
}
