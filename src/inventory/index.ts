export { readFacts, readSettings } from './configuration/arguments.ts';
export type { Change, ChangeGroup, SharedChange } from './diff/changes.ts';
export {
  type DiffRequest,
  diffSurveys,
  type InventoryDiff,
  type NodeStatus,
  withSurveys,
} from './diff/diff.ts';
export { splitRange } from './diff/sides.ts';
export * from './drafts.ts';
export {
  type Assignment,
  asData,
  classFile,
  type Edit,
  OVERRIDES_CLASS,
  readValue,
  setValues,
} from './edit/set.ts';
export { type Branch, classTree } from './explain/class-tree.ts';
export { type Explanation, explainKey, type Setting } from './explain/explain.ts';
export { type Generated, generateNodes, withDeclaredNodes } from './generate/generate.ts';
export type { Inventory } from './inventory.ts';
export { readBaseline, writeBaseline } from './lint/baseline.ts';
export type { Finding } from './lint/finding.ts';
export { type Fix, removeRedundantMentions } from './lint/fix.ts';
export { type LintReport, lintInventory, lintSteps } from './lint/lint.ts';
export { isSetAnywhere, valuesOf } from './lookup.ts';
export { sectionsOf } from './model/definition.ts';
export { isWithin, type ModelFile } from './model/storage.ts';
export { openInventory } from './open.ts';
export { type Heirs, heirsOf } from './questions/heirs.ts';
export { type Reader, readersOf } from './questions/readers.ts';
export { type KeyValues, valuesAcrossNodes } from './questions/values.ts';
export { runReclass } from './reclass/run.ts';
export type { Mode } from './reclass/views.ts';
export type { Notice } from './render/context.ts';
export type { PlacedCause } from './review/causes.ts';
export { type ExplainedChange, type Review, reviewChange } from './review/review.ts';
export { NodeSecrets } from './secrets/node-secrets.ts';
export type { DialectName, Settings } from './settings.ts';
export { splitPath } from './syntax/path.ts';
