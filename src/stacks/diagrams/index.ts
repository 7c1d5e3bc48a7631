export * from './formats.ts';
export type * from './model.ts';
export * from './subjects.ts';
