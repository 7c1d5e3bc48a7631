export { compileYaql, type YaqlExpression } from './compile.ts';
export type { Limits as YaqlLimits } from './limits.ts';
