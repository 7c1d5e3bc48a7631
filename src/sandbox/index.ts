export type { QuotaKey } from './core/quota.ts';
export * from './faults.ts';
export type { SandboxObject } from './objects.ts';
export * from './sandbox.ts';
