import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openSandbox } from '../../src/sandbox/index.ts';
import { TABLES } from '../../src/store/rows.ts';
import { Shell } from '../support/cli.ts';
import { usePostgres } from '../support/databases.ts';
import { query } from '../support/postgres.ts';

const postgres = usePostgres();

const MEMBER = {
  parameters: { secret: { type: 'string', hidden: true } },
  resources: { net: { type: 'OS::Neutron::Net' }, password: { type: 'OS::Heat::RandomString' } },
  outputs: { both: { value: [{ get_param: 'secret' }, { get_attr: ['password', 'value'] }] } },
};
const member = { type: 'member.yaml', properties: { secret: { get_param: 'secret' } } };
const NESTED = {
  parameters: MEMBER.parameters,
  resources: { group: { type: 'OS::Heat::ResourceGroup', properties: { count: 2, resource_def: member } } },
  outputs: { all: { value: { get_attr: ['group', 'both'] } } },
};

const slow = (min_wait: number) => ({
  resources: {
    network: { type: 'OS::Neutron::Net' },
    delay: { type: 'OS::Heat::Delay', properties: { min_wait }, depends_on: 'network' },
    volume: { type: 'OS::Cinder::Volume', properties: { size: 1 }, depends_on: 'delay' },
  },
});

const keyFileOf = (shell: Shell) => join(shell.home, 'sandbox/state.key');

/** A user with a stack that nests others and has secrets. */
async function userWithStack(...state: string[]) {
  const shell = new Shell();
  shell.write('member.yaml', MEMBER);
  const stack = ['s', '-t', shell.write('main.yaml', NESTED), '-P', 'secret=m4rker', '--sandbox'];
  await shell.ok('up', ...stack, '--yes', ...state);
  const seenIn = async (...where: string[]) => {
    const read = (command: string) => shell.json(command, 's', '--sandbox', ...where);
    const [{ changes }, ...rest] = await Promise.all([
      shell.json('plan', ...stack, ...where),
      ...['outputs', 'resources', 'events'].map(read),
    ]);
    return { changes, rest };
  };
  const before = await seenIn(...state);
  expect(before).toMatchObject({ changes: [], rest: { 0: { all: { 0: { 0: 'm4rker' } } } } });
  return { shell, stack, seenIn, before };
}

