export * from './config.ts';
export * from './serve.ts';
export * from './server.ts';
export type { Log, ServiceOptions } from './service.ts';
