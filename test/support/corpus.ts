// Other people's templates and models live outside the checkout. CONTRIBUTING.md says where they come from.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const chosen = process.env.HEARTH_CORPUS;
const root = resolve(chosen || resolve(import.meta.dirname, '../../../hearth-corpus'));

export const hasCorpus = existsSync(resolve(root, 'heat'));

if (chosen && !hasCorpus) throw new Error(`HEARTH_CORPUS names ${root}, which has no folder "heat".`);

export const NO_CORPUS = 'needs the corpus: see "The corpus" in CONTRIBUTING.md';

export const corpusPath = (...parts: string[]) => resolve(root, ...parts);
