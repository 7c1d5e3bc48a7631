export { type Constraint, checkConstraints, demandOf } from './constraint.ts';
export { DIALECTS, type Dialect, isRemoved } from './dialects.ts';
export { ENVIRONMENT_SECTIONS, entriesIn, readEnvironmentFile } from './environment/file.ts';
export { STRATEGIES } from './environment/merge.ts';
export { HOOKS, RESTRICTED_ACTIONS, type Registry, readRegistry } from './environment/registry.ts';
export { followPath, partAt, UnknownCollection } from './evaluation/path.ts';
export { fileUrl, isTemplateName, shownUrl } from './file-names.ts';
export {
  extendInputs,
  type GatherOptions,
  type GatherRequest,
  gatherEnvironments,
  gatherInputs,
  type RemoteFiles,
} from './gather.ts';
export { howToPickOne, inSyntaxAt } from './hints.ts';
export { MAX_FILES } from './limits.ts';
export { declaredParameters, loadBlueprint, needsZones, surveyBlueprint } from './load.ts';
export type * from './model.ts';
export { parseNumber } from './number.ts';
export { layerInputs } from './overlay.ts';
export * from './secrecy.ts';
export { usageOf } from './syntax/compile.ts';
export { stringIn } from './syntax/fields.ts';
export { readParameter } from './syntax/parameters.ts';
export { mayBeTemplate, readDialect, VERSION_KEYS } from './syntax/template.ts';
export { type Spellings, type Vocabulary, vocabularyOf } from './vocabulary.ts';
