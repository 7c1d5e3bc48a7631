import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { server } from '../stacks/stack.ts';
import { Shell } from '../support/cli.ts';
import { filesIn, guestStack } from './guest.ts';

async function userDataOf(properties) {
  const stack = await guestStack();
  await stack.up({ web: server({ name: 'web', ...properties }) });
  return stack.userData('web');
}

test.each([
  ['#!/bin/sh\necho café\n', 0, 'café'],
  ['#!/bin/sh\necho broken >&2; exit 3\n', 3, 'broken'],
  ['not a script', 0, 'was not run'],
])('the runner of HEAT_CFNTOOLS logs %j, and passes its status on', async (user_data, status, logged) => {
  const files = filesIn(await userDataOf({ user_data }));
  const shell = new Shell();
  shell.write('lib/heat-cfntools/cfn-userdata', files['cfn-userdata']);
  shell.write('log/heat-provision.log', '');
  const runner = files['run-cfn-userdata'].replaceAll('/var/', `${shell.folder}/`);

  expect(spawnSync('sh', ['-c', runner]).status).toBe(status);
  expect(readFileSync(join(shell.folder, 'log/heat-provision.log'), 'utf8')).toContain(logged);
  expect(existsSync(join(shell.folder, 'lib/heat-cfntools/provision-finished'))).toBe(status === 0);
});

test("an Ignition config stays JSON, and gains the agent's settings", async () => {
  const own = { path: '/etc/motd' };
  const user_data = JSON.stringify({ ignition: { version: '3.0.0' }, storage: { files: [own] } });
  const text = await userDataOf({
    user_data,
    user_data_format: 'SOFTWARE_CONFIG',
    software_config_transport: 'POLL_TEMP_URL',
  });
  const [first, added] = JSON.parse(text).storage.files;
  expect(first).toEqual(own);
  expect(added.path).toBe('/var/lib/os-collect-config/local-data');
  const metadata = JSON.parse(decodeURIComponent(added.contents.source.replace('data:,', '')));
  expect(metadata['os-collect-config'].collectors).toEqual(['ec2', 'request', 'local']);
});
