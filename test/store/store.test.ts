import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { memoryStorage, openStorage, Store } from '../../src/store/index.ts';
import { deadPid } from '../stacks/crash.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';

const HERE = { host: hostname(), pid: process.pid, user: 'demo' };
const ELSEWHERE = { host: `not-${hostname()}`, pid: 1, user: 'ci' };

const stack = (name = 'web') => ({ id: `id-of-${name}`, name, revision: 1, reason: '' });
const record = (key, fields = {}) => ({
  key,
  address: key,
  type: 'OS::Heat::Value',
  properties: new Map(),
  attempts: [],
  ...fields,
});
const batch = (parts) => ({ revisions: new Map(), resources: new Map(), events: [], ...parts });
const saving = (...records) => batch({ resources: new Map(records.map((one) => [one.key, one])) });
const newStore = async () => new Store(await memoryStorage(), 'project');

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'hearth-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'state');
}

/** A folder that holds one stack with one resource. */
async function usedFolder(fields = {}) {
  const folder = newFolder();
  const storage = await openStorage(folder);
  const lease = await new Store(storage, 'project').acquire(stack(), HERE);
  await lease.write(saving(record('a', fields)));
  await lease.release();
  await storage.database.destroy();
  return folder;
}

describe('what is stored', () => {
  /** Maps become lists, since equality takes no notice of their order. */
  function spelledOut(value) {
    if (value instanceof Map) return { entries: spelledOut([...value]) };
    return Array.isArray(value) ? value.map(spelledOut) : value;
  }

  const VALUES = new Map<unknown, unknown>([
    ['numbers', [1n, 1, -0, 0.1 + 0.2, 1e300, 5e-324, -(2n ** 200n), Number.NaN, Number.NEGATIVE_INFINITY]],
    ['texts', ['', '1', 'a\0b\r\n', '日本語 😀', '\ud800', '\ufeff']],
    [2n, new Map([['int', '1']])],
    [1n, [[], new Map(), null, true, false]],
    ['1', 'text key'],
    [1.5, 'float key'],
    [null, 'null key'],
    [true, 'boolean key'],
    ['__proto__', new Map([['map', []]])],
  ]);

  test('comes back exactly, with the types and order of its keys', async () => {
    const store = await newStore();
    const lease = await store.acquire(stack(), HERE);
    const files = new Map([
      ['b.yaml', '\ufeffa: é\r\n'],
      ['1', ''],
    ]);
    await lease.write(saving(record('a', { properties: VALUES, attempts: [VALUES] })));
    await lease.write(batch({ revisions: new Map([[1, { files, parameters: VALUES }]]) }));

    const [{ properties, attempts }] = await store.resources('id-of-web');
    const inputs = await store.inputs('id-of-web', 1);
    for (const values of [properties, attempts[0], inputs.parameters]) {
      expect(spelledOut(values)).toStrictEqual(spelledOut(VALUES));
    }
    expect([...inputs.files]).toEqual([...files]);
  });

  test('keeps its order through changes, in batches of any size', async () => {
    const store = await newStore();
    const lease = await store.acquire(stack(), HERE);
    const keys = Array.from({ length: 1200 }, (_, index) => `r${index}`);
    await lease.write(saving(...keys.map((key) => record(key))));
    const changes = [
      ['r1', record('r1', { reason: 'changed' })],
      ...keys.slice(3).map((key) => [key, undefined]),
    ];
    await lease.write(batch({ resources: new Map(changes) }));
    expect(await store.resources('id-of-web')).toMatchObject([
      { key: 'r0' },
      { reason: 'changed' },
      { key: 'r2' },
    ]);
  });

  test('is stored whole or not at all', async () => {
    const store = await newStore();
    const lease = await store.acquire(stack(), HERE);
    const unstorable = {
      ...saving(record('a')),
      stack: { ...stack(), reason: 'new' },
      events: [{ time: 1n }],
    };
    await expect(lease.write(unstorable)).rejects.toThrow(/BigInt/);
    expect(await store.resources('id-of-web')).toEqual([]);
    expect(await store.stacks()).toMatchObject([{ record: { reason: '' } }]);
  });

  test('is apart for each project, and goes with its stack', async () => {
    const storage = await memoryStorage();
    const [ours, theirs] = [new Store(storage, 'ours'), new Store(storage, 'theirs')];
    const physicalId = '0f0e0d0c-0000-4000-8000-000000000000';
    const lease = await ours.acquire(stack(), HERE);
    await lease.write({ ...saving(record('a', { physicalId })), events: [{ reason: 'made' }] });
    expect(await ours.resourceWithId(physicalId)).toMatchObject({ key: 'a' });
    expect(await theirs.resourceWithId(physicalId)).toBeUndefined();
    await theirs.acquire({ ...stack(), id: 'theirs' }, HERE);

    await lease.erase();
    expect([await ours.stacks(), await ours.resources('id-of-web'), await ours.events('id-of-web')]).toEqual([
      [],
      [],
      [],
    ]);
    expect(await theirs.stacks()).toHaveLength(1);
  });
});

