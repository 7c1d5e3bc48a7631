export { findTestFiles } from './find.ts';
export type { TestCase, TestFile } from './model.ts';
export { readTestFiles } from './read.ts';
export { type CaseResult, runCase } from './run.ts';
