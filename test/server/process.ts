import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import type { Shell } from '../support/cli.ts';
import { Client } from './support.ts';

/** `hearth serve`, on a free port, once it listens. */
export async function startService(shell: Shell, ...args: string[]) {
  const started = shell.start('serve', '--json', '--port', '0', ...args);
  onTestFinished(async () => {
    started.child.kill('SIGKILL');
    await started.result;
  });
  const ended = started.result.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [printed] = await Promise.race([once(started.child.stdout, 'data'), ended]);
  return { ...started, ...JSON.parse(printed) };
}

/** Logs in as a stock client does, and finds the service in the catalog. */
export async function logIn({ authUrl, username, password, project }) {
  const domain = { id: 'default' };
  const identity = { methods: ['password'], password: { user: { name: username, domain, password } } };
  const body = JSON.stringify({ auth: { identity, scope: { project: { name: project, domain } } } });
  const answer = await fetch(`${authUrl}/auth/tokens`, { method: 'POST', body });
  const { catalog } = (await answer.json()).token;
  const urlOf = (type) => catalog.find((service) => service.type === type).endpoints[0].url;
  const clientOf = (type) => new Client(() => urlOf(type), answer.headers.get('x-subject-token'));
  return { heat: clientOf('orchestration'), nova: clientOf('compute') };
}
