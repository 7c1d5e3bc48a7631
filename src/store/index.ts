export { decodeInputs, type EncodedInputs, encodeInputs } from './encoding.ts';
export { LEASE_MILLISECONDS, type Lease, type Tenure } from './lease.ts';
export * from './model.ts';
export * from './sqlite.ts';
export * from './store.ts';
