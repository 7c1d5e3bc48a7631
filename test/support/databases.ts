import { afterAll, beforeAll } from 'vitest';
import { hasPostgres, Postgres } from './postgres.ts';

/** A server for the length of a test file. */
export function usePostgres() {
  if (!hasPostgres) return undefined as never;
  const server = new Postgres();
  beforeAll(() => server.start().then(() => {}));
  afterAll(() => server.stop());
  return server;
}
