export { findOrphans, type Orphan } from './orphans.ts';
export { type RecoverOptions, recoverStack } from './recover-stack.ts';
export type { MatchedResource, RecoveryReport } from './report.ts';
