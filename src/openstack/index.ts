export * from './clock.ts';
export * from './cloud.ts';
export * from './connect.ts';
export type { Credentials, Reference } from './credentials.ts';
export * from './error.ts';
export type { Token } from './login.ts';
export * from './settings.ts';
export * from './stack-domain.ts';
export * from './transport.ts';
