export type { Batch } from './batch.ts';
export { Directory, type Entry, type PlacedEvent, type StackFilter } from './directory.ts';
export { type Backlog, Jobs, refuseName } from './jobs.ts';
export { type Holder, Lease, type Message, RENEWAL_MILLISECONDS, type Tenure } from './lease.ts';
export { copyState, moveState, type RowCounts, reopenState } from './move.ts';
export {
  keyFileOf,
  memoryStorage,
  openDestination,
  openExistingStorage,
  openStorage,
  type StatePlace,
} from './open.ts';
export { purgeStack, restingStackIds } from './purge.ts';
export { type Rotation, rotateKey } from './rotate.ts';
export { checkWritable } from './sharing.ts';
export { SoftwareRows } from './software.ts';
export type { Storage } from './storage.ts';
export { Store, type StoredStack } from './store.ts';
