export { usualEffect } from './changes.ts';
export { projectSchema, templateSchema, testSchema } from './json-schema.ts';
export { planSchema } from './plan-schema.ts';
export { editorSettings } from './settings.ts';
export { describeType, listTypes, notesOn, type PropertySummary } from './type-descriptions.ts';
