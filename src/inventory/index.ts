export { readFacts, readSettings } from './configuration/arguments.ts';
export type { Change, ChangeGroup } from './diff/changes.ts';
export { diffInventories, type InventoryDiff, type NodeStatus } from './diff/diff.ts';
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
export { type LintReport, lintInventory, lintSteps } from './lint/lint.ts';
export { isSetAnywhere, valuesOf } from './lookup.ts';
export { sectionsOf } from './model/definition.ts';
export { isWithin, type ModelFile } from './model/storage.ts';
export { openInventory } from './open.ts';
export { runReclass } from './reclass/run.ts';
export type { Mode } from './reclass/views.ts';
export type { Notice } from './render/context.ts';
export { NodeSecrets } from './secrets/node-secrets.ts';
export type { DialectName, Settings } from './settings.ts';
export { splitPath } from './syntax/path.ts';
export { listed } from './wording.ts';
