import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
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

test('a SOFTWARE_CONFIG guest links heat-cfntools at boot, and logs what scripts print', async () => {
  const settings = { user_data_format: 'SOFTWARE_CONFIG', software_config_transport: 'POLL_TEMP_URL' };
  const files = filesIn(await userDataOf({ ...settings, user_data: '#!/bin/sh\n' }));
  const boot = (setUp) =>
    spawnSync('/bin/sh', ['-c', `PATH=; ${setUp}\n${files['boothook.sh']}`], { encoding: 'utf8' });
  const shell = new Shell();
  chmodSync(join(shell.folder, shell.write('cfn-create-aws-symlinks', '#!/bin/sh\necho linked')), 0o700);
  expect(boot(`PATH=${shell.folder}`)).toMatchObject({ status: 0, stdout: 'linked\n' });
  expect(boot('')).toMatchObject({ status: 0, stderr: '' });
  expect(files['cloud-config']).toContain('/var/log/cloud-init-output.log');
});
