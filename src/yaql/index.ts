export { compileYaql, type YaqlExpression } from './compile.ts';
export type { Limits as YaqlLimits } from './limits.ts';
export { type Capture, compilePattern, type Match, type Pattern } from './pattern/pattern.ts';
