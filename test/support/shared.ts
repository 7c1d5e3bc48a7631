import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Other people's templates and models live beside the checkout, never in it. */
const root = resolve(process.env.HEARTH_SHARED ?? resolve(import.meta.dirname, '../../../shared'));

/** For `describe.skipIf(!hasShared)`, so that a missing corpus shows as skipped tests. */
export const hasShared = existsSync(resolve(root, 'conformance'));

export const sharedPath = (...parts: string[]) => resolve(root, ...parts);
