import type { Diagnostic } from '../../document/index.ts';

export interface Finding extends Diagnostic {
  /** A node renders with other values because of it, so it is reported first. */
  readonly changesValues?: boolean;
}

/**
 * Takes note of one fact behind a finding, and says whether it is to be reported. The words must not include line
 * numbers or counts, so that the same fact is recognised in another revision.
 */
export type IsNew = (code: string, ...words: string[]) => boolean;
