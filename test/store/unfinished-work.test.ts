import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runJob, withSession } from '../../src/operations/index.ts';
import { Shell } from '../support/cli.ts';
import { usePostgres } from '../support/databases.ts';
import { hasPostgres, query } from '../support/postgres.ts';

const postgres = usePostgres();

async function restoredDatabase(home) {
  const url = await postgres.newDatabase();
  await query(url, readFileSync(join(home, 'postgres.sql'), 'utf8'));
  return url;
}

const actionsOf = ({ changes }) => changes.map(({ resource, action }) => `${action} ${resource}`);

describe.each(hasPostgres ? ['SQLite', 'PostgreSQL'] : ['SQLite'])('format 4 in %s', (kind) => {
  async function openState() {
    const shell = new Shell();
    cpSync(new URL('format-4-unfinished', import.meta.url), shell.home, { recursive: true });
    const database = kind === 'PostgreSQL' ? await restoredDatabase(shell.home) : undefined;
    const flags = database ? ['--sandbox', '--database', database] : ['--sandbox'];
    return { home: shell.home, database, hearth: (...args) => shell.json(...args, ...flags) };
  }

  test('nested stacks keep their secrets, and plan no change', async () => {
    const { hearth } = await openState();
    expect(await hearth('outputs', 'nested')).toEqual({
      tokens: ['Ak1YHdv3IkbSlPf8IC4q5xMvOTANUZkG', '1DUey4qWqlkeaCmzl3Mc902e5h3eWVot'],
    });
    expect(actionsOf(await hearth('plan', 'nested', '--existing'))).toEqual([]);
    expect(JSON.stringify(await hearth('export', 'nested'))).not.toMatch(/not-a-real-secret|Ak1YH/);
  });

  test('a failed run and a killed one are completed', async () => {
    const { hearth } = await openState();
    const repaired = await hearth('up', 'failed', '--existing', '-P', 'fail=false', '--yes');
    expect(actionsOf(repaired)).toEqual(['update check', 'delete subnet']);

    await hearth('up', 'killed', '--existing', '--yes');
    expect(await hearth('resources', 'killed')).toMatchObject([
      { id: 'd70ec4ed-f8f4-48e9-a0b9-4707b070fcb7', status: 'CREATE_COMPLETE' },
    ]);
  });

  test('a queued job is carried out', async () => {
    const { home, database, hearth } = await openState();
    await withSession({ env: { HEARTH_HOME: home }, sandbox: true, database }, async (session) => {
      const [{ record, jobs }] = await session.store.stateReader.stacks({ name: 'queued' });
      await runJob(session, record, jobs[0], {}, {});
    });
    expect(await hearth('show', 'queued')).toMatchObject({ status: 'CREATE_COMPLETE', tags: ['old'] });
  });
});
