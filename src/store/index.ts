export * from './directory.ts';
export { decodeInputs, type EncodedInputs, encodeInputs } from './encoding.ts';
export * from './jobs.ts';
export { type Lease, RENEWAL_MILLISECONDS, type Tenure } from './lease.ts';
export * from './model.ts';
export * from './purge.ts';
export type { SoftwareRows } from './software.ts';
export * from './sqlite.ts';
export * from './store.ts';
