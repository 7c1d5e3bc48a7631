import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resemblesUrl, urlProblem } from '../../src/document/index.ts';
import { Shell } from '../support/cli.ts';

const URL = 'postgresql://hearth:Hunter2@db.invalid/hearth';

test.each([
  'postgresql+psycopg2://hearth:Hunter2@db/hearth',
  'postgresql:/hearth:Hunter2@db/hearth',
  'postgresql//hearth:Hunter2@db/hearth',
  'jdbc:postgresql://db/hearth?password=Hunter2',
  ' postgresql://hearth:Hunter2@db/hearth',
  'hearth:Hunter2@db/hearth',
  'host=db password=Hunter2',
  'postgresql://hearth:12/Hunter2@db/hearth',
  'postgresql://hearth:12#Hunter2@db/hearth',
  'postgresql://hearth:12?Hunter2@db/hearth',
])('%s is neither a folder nor a URL', (text) => {
  expect(resemblesUrl(text)).toBe(true);
  expect(urlProblem(text)).toBeDefined();
});

test.each(['backup', 'backups/2026-01-01T10:00', './me@home', '/home/me@corp/state', 'postgres-backup'])(
  '%s is a folder',
  (text) => expect(resemblesUrl(text)).toBe(false),
);

test.each([URL, 'postgres://me:p%2Fw@db:5432/x?sslmode=require', 'postgresql:///x?host=/run/postgresql'])(
  '%s is a URL',
  (text) => expect(urlProblem(text)).toBeUndefined(),
);

test.each([
  ['a destination', `hearth state move ${URL.replace(':', '+psycopg2:')}`, 'bad-database-url'],
  ['a URL with no @', `hearth list --sandbox --database ${URL.replace('@', '.')}`, 'Cannot open the state'],
  ['a mistyped flag', `hearth list --databse=${URL}`, 'unknown option'],
  ['the wrong variable', `HEARTH_HOME=${URL} hearth list --sandbox`, 'HEARTH_HOME must be a path'],
  [
    'a project',
    `echo '{stacks: {}, targets: {a: {databse: "${URL}"}}}' > hearth.yaml; hearth list`,
    'databse',
  ],
  ['a configuration', `echo 'databse: ${URL}' > c.yaml; hearth serve --config c.yaml`, 'databse'],
])('the password in %s is neither shown nor made a folder of', async (_where, line, message) => {
  const shell = new Shell();
  const { status, stdout, stderr } = await shell.script(line);
  expect(status).not.toBe(0);
  expect(stderr).toContain(message);
  expect(stdout + stderr + readdirSync(shell.folder, { recursive: true })).not.toContain('Hunter2');
});
