export { type Capture, compilePattern, type Match, type Pattern } from './pattern/pattern.ts';
