export * from './clock.ts';
export * from './cloud.ts';
export * from './error.ts';
export * from './transport.ts';
