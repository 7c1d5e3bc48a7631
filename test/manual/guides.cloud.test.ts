import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, onTestFinished, test } from 'vitest';
import { checkout, Shell } from '../support/cli.ts';
import { usePostgres } from '../support/databases.ts';
import { hasPostgres } from '../support/postgres.ts';
import { labProject } from '../support/project.ts';
import { onLab } from '../support/world.ts';
import { follow, readPage, succeed } from './transcript.ts';

/** The `OS_*` variables of a sandbox that is served over HTTP, so that a guide's commands need no `--sandbox`. */
async function servedSandbox() {
  const { child } = new Shell().start('serve', '--sandbox', '--port', '0', '--json');
  onTestFinished(() => void child.kill('SIGKILL'));
  const [announcement] = await once(child.stdout, 'data');
  const { authUrl, username, password, project } = JSON.parse(announcement).login;
  return { OS_AUTH_URL: authUrl, OS_USERNAME: username, OS_PASSWORD: password, OS_PROJECT_NAME: project };
}

/** Follows a guide from where they all start: the project of `hearth init`, with staging up. */
async function followInProject(page: string) {
  const shell = new Shell(onLab ? (await labProject()).env : await servedSandbox());
  await shell.ok('init');
  await shell.ok('up', '--yes');
  await follow(page, shell);
  await succeed(shell, 'hearth down --yes');
}

test.skipIf(onLab).each(['README.md', 'docs/tutorial.md'])('%s prints what it shows', async (path) => {
  const shell = new Shell();
  cpSync(join(checkout, 'examples/web'), join(shell.folder, 'examples/web'), { recursive: true });
  await follow(readPage(path), shell);
});

test.each(['change-a-server', 'failed-runs', 'recovery', 'ci'])('docs/%s.md prints what it shows', (name) =>
  followInProject(readPage(`docs/${name}.md`)),
);

describe.runIf(hasPostgres)('with PostgreSQL', () => {
  const postgres = usePostgres();

  test('docs/team.md prints what it shows', async () => {
    const url = await postgres.newDatabase();
    await followInProject(
      readPage('docs/team.md').replaceAll('postgresql://hearth@db.example.org/hearth', url),
    );
  });
});

test.skipIf(onLab)('docs/from-reclass.md prints what it shows', async () => {
  const shell = new Shell();
  cpSync(join(checkout, 'examples/inventory'), join(shell.folder, 'model'), { recursive: true });
  await succeed(shell, 'cd model');
  await follow(readPage('docs/from-reclass.md'), shell);
});
