import { locate, printable } from '../../document/index.ts';
import type { Notice } from '../../inventory/index.ts';
import { printDiagnostics } from './errors.ts';
import { outputProblem, writeResult } from './results.ts';
import { stderr } from './terminal.ts';

const BATCH_LENGTH = 1 << 16;
const MAX_PLACES = 3;

/** reclass's own warnings keep their wording. Each is printed once, with where it arose. */
export function printNotices(notices: readonly Notice[]): void {
  const places = new Map<string, string[]>();
  for (const { original, span } of notices) {
    if (original) places.set(original, [...(places.get(original) ?? []), ...(span ? [locate(span)] : [])]);
  }
  for (const [original, all] of places) {
    const lines = all.slice(0, MAX_PLACES).map((place) => `  at ${place}`);
    if (all.length > MAX_PLACES) lines.push(`  and ${all.length - MAX_PLACES} more`);
    stderr.line(printable([`[WARNING] ${original}`, ...lines].join('\n')));
  }
  printDiagnostics(notices.filter(({ original }) => !original));
}

/** Waits for a slow reader, so that a large inventory's text is never held whole. */
export async function printPieces(pieces: Iterable<string>): Promise<void> {
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH_LENGTH) continue;
    writeResult(batch);
    if (await outputProblem()) return;
    batch = '';
  }
  writeResult(batch);
}
