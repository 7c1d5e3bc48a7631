/** @param text As `17` or `0-9999`. */
export function seedRange(text: string) {
  const [first = 0, last = first] = text.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** The seeds that a test tries: a quick sample, or those that `SEEDS` names. */
export function seeds(sample: number) {
  return seedRange(process.env.SEEDS ?? `0-${sample - 1}`);
}
