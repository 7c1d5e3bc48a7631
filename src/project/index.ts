export { type Project, type ProjectStack, readProject, type Target } from './read.ts';
export { PROJECT_FIELDS, STACK_FIELDS, TARGET_FIELDS } from './schema.ts';
export { chooseTarget } from './target.ts';
export { validateStack, validateTargets } from './validate.ts';
