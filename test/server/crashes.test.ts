import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';
import { logIn, startService } from './process.ts';
import { hot } from './support.ts';

/** Its create kills the process, a moment after the client has had its answer. */
const PLUGIN = `export default ({ defineResource }) => [defineResource({
  type: 'Test::Fatal', doc: 'Kills its process.', properties: {},
  async create() {
    await new Promise((resolve) => setTimeout(resolve, 300));
    process.kill(process.pid, 'SIGKILL');
  },
  find: async () => [], read: async () => undefined, delete: async () => {},
})];`;

test('a job that keeps killing the service fails, and one that ran beside it completes', async () => {
  const shell = new Shell();
  shell.env = { HEARTH_PLUGINS: join(shell.folder, shell.write('fatal.mjs', PLUGIN)) };
  const first = await startService(shell, '--sandbox');
  const client = (await logIn(first.login)).heat;
  const environment = { resource_registry: { resources: { held: { hooks: 'pre-create' } } } };
  const held = hot({ resources: { held: { type: 'OS::Heat::None' } } });
  const innocent = await client.begin('innocent', held, { environment });
  const fatal = await client.begin('fatal', hot({ resources: { it: { type: 'Test::Fatal' } } }));
  await first.result;

  for (let deaths = 1; ; deaths++) {
    expect(deaths).toBeLessThan(8);
    const { login, shows } = await startService(shell, '--sandbox');
    const hasGivenUp = await shows('has stopped trying').then(
      () => true,
      () => false,
    );
    if (!hasGivenUp) continue;
    const { heat } = await logIn(login);
    expect((await heat.settled(fatal)).stack_status).toBe('CREATE_FAILED');
    await heat.send('DELETE', fatal);
    expect((await heat.settled(fatal)).stack_status).toBe('DELETE_COMPLETE');
    const clear = async () =>
      (await heat.send('POST', `${innocent}/resources/held/signal`, { unset_hook: 'pre-create' })).status;
    await expect.poll(clear, { timeout: 20_000 }).toBe(200);
    expect((await heat.settled(innocent)).stack_status).toBe('CREATE_COMPLETE');
    return;
  }
}, 120_000);
