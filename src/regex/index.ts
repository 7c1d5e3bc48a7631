export { SPACES } from './characters.ts';
export { type Capture, compilePattern, type Match, Pattern } from './pattern.ts';
export { CONTROLS } from './scanner.ts';
