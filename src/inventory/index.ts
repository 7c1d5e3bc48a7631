export { Inventory, type RenderedNode } from './inventory.ts';
export { type ReclassRequest, type ReclassResult, runReclass } from './reclass/run.ts';
export type { Mode } from './reclass/views.ts';
export type { Notice } from './render/evaluation.ts';
export { DEFAULT_SETTINGS, findConfigFile, type Settings } from './settings.ts';
