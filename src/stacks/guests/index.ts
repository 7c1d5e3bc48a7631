export { metadataFor, readMetadata } from './metadata.ts';
export { sendSignal, signalResource } from './signals.ts';
export { contextOf, type Subject } from './subject.ts';
