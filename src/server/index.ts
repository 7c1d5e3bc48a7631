export * from './config.ts';
export type { Log, ServiceOptions } from './core.ts';
export * from './serve.ts';
export * from './server.ts';
