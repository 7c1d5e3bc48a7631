export { type Merged, type MergeRequest, mergeTemplates } from './merge.ts';