describe.skipIf(!postgres)('a state in PostgreSQL', () => {
  test('lets a second process finish a run that was killed, with nothing made twice', async () => {
    const shell = new Shell();
    const state = ['--sandbox', '--database', await postgres.newDatabase()];
    const first = shell.start('up', 's', '-t', shell.write('t.yaml', slow(3)), '--yes', ...state);
    await first.shows('CREATE_IN_PROGRESS   delay');
    first.child.kill('SIGKILL');

    const { stderr } = await shell.ok('up', 's', '--existing', '--yes', ...state);
    expect(stderr).toContain(`(process ${first.child.pid})`);
    expect(await shell.json('list', ...state)).toMatchObject([{ status: 'UPDATE_COMPLETE' }]);
    const sandbox = openSandbox(join(shell.home, 'sandbox'));
    expect(sandbox.objects().map(({ kind }) => kind)).toEqual(['network', 'volume']);
    sandbox.close();
    expect(await shell.json('list', '--sandbox')).toEqual([]);
  });

  test('tells a second operator who holds a stack, and lets them wait', async () => {
    const shell = new Shell();
    const state = ['--sandbox', '--database', await postgres.newDatabase()];
    const first = shell.start('up', 's', '-t', shell.write('t.yaml', slow(600)), '--yes', ...state);
    await first.shows('CREATE_IN_PROGRESS   delay');
    const holder = new RegExp(`demo on .* \\(process ${first.child.pid}\\).* since 20\\d\\d-`);
    const patient = shell.start('down', 's', '--yes', '--wait', ...state);
    expect(await shell.run('down', 's', '--yes', ...state)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/is busy: demo on /),
    });

    await shell.ok('cancel', 's', ...state);
    expect(await patient.result).toMatchObject({ status: 0, stderr: expect.stringMatching(holder) });
    expect((await first.result).status).toBe(1);
  });

  test('comes from SQLite and goes back, whole, and is in use in only one place at a time', async () => {
    const { shell, stack, seenIn, before } = await userWithStack();
    const url = await postgres.newDatabase();
    const there = await shell.json('state', 'move', url, '--sandbox');
    expect(there.rows).toMatchObject({ stacks: 1, resources: 7 });
    expect(await seenIn('--database', url)).toEqual(before);
    expect((await shell.run('list', '--sandbox')).stderr).toContain('has been moved to the database');
    await shell.ok('up', ...stack, '--database', url);
    const later = await seenIn('--database', url);

    await shell.ok('state', 'move', join(shell.home, 'sandbox'), '--sandbox', '--database', url);
    expect(await seenIn()).toEqual(later);
    expect((await shell.run('list', '--sandbox', '--database', url)).stderr).toContain('has been moved');
    await shell.ok('down', 's', '--yes', '--sandbox');
  });

  test('is never moved onto another, or while a run is under way', async () => {
    const url = await postgres.newDatabase();
    const { shell } = await userWithStack('--database', url);
    const run = shell.start('up', 'own', '-t', shell.write('t.yaml', slow(600)), '--yes', '--sandbox');
    await run.shows('CREATE_IN_PROGRESS   delay');
    const move = async (to: string) => (await shell.run('state', 'move', to, '--sandbox')).stderr;
    expect(await move(url)).toContain('cannot be merged');
    expect(await move('elsewhere')).toContain('"own" is busy');
    await shell.ok('cancel', 'own', '--sandbox');
    await run.result;
  });

  test('is restored from either kind of backup that docs/state.md gives, and neither shows a secret', async () => {
    const url = await postgres.newDatabase();
    const { shell, seenIn, before } = await userWithStack('--database', url);
    await postgres.run('pg_dump', '--format=custom', '--file=hearth.dump', url);
    const restored = await postgres.newDatabase();
    await postgres.run('pg_restore', '--no-owner', `--dbname=${restored}`, 'hearth.dump');
    expect(await seenIn('--database', restored)).toEqual(before);
    expect((await postgres.run('pg_dump', url)).stdout).not.toContain('m4rker');

    await shell.ok('state', 'copy', 'backup/sandbox', '--sandbox', '--database', url);
    const copied = await postgres.newDatabase();
    const keeper = new Shell({
      HEARTH_HOME: join(shell.folder, 'backup'),
      HEARTH_KEY_FILE: keyFileOf(shell),
    });
    await keeper.ok('state', 'copy', copied, '--sandbox');
    expect(await seenIn('--database', copied)).toEqual(before);
  });

  test('opens for whoever has its key, and after a rotation only the new key does', async () => {
    const state = ['--sandbox', '--database', await postgres.newDatabase()];
    const { shell, seenIn, before } = await userWithStack(...state.slice(1));
    const colleague = new Shell();
    const listing = async () => (await colleague.run('list', '--json', ...state)).stdout;
    expect(await listing()).toContain('missing-state-key');
    await colleague.ok('list', '--sandbox');
    expect(await listing()).toContain('wrong-key');
    const oldKey = readFileSync(keyFileOf(shell), 'utf8');
    appendFileSync(keyFileOf(colleague), oldKey);
    expect(JSON.parse(await listing())).toBeInstanceOf(Array);

    await shell.ok('state', 'add-key', ...state);
    const run = shell.start('up', 'busy', '-t', shell.write('t.yaml', slow(7)), '--yes', ...state);
    await run.shows('CREATE_IN_PROGRESS   delay');
    expect((await shell.json('state', 'rotate-key', ...state)).resealed).toBeGreaterThan(7);
    expect((await run.result).status).toBe(0);
    expect(await listing()).toContain('wrong-key');

    writeFileSync(keyFileOf(shell), readFileSync(keyFileOf(shell), 'utf8').replace(oldKey, ''));
    expect(await seenIn(...state.slice(1))).toEqual(before);
    await shell.ok('events', 'busy', ...state);
    await shell.ok('down', 'busy', '--yes', ...state);
    cpSync(keyFileOf(shell), keyFileOf(colleague));
    expect(JSON.parse(await listing())).toBeInstanceOf(Array);
  });

  test("is the one that state commands work on, when a project's target names it", async () => {
    const url = await postgres.newDatabase();
    const { shell } = await userWithStack('--database', url);
    shell.env.HEARTH_KEY_FILE = keyFileOf(shell);
    const targets = `{staging: {cloud: one}, production: {cloud: two, database: "${url}"}}`;
    shell.write('hearth.yaml', `stacks: {s: {template: main.yaml}}\ntargets: ${targets}`);

    expect((await shell.json('state', 'copy', 'backup', '--target', 'production')).rows.stacks).toBe(1);
    expect((await shell.run('state', 'copy', 'other', '--target', 'staging')).stderr).toContain('no-state');
    shell.env.HEARTH_TARGET = 'production';
    await shell.ok('state', 'add-key');
    expect((await shell.json('state', 'rotate-key')).resealed).toBeGreaterThan(7);
  });

  test.each([
    ['a standby', (url) => `${url}?options=-c%20default_transaction_read_only=on`],
    ['a role that may only select', (url) => url.replace('hearth@', 'reader@')],
  ])('is read, planned against and backed up through %s', async (_what, readOnly) => {
    const url = await postgres.newDatabase();
    const { shell, stack, seenIn, before } = await userWithStack('--database', url);
    await query(url, 'drop role if exists reader; create role reader login in role pg_read_all_data');
    const state = ['--database', readOnly(url)];
    expect(await seenIn(...state)).toEqual(before);
    expect((await shell.json('state', 'copy', 'backup', '--sandbox', ...state)).rows.stacks).toBe(1);
    expect((await shell.run('up', ...stack, '--yes', ...state)).stderr).toContain('read-only-state');
  });

  test('has no table that a move or a rotation would pass over', async () => {
    const url = await postgres.newDatabase();
    await new Shell().ok('list', '--sandbox', '--database', url);
    const tables = await query(url, "select tablename from pg_tables where schemaname = 'public'");
    expect(tables.map(({ tablename }) => tablename).sort()).toEqual(
      ['format', ...TABLES.map(({ name }) => name)].sort(),
    );
  });

  test.each([
    ['a database that does not exist', (url) => `${url}_not`, 'does not exist'],
    [
      'another kind of database',
      (url) => url.replace('postgresql', 'mysql'),
      'must begin with postgresql://',
    ],
    ['a URL that is none', (url) => url.replace('127.0.0.1', '[['), 'Cannot open the state'],
  ])('says what is wrong with %s, and never shows the password', async (_what, spoil, message) => {
    const url = spoil((await postgres.newDatabase()).replace('@', ':s3cret@'));
    const { status, stderr } = await new Shell().run('list', '--sandbox', '--database', url);
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(stderr).not.toMatch(/s3cret|\n\s+at /);
  });
});
