export { type Constraint, checkConstraints, demandOf } from './constraint.ts';
export { DIALECTS, type Dialect, isRemoved } from './dialects.ts';
export { entriesIn, readEnvironmentFile } from './environment/file.ts';
export { followPath, partAt, UnknownCollection } from './evaluation/path.ts';
export { isTemplateName, shownUrl } from './file-names.ts';
export {
  extendInputs,
  type GatherOptions,
  type GatherRequest,
  gatherEnvironments,
  gatherInputs,
  type RemoteFiles,
} from './gather.ts';
export { MAX_FILES } from './limits.ts';
export { declaredParameters, loadBlueprint, needsZones, surveyBlueprint } from './load.ts';
export type * from './model.ts';
export { parseNumber } from './number.ts';
export { layerInputs } from './overlay.ts';
export * from './secrecy.ts';
export { mayBeTemplate } from './syntax/template.ts';
