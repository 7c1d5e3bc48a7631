export { isAdminOnly } from './admin-only.ts';
export { readConfig } from './guest/software/configs.ts';
export { deploymentsMetadata, showConfig, wholeSeconds } from './guest/software/views.ts';
export { NO_DOMAIN_HINT } from './guest/transport/domain-user.ts';
export { publishDeployments } from './guest/transport/mailboxes.ts';
export { parseSignal } from './guest/transport/signalling.ts';
export * from './kit/index.ts';
export * from './registry.ts';
