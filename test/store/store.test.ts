import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Jobs, listingCandidates, openStorage, Store } from '../../src/store/index.ts';
import { deadPid } from '../stacks/crash.ts';
import { usePostgres } from '../support/databases.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';
import { batch, ELSEWHERE, HERE, record, saving, stack } from './support.ts';

const postgres = usePostgres();
const KINDS = postgres ? ['SQLite', 'PostgreSQL'] : ['SQLite'];

async function newStorage(kind: string) {
  const folder = mkdtempSync(join(tmpdir(), 'hearth-'));
  const storage = await openStorage({
    folder,
    url: kind === 'SQLite' ? undefined : await postgres.newDatabase(),
  });
  onTestFinished(() => storage.close().then(() => rmSync(folder, { recursive: true })));
  return storage;
}

const newStore = async (kind: string) => new Store(await newStorage(kind), 'project');

describe.each(KINDS)('what is stored in %s', (kind) => {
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
    const store = await newStore(kind);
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
    const store = await newStore(kind);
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
    const store = await newStore(kind);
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

  test('is found by any text that a user may give', async () => {
    const store = await newStore(kind);
    const address = "a\0'; drop table stacks; --\ud800";
    await (await store.acquire(stack(), HERE)).write(saving(record('a', { address })));
    expect(await store.stateReader.resourcesAt('id-of-web', [address])).toMatchObject([{ address }]);
    expect(await store.stacks('web\0')).toEqual([]);
  });

  test('is listed by name', async () => {
    const store = await newStore(kind);
    const names = ['b', 'a.b', 'C', 'a-c', 'ab'];
    for (const [index, name] of names.entries())
      await store.acquire({ ...stack(name), id: `id${index}`, createdAt: index >> 1 }, HERE);
    expect((await store.stacks()).map(({ record }) => record.name)).toEqual(names.toSorted());
  });

  test('gives a page of stacks, in the order of their bytes, with filters and a count', async () => {
    const storage = await newStorage(kind);
    const store = new Store(storage, 'host/region/ours');
    for (const name of ['b', 'a.b', 'C', 'a-c', 'ab']) {
      const record = { ...stack(name), tags: name === 'ab' ? ['red'] : ['RED'] };
      await (await store.acquire(record, HERE)).write(batch({ stack: record }));
    }
    const { roots, count } = await listingCandidates(storage, {
      fields: [
        ['projectId', ['ours']],
        ['status', ['CREATE_COMPLETE']],
      ],
      tagTests: [{ tags: ['red'], has: 'some', isWanted: false }],
      sortBy: ['name'],
      order: 'asc',
      after: { name: 'C', created_at: 0, id: 'id-of-C' },
      limit: 2,
      withNested: true,
      withCount: true,
    });
    expect([roots.map(({ record }) => record.name).sort(), count]).toEqual([['a-c', 'a.b'], 4]);
  });

  test("never passes a project's limit, however many ask at once", async () => {
    const jobs = new Jobs(await newStorage(kind));
    const inputs = { files: new Map(), parameters: new Map() };
    const asks = [...'abcdefgh'].map((name) => jobs.found('project', stack(name), inputs, { job: {} }, 3));
    await Promise.allSettled(asks);
    expect(await jobs.unfinished()).toHaveLength(3);
  });

  test('is apart for each project, and goes with its stack', async () => {
    const storage = await newStorage(kind);
    const [ours, theirs] = [new Store(storage, 'ours'), new Store(storage, 'theirs')];
    const physicalId = '0f0e0d0c-0000-4000-8000-000000000000';
    const lease = await ours.acquire(stack(), HERE);
    await lease.write({
      ...saving(record('a', { phase: { is: 'ready', id: physicalId } })),
      events: [{ reason: 'made' }],
    });
    expect(await ours.ownersOf(physicalId)).toMatchObject([{ record: { key: 'a' } }]);
    expect(await theirs.ownersOf(physicalId)).toEqual([]);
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

describe.each(KINDS)('a lease in %s', (kind) => {
  function wait(seconds) {
    vi.setSystemTime(Date.now() + seconds * 1000);
    onTestFinished(() => void vi.useRealTimers());
  }

  test('keeps others out of its stack alone, and names its holder, until it is released', async () => {
    const store = await newStore(kind);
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
    const store = await newStore(kind);
    const race = await Promise.allSettled(
      [HERE, ELSEWHERE, HERE].map((holder) => store.acquire(stack(), holder)),
    );
    expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected']);
  });

  test.runIf(kind === 'SQLite')('of a dead process on this host is taken at once', async () => {
    const store = await newStore(kind);
    await store.acquire(stack(), { ...HERE, pid: deadPid() });
    expect(await store.stacks()).toMatchObject([{ lockHolder: undefined }]);
    expect((await store.acquire(stack(), HERE)).idleMilliseconds).toBe(0);
  });

  test('of another host lasts 10 s from its last renewal', async () => {
    const store = await newStore(kind);
    const lease = await store.acquire(stack(), { ...ELSEWHERE, pid: deadPid() });
    wait(8);
    await lease.renew();
    wait(8);
    expect(await errorCodesOf(store.acquire(stack(), HERE))).toEqual(['stack-busy']);
    wait(3);
    await store.acquire(stack(), HERE);
    expect(await store.stacks()).toMatchObject([{ lockHolder: HERE }]);
  });

  test('that has been replaced can do nothing', async () => {
    const store = await newStore(kind);
    const old = await store.acquire(stack(), ELSEWHERE);
    wait(11);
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
    expect(await store.stacks()).toMatchObject([{ lockHolder: HERE }]);
    expect([await current.receive(), await current.receive()]).toEqual([[cancel], []]);
  });

  test('lets a write to the cloud pass only while it is certainly held', async () => {
    const store = await newStore(kind);
    const old = await store.acquire(stack(), ELSEWHERE);
    wait(11);
    expect(old.isOpen()).toBe(false);
    await old.open();
    expect(old.isOpen()).toBe(true);

    wait(11);
    await store.acquire(stack(), HERE);
    expect(await errorCodesOf(old.open())).toEqual(['lease-lost']);
    expect(old.isOpen()).toBe(false);
  });

  test('gets the messages of a job that it carries on', async () => {
    const store = await newStore(kind);
    const lost = await store.acquire(stack(), ELSEWHERE, 'job');
    await lost.write(batch({ stack: { ...stack(), jobId: 'job' } }));
    const clear = { kind: 'clear-hook', address: 'a' };
    await store.send('id-of-web', clear);
    wait(11);
    expect(await (await store.acquire(stack(), HERE, 'job')).receive()).toEqual([clear]);
  });

  test('does not get the messages of an earlier run', async () => {
    const store = await newStore(kind);
    await (await store.acquire(stack(), HERE)).release();
    await store.send('id-of-web', { kind: 'cancel', rollback: true });
    expect(await (await store.acquire(stack(), HERE)).receive()).toEqual([]);
  });
});

describe.each(KINDS)('a large text in %s', (kind) => {
  const FILE = `${'é'.repeat(50_000)}\ud800`;
  const holding = (key, text) => record(key, { properties: new Map([['value', [text]]]), data: { text } });
  const ended = batch({ stack: { ...stack(), status: 'COMPLETE' } });

  async function storedBytes({ database }) {
    const tables = ['resources', 'large_texts'].map((name) =>
      database.selectFrom(name).selectAll().execute(),
    );
    return JSON.stringify(await Promise.all(tables)).length;
  }

  test('is stored once for all the records that have it, and for as long as one does', async () => {
    const storage = await newStorage(kind);
    const store = new Store(storage, 'project');
    const lease = await store.acquire(stack(), HERE);
    const members = Array.from({ length: 20 }, (_, index) => holding(`m${index}`, FILE));
    const twin = holding('twin', FILE.replace('\ud800', '\ud801'));
    for (const one of [...members, twin]) await lease.write(saving(one));
    expect(await store.resources(stack().id)).toEqual([...members, twin]);
    expect(await storedBytes(storage)).toBeLessThan(300_000);

    await lease.write(saving(...members.slice(1).map(({ key }) => record(key)), record('twin')));
    await lease.write(ended);
    expect(await store.stateReader.resourcesAt(stack().id, ['m0'])).toEqual([members[0]]);
    expect(await storedBytes(storage)).toBeLessThan(150_000);
  });

  test('goes along with a record that moves to another stack', async () => {
    const store = await newStore(kind);
    const [from, to] = [await store.acquire(stack(), HERE), await store.acquire(stack('other'), HERE)];
    await from.write(saving(holding('a', FILE)));
    await to.write(saving(holding('a', FILE)));
    await from.erase();
    expect(await store.resources(stack('other').id)).toEqual([holding('a', FILE)]);
  });

  test('that is missing is reported as damage', async () => {
    const storage = await newStorage(kind);
    const store = new Store(storage, 'project');
    await (await store.acquire(stack(), HERE)).write(saving(holding('a', FILE)));
    await storage.database.deleteFrom('large_texts').execute();
    expect(await errorCodesOf(store.resources(stack().id))).toEqual(['damaged-state']);
  });
});
