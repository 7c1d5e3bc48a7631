/** All that the three stand-ins need, so that they start without loading the tools. */
export type { Notice } from '../render/evaluation.ts';
export { findConfigFile, type Settings } from '../settings.ts';
export { runReclass } from './run.ts';
export type { Mode } from './views.ts';
