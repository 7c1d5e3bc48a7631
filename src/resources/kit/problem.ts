import type { Details, DiagnosticCode } from '../../document/index.ts';

/** The keys and indexes that lead to one value among a resource's properties. */
export type Path = readonly (string | number)[];

/** Something wrong with a resource's properties. The message never quotes a value, which may be secret. */
export interface Problem {
  readonly code: DiagnosticCode;
  readonly path: Path;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly facts?: Details['facts'];
}
