import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { onTestFailed, onTestFinished } from 'vitest';
import { openConnector, readCloudSettings } from '../../src/openstack/index.ts';
import { checkout, Shell } from '../support/cli.ts';
import type { Client } from './support.ts';

export const HEAT_URL = 'http://127.0.0.1:18004';
export const PATIENTLY = { timeout: 600_000, interval: 2000 };

/** An administrator's shell, with the `service.yaml` that is equivalent to the lab's `heat.conf`. */
export async function operatorShell() {
  const { OS_CLIENT_CONFIG_FILE } = process.env;
  const shell = new Shell({ OS_CLIENT_CONFIG_FILE, OS_CLOUD: 'lab-admin' });
  const heatConf = join(dirname(OS_CLIENT_CONFIG_FILE), 'heat.conf');
  shell.write('service.yaml', (await shell.ok('serve', '--from-heat-conf', heatConf)).stdout);
  return shell;
}

/** Runs `hearth serve` on free ports until the test ends, and gives its URL. */
export async function serveHearth(operator: Shell) {
  const flags = ['--config', 'service.yaml', '--port', '0', '--cfn-port', '0', '--json'];
  const { child, result } = operator.start('serve', ...flags);
  onTestFinished(async () => {
    child.kill();
    await result;
  }, 120_000);
  const ended = result.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [printed] = await Promise.race([once(child.stdout, 'data'), ended]);
  return JSON.parse(printed).url;
}

/** Runs a Magnum or a Horizon of the test's own, which calls the server that `pointAt` last named. */
export async function startClient(name: 'magnum' | 'horizon') {
  const shell = new Shell();
  const logFile = join(shell.folder, 'log');
  const descriptor = openSync(logFile, 'w');
  const child = spawn(join(checkout, 'tools/openstack-lab/openstack-lab'), ['client', name, shell.folder], {
    cwd: checkout,
    stdio: ['ignore', 'pipe', descriptor],
  });
  closeSync(descriptor);
  const closed = once(child, 'close');
  let log = '';
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
    log = readFileSync(logFile, 'utf8');
  });
  onTestFailed(() => console.error(log.slice(-10_000)));
  const ended = closed.then(() => Promise.reject(new Error(`${name} did not start`)));
  const [printed] = await Promise.race([once(child.stdout, 'data'), ended]);
  return { url: String(printed).trim(), pointAt: (url: string) => shell.write('orchestration', url) };
}

/** @param env The `OS_*` variables of a login. */
export async function tokenFor(env) {
  const { credentials, ...cloud } = readCloudSettings({ env });
  return (await (await openConnector(cloud)).logIn(credentials)).id;
}

/** Deletes all of the project's stacks, and waits until each is gone or has failed to go. */
export async function deleteStacks(client: Client) {
  const stacks = async () => (await client.get('/stacks')).stacks;
  for (const { links } of await stacks()) await client.send('DELETE', links[0].href);
  while ((await stacks()).some(({ stack_status }) => stack_status !== 'DELETE_FAILED'))
    await setTimeout(1000);
}
