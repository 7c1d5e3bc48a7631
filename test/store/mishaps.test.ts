import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openStorage } from '../../src/store/index.ts';
import { Shell } from '../support/cli.ts';

const PASSWORD = { resources: { password: { type: 'OS::Heat::RandomString' } } };
const LARGE = {
  resources: { blob: { type: 'OS::Heat::Value', properties: { value: { get_file: 'blob' } } } },
};
/** Files cannot grow past this many KiB, as on a full disk. */
const diskOf = (size) => `trap '' XFSZ; ulimit -f ${size};`;

async function userWith(template: object) {
  const shell = new Shell();
  shell.write('blob', randomBytes(600_000).toString('base64'));
  await shell.ok('up', 'app', '-t', shell.write('t.yaml', template), '--sandbox', '--yes');
  const names = async () => (await shell.json('list', '--sandbox')).map(({ name }) => name);
  /** The same user, with the state that is in `folder`. */
  const at = (folder: string) =>
    new Shell({
      HEARTH_HOME: join(shell.folder, folder),
      HEARTH_KEY_FILE: join(shell.home, 'sandbox/state.key'),
    });
  return { shell, names, at };
}

const refusal = (pattern) => ({ status: 1, stderr: expect.stringMatching(pattern) });

describe('a full disk', () => {
  test.each(['move', 'copy'])('ends a %s with the source in use and the destination closed', async (verb) => {
    const { shell, names, at } = await userWith(LARGE);
    const command = `hearth state ${verb} new/sandbox --sandbox`;
    expect(await shell.script(diskOf(600) + command)).toMatchObject(
      refusal(/unwritable-state.*new\/sandbox/),
    );
    expect(await names()).toEqual(['app']);
    expect(await at('new').run('list', '--sandbox')).toMatchObject(refusal('state-unfinished'));
    const back = await at('new').run('state', 'move', join(shell.home, 'sandbox'), '--sandbox');
    expect(back).toMatchObject(refusal('state-unfinished'));

    expect(await shell.script(command)).toMatchObject({ status: 0 });
    expect(await at('new').json('list', '--sandbox')).toMatchObject([{ name: 'app' }]);
  });

  test('that takes only a part of an export keeps the stack from being abandoned', async () => {
    const { shell, names } = await userWith(LARGE);
    const command = 'hearth abandon app --show-secrets --yes --sandbox > export.json';
    expect(await shell.script(diskOf(600) + command)).toMatchObject(refusal('"app" is kept'));
    expect(await names()).toEqual(['app']);
    expect(await shell.script(command)).toMatchObject({ status: 0 });
    expect(JSON.parse(readFileSync(join(shell.folder, 'export.json'), 'utf8')).name).toBe('app');
  });

  test('stops a run by name, and the next one carries on', async () => {
    const { shell, names } = await userWith(PASSWORD);
    const command = `hearth up large -t ${shell.write('large.yaml', LARGE)} --sandbox --yes`;
    expect(await shell.script(diskOf(600) + command)).toMatchObject(refusal('unwritable-state'));
    expect(await shell.script(command)).toMatchObject({ status: 0 });
    expect(await names()).toEqual(['app', 'large']);
  });
});

test('no move replaces the only record of a stack, and a closed source can be reopened', async () => {
  const { shell, names, at } = await userWith(PASSWORD);
  await shell.ok('state', 'move', 'new/sandbox', '--sandbox');
  rmSync(join(shell.folder, 'new'), { recursive: true });
  await at('new').ok('list', '--sandbox');

  const back = await at('new').run('state', 'move', join(shell.home, 'sandbox'), '--sandbox');
  expect(back).toMatchObject(refusal('only record of these stacks: app'));
  await shell.ok('state', 'reopen', '--sandbox', '--yes');
  expect(await names()).toEqual(['app']);
});

test.each([['move', 'there'], ['copy', 'there'], ['add-key'], ['rotate-key']])(
  'state %s makes no state where there is none',
  async (...args) => {
    const shell = new Shell();
    expect(await shell.run('state', ...args)).toMatchObject(refusal('no-state'));
    expect(readdirSync(shell.folder)).toEqual([]);
  },
);

test('abandon forgets a stack only once its export is written', async () => {
  const { shell, names } = await userWith(PASSWORD);
  const abandon = 'hearth abandon app --show-secrets --yes --sandbox';
  const { data } = (await shell.json('export', 'app', '--show-secrets', '--sandbox')).resources[0];
  expect(await shell.script(`${abandon} | true`)).toMatchObject(refusal('pipe was closed'));
  // This reader is still there when the export is sent, and never reads it.
  expect(await shell.script(`${abandon} | sleep 2`)).toMatchObject(refusal('"app" is kept'));
  if (existsSync('/dev/full'))
    expect(await shell.script(`${abandon} > /dev/full`)).toMatchObject(refusal('no space left'));
  expect(await names()).toEqual(['app']);

  const { status, stdout } = await shell.script(`${abandon} | cat`);
  expect([status, JSON.parse(stdout).resources[0].data]).toEqual([0, data]);
  expect(await names()).toEqual([]);
});

test('abandon never forgets a generated secret that its export masks', async () => {
  const key = (name, save_private_key) => ({
    type: 'OS::Nova::KeyPair',
    properties: { name, save_private_key },
  });
  const resources = { ...PASSWORD.resources, saved: key('a', true), unsaved: key('b', false) };
  const { shell, names } = await userWith({ resources });
  const { status, stderr } = await shell.run('abandon', 'app', '--yes', '--sandbox');
  expect([status, stderr.match(/"\w+"/g).sort()]).toEqual([1, ['"password"', '"saved"']]);
  expect(await names()).toEqual(['app']);
});

test('a damaged record is named, and the key is not blamed', async () => {
  const { shell, names } = await userWith(PASSWORD);
  const storage = await openStorage({ folder: join(shell.home, 'sandbox') });
  await storage.database.updateTable('resources').set({ sealed: 'AAAA' }).execute();
  await storage.close();
  expect(await shell.run('resources', 'app', '--sandbox')).toMatchObject(
    refusal(/damaged-state.*the resource "password" of the stack "app"/),
  );
  expect(await names()).toEqual(['app']);
});
