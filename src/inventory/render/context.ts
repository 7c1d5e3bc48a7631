import type { Details, Diagnostic, DiagnosticCode, Value } from '../../document/index.ts';
import type { Settings } from '../settings.ts';
import type { Query } from '../syntax/query.ts';
import type { Item, Template } from '../tree/items.ts';
import type { Merger } from '../tree/merge.ts';
import type { Broken, Missing, Problem, Shape, Unresolved } from './shape.ts';

export interface Notice extends Diagnostic {
  /** The line that reclass prints for it. Scripts look for these. */
  readonly original?: string;
}

/** What the rendering of a node needs from the model around it. */
export interface Context {
  readonly settings: Settings;
  readonly merger: Merger;
  warn(notice: Notice): void;
  answer(query: Query, asker: Template, evaluator: Evaluator): Value | Broken | Missing;
}

/** What merging and queries need from the `Evaluation` that calls them. */
export interface Evaluator {
  readonly context: Context;
  readonly problems: readonly Problem[];
  value(item: Item): Value;
  shape(item: Item): Shape;
  find(keys: readonly string[]): Item | Missing;
  expand(template: Template): Shape | Missing;
  report(item: Item, code: DiagnosticCode, message: string, details: Details): Broken;
  reportMissing(item: Item, written: Template, missing: Missing): Broken | Unresolved;
  warnOfOverwritten(written: Template, missing: Missing): void;
  spend(amount: number, item: Item): void;
}
