export { type Constraint, checkConstraints } from './constraint.ts';
export type * from './model.ts';
export { parseNumber } from './number.ts';
