import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/document/index.ts';
import { listen } from '../openstack/fake-cloud.ts';
import { Shell } from '../support/cli.ts';

const NESTED = 'heat_template_version: 2021-04-16\noutputs: {text: {value: {get_file: note.txt}}}\n';

/** A web server on loopback. A file is text or bytes, or `{ location }` for a redirect. */
async function site(files) {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const file = files[url];
    if (file?.location) response.writeHead(302, file).end();
    else response.writeHead(file ? 200 : 404).end(file);
  });
  const host = `127.0.0.1:${await listen(server)}`;
  return { host, url: `http://${host}`, files, requests };
}

function projectNaming(type) {
  const shell = new Shell();
  shell.write('app/web.yaml', {
    resources: { a: { type } },
    outputs: { text: { value: { get_attr: ['a', 'text'] } } },
  });
  return shell;
}

const UP = ['up', 'web', '-t', 'app/web.yaml', '--sandbox', '--yes'];
const outputOf = async (shell) => (await shell.ok('outputs', 'web', 'text', '--sandbox')).stdout.trim();

it('fetches from an allowed host, pins what came, and refuses a change until the pin is removed', async () => {
  const { host, url, files, requests } = await site({ '/lib/a.yaml': NESTED, '/lib/note.txt': 'première' });
  const shell = projectNaming(`${url}/lib/a.yaml`);
  expect((await shell.run(...UP, '--allow-host', '127.0.0.1')).stderr).toContain(`--allow-host ${host}`);
  expect(requests).toEqual([]);

  await shell.ok(...UP, '--allow-host', host);
  files['/lib/note.txt'] = 'second';
  await shell.ok(...UP);
  expect([await outputOf(shell), requests]).toEqual(['première', ['/lib/a.yaml', '/lib/note.txt']]);

  rmSync(join(shell.folder, '.cache'), { recursive: true });
  shell.env.HEARTH_ALLOW_HOSTS = `other.invalid, ${host}`;
  expect((await shell.run(...UP)).stderr).toContain('note.txt has changed since it was pinned');

  const lock = readFileSync(join(shell.folder, 'app/hearth.lock'), 'utf8');
  shell.write('app/hearth.lock', `\ufeff${lock.replace(/.*note.txt.*\n/, '').replaceAll('\n', '\r\n')}`);
  await shell.ok(...UP);
  expect(await outputOf(shell)).toBe('second');
});

it('takes the copy that the registry maps a URL to, and asks the host nothing', async () => {
  const { host, url, requests } = await site({});
  const shell = projectNaming(`${url}/lib/a.yaml`);
  shell.write('vendor/a.yaml', NESTED.replace('note.txt', `"${url}/lib/note.txt"`));
  shell.write('vendor/note.txt', 'by prefix');
  shell.write('own.txt', 'by name');
  const registry = { [`${url}/*`]: 'missing/*', [`${url}/lib/*`]: '../vendor/*' };
  shell.write('env/all.yaml', JSON.stringify({ resource_registry: registry }));
  shell.write('one.yaml', JSON.stringify({ resource_registry: { [`${url}/lib/note.txt`]: 'own.txt' } }));

  await shell.ok(...UP, '-e', 'env/all.yaml', '--allow-host', host);
  expect(await outputOf(shell)).toBe('by prefix');
  await shell.ok(...UP, '--existing', '-e', 'one.yaml');
  expect([await outputOf(shell), requests]).toEqual(['by name', []]);
});

it("fetches for a project's stacks, and a TemplateURL", async () => {
  const { host, url } = await site({ '/old': { location: '/a' }, '/a': NESTED, '/note.txt': 'x' });
  const shell = new Shell();
  const stack = { type: 'AWS::CloudFormation::Stack', properties: { TemplateURL: `${url}/old` } };
  shell.write('web.yaml', { resources: { stack } });
  shell.write('hearth.yaml', 'stacks: {web: {template: web.yaml}}');
  await shell.ok('up', '--sandbox', '--yes', '--allow-host', host);
  await shell.ok('validate', '--strict');
});

it('says why each file cannot be had, and pins none of them', async () => {
  const other = await site({ '/x': 'x' });
  const { host, url } = await site({
    '/away': { location: `${other.url}/x` },
    '/loop': { location: '/loop' },
    '/binary': Buffer.from([0xff]),
    '/large': 'x'.repeat(MAX_FILE_BYTES + 1),
  });
  const shell = new Shell();
  const value = ['away', 'loop', 'binary', 'large', 'gone?token=hidden'].map((name) => ({
    get_file: `${url}/${name}`,
  }));
  shell.write('a.yaml', { outputs: { all: { value } } });
  const { stdout } = await shell.run('validate', 'a.yaml', '--allow-host', host, '--json');
  expect(
    JSON.parse(stdout).diagnostics.map(({ message }) => message.replace(`Cannot fetch ${url}/`, '')),
  ).toEqual([
    `away: it redirects to ${other.url}/x.`,
    'loop: it redirects more than 3 times.',
    'binary: it is not UTF-8 text.',
    expect.stringContaining('large: it is larger than'),
    'gone: HTTP 404.',
  ]);
  expect([other.requests, existsSync(join(shell.folder, 'hearth.lock'))]).toEqual([[], false]);

  shell.write('hearth.lock', `"${url}/away": ../../secret\n`);
  expect((await shell.run('validate', 'a.yaml')).stdout).toContain('hearth.lock:1');
});
