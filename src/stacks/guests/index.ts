export { readMetadata } from './metadata.ts';
export { signalResource } from './signals.ts';
