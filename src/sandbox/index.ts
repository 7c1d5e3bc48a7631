export type { QuotaKey } from './core/quota.ts';
export * from './faults.ts';
export * from './likeness.ts';
export { OBJECT_KINDS, type SandboxObject } from './objects.ts';
export * from './sandbox.ts';
export type { Settings } from './settings.ts';
export { settingsIn } from './settings-file.ts';
export { VirtualClock } from './virtual-clock.ts';
