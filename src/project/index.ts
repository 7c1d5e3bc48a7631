export { type HeatKind, kindByContent, PROJECT_FILE } from './kinds.ts';
export { withStackNames } from './lifecycle.ts';
export { type Project, type ProjectStack, readProject, type Target } from './read.ts';
export { PROJECT_FIELDS, STACK_FIELDS, TARGET_FIELDS } from './schema.ts';
export type { ProjectSecret } from './secret-sources.ts';
export { readSecrets, secretSetting, withSecrets } from './secrets.ts';
export { chooseTarget } from './target.ts';
export { validateStack, validateTargets } from './validate.ts';
