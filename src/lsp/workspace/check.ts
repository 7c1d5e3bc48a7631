import type { Diagnostic } from '../../document/index.ts';

/** What one command would report: `validate` for a project or a file, or `lint` for a model. */
export interface Check {
  /** A finding's span may be in an earlier text of its file. */
  readonly findings: readonly Diagnostic[];
  /** Whether a change to the file can change the findings. */
  reads(path: string): boolean;
  /** Brings the findings in a changed file up to date, as fast as a keystroke needs. */
  runFor(path: string): Promise<void>;
  /** Brings all findings up to date, unless it is aborted. */
  run(signal?: AbortSignal): Promise<void>;
}