describe('a lease', () => {
  function wait(seconds) {
    vi.setSystemTime(Date.now() + seconds * 1000);
    onTestFinished(() => void vi.useRealTimers());
  }

  test('keeps others out of its stack alone, and names its holder, until it is released', async () => {
    const store = await newStore();
    const lease = await store.acquire(stack(), HERE);
    expect(await errorsOf(store.acquire(stack(), ELSEWHERE))).toMatchObject([
      { code: 'stack-busy', message: expect.stringContaining(`demo on ${HERE.host} (process ${HERE.pid})`) },
    ]);
    await store.acquire(stack('other'), ELSEWHERE);

    await lease.release();
    const next = await store.acquire({ ...stack(), id: 'unused' }, ELSEWHERE);
    expect(next.stack.id).toBe('id-of-web');
  });

  test('goes to just one of those who race for it', async () => {
    const store = await newStore();
    const race = await Promise.allSettled(
      [HERE, ELSEWHERE, HERE].map((holder) => store.acquire(stack(), holder)),
    );
    expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected']);
  });

  test('of a dead process on this host is taken at once', async () => {
    const store = await newStore();
    await store.acquire(stack(), { ...HERE, pid: deadPid() });
    expect(await store.stacks()).toMatchObject([{ tenure: undefined }]);
    expect((await store.acquire(stack(), HERE)).idleMilliseconds).toBe(0);
  });

  test('of another host lasts a minute from its last renewal', async () => {
    const store = await newStore();
    const lease = await store.acquire(stack(), { ...ELSEWHERE, pid: deadPid() });
    wait(50);
    await lease.renew();
    wait(50);
    expect(await errorCodesOf(store.acquire(stack(), HERE))).toEqual(['stack-busy']);
    wait(11);
    await store.acquire(stack(), HERE);
    expect(await store.stacks()).toMatchObject([{ tenure: HERE }]);
  });

  test('that has been replaced can do nothing', async () => {
    const store = await newStore();
    const old = await store.acquire(stack(), ELSEWHERE);
    wait(61);
    const current = await store.acquire(stack(), HERE);
    const cancel = { kind: 'cancel', rollback: false };
    await store.send('id-of-web', cancel);

    for (const work of [old.write(saving(record('a'))), old.renew(), old.receive(), old.erase()].map(
      errorCodesOf,
    )) {
      expect(await work).toEqual(['lease-lost']);
    }
    await old.release();
    expect(await store.resources('id-of-web')).toEqual([]);
    expect(await store.stacks()).toMatchObject([{ tenure: HERE }]);
    expect([await current.receive(), await current.receive()]).toEqual([[cancel], []]);
  });

  test('does not get the messages of an earlier run', async () => {
    const store = await newStore();
    await (await store.acquire(stack(), HERE)).release();
    await store.send('id-of-web', { kind: 'cancel', rollback: true });
    expect(await (await store.acquire(stack(), HERE)).receive()).toEqual([]);
  });
});

describe('the state on disk', () => {
  test('is private, holds no value in clear, and opens from a copy of its folder', async () => {
    const properties = new Map([['value', 'm4rker']]);
    const folder = await usedFolder({ properties, physicalId: 'named-m4rker' });
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    expect(statSync(join(folder, 'state.key')).mode & 0o777).toBe(0o600);
    for (const file of readdirSync(folder))
      expect(readFileSync(join(folder, file)).includes('m4rker')).toBe(false);

    const copy = newFolder();
    cpSync(folder, copy, { recursive: true });
    const store = new Store(await openStorage(copy), 'project');
    expect(await store.resources('id-of-web')).toMatchObject([{ properties }]);
  });

  test.each([
    ['missing', 'missing-key', (file) => rmSync(file)],
    ['cut short', 'missing-key', (file) => writeFileSync(file, 'AAAA')],
    ['that of another state', 'wrong-key', (file) => writeFileSync(file, randomBytes(32).toString('base64'))],
  ])('is refused while its key is %s, and is none the worse', async (_how, code, damage) => {
    const folder = await usedFolder();
    const file = join(folder, 'state.key');
    const key = readFileSync(file, 'utf8');
    damage(file);
    expect(await errorCodesOf(openStorage(folder))).toEqual([code]);

    writeFileSync(file, key.replace('\n', '\r\n'));
    expect(await new Store(await openStorage(folder), 'project').stacks()).toHaveLength(1);
  });

  test('is refused if a later release wrote it', async () => {
    const folder = await usedFolder();
    const { database } = await openStorage(folder);
    await database.updateTable('format').set({ version: 1000 }).execute();
    expect(await errorCodesOf(openStorage(folder))).toEqual(['state-too-new']);
    expect(await database.selectFrom('format').select('version').execute()).toEqual([{ version: 1000 }]);
  });

  test('is refused if it is not a database', async () => {
    const folder = newFolder();
    cpSync(join(await usedFolder(), 'state.key'), join(folder, 'state.key'));
    writeFileSync(join(folder, 'state.db'), 'Not a database. '.repeat(100));
    expect(await errorCodesOf(openStorage(folder))).toEqual(['unreadable-state']);
  });
});
