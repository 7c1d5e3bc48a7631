export { tryConfiguration } from './check-config.ts';
export * from './config.ts';
export type { Log, ServiceOptions } from './core.ts';
export { translateHeatConf } from './heat-conf/translate.ts';
export * from './serve.ts';
export * from './server.ts';
