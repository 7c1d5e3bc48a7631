export * from './clock.ts';
export * from './cloud.ts';
export * from './connect.ts';
export * from './error.ts';
export * from './settings.ts';
export * from './transport.ts';
