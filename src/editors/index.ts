export { projectSchema, templateSchema } from './json-schema.ts';
export { describeType, listTypes, type PropertySummary } from './type-descriptions.ts';
