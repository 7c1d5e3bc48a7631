import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openStorage, Store } from '../../src/store/index.ts';
import { errorCodesOf } from '../support/world.ts';
import { HERE, record, saving, stack } from './support.ts';

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'hearth-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'state');
}

/** A folder that holds one stack with one resource. */
async function usedFolder(fields = {}) {
  const folder = newFolder();
  const storage = await openStorage({ folder });
  const lease = await new Store(storage, 'project').acquire(stack(), HERE);
  await lease.write(saving(record('a', fields)));
  await lease.release();
  await storage.close();
  return folder;
}

describe('the state on disk', () => {
  test('is private, holds no value in clear, and opens from a copy of its folder', async () => {
    const properties = new Map([['value', 'm4rker']]);
    const folder = await usedFolder({ properties, phase: { is: 'ready', id: 'named-m4rker' } });
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    expect(statSync(join(folder, 'state.key')).mode & 0o777).toBe(0o600);
    for (const file of readdirSync(folder))
      expect(readFileSync(join(folder, file)).includes('m4rker')).toBe(false);

    const copy = newFolder();
    cpSync(folder, copy, { recursive: true });
    const store = new Store(await openStorage({ folder: copy }), 'project');
    expect(await store.resources('id-of-web')).toMatchObject([{ properties }]);
  });

  test.each([
    ['missing', 'missing-state-key', (file) => rmSync(file)],
    ['cut short', 'missing-state-key', (file) => writeFileSync(file, 'AAAA')],
    ['that of another state', 'wrong-key', (file) => writeFileSync(file, randomBytes(32).toString('base64'))],
  ])('is refused while its key is %s, and is none the worse', async (_how, code, damage) => {
    const folder = await usedFolder();
    const file = join(folder, 'state.key');
    const key = readFileSync(file, 'utf8');
    damage(file);
    expect(await errorCodesOf(openStorage({ folder }))).toEqual([code]);

    writeFileSync(file, key.replace('\n', '\r\n'));
    expect(await new Store(await openStorage({ folder }), 'project').stacks()).toHaveLength(1);
  });

  test.each(['w', 'a'])('takes the key that is put back while it is still empty (mode %s)', async (flag) => {
    const old = await usedFolder();
    const folder = newFolder();
    await openStorage({ folder });
    writeFileSync(join(folder, 'state.key'), readFileSync(join(old, 'state.key')), { flag });
    expect((await openStorage({ folder })).vault.keyId).toBe(
      (await openStorage({ folder: old })).vault.keyId,
    );
  });

  test('is refused if a later release wrote it', async () => {
    const folder = await usedFolder();
    const { database } = await openStorage({ folder });
    await database.updateTable('format').set({ version: 1000 }).execute();
    expect(await errorCodesOf(openStorage({ folder }))).toEqual(['state-too-new']);
    expect(await database.selectFrom('format').select('version').execute()).toEqual([{ version: 1000 }]);
  });

  test('is refused if it is not a database', async () => {
    const folder = newFolder();
    cpSync(join(await usedFolder(), 'state.key'), join(folder, 'state.key'));
    writeFileSync(join(folder, 'state.db'), 'Not a database. '.repeat(100));
    expect(await errorCodesOf(openStorage({ folder }))).toEqual(['unreadable-state']);
  });
});
