import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { Shell } from '../support/cli.ts';
import { labProject } from '../support/project.ts';
import { SECRET } from './sample-stack.ts';

/** The stock client, in a project of its own. It talks to the real Heat unless it is given another address. */
export async function tenant() {
  const project = await labProject();
  const shell = new Shell({ ...project.env, SECRET });
  const client =
    (env) =>
    async (...args) => {
      const options = { cwd: shell.folder, env: { PATH: process.env.PATH, ...env } };
      return (await promisify(execFile)('openstack', args, options)).stdout;
    };
  const openstack = client(project.env);
  const stack = (...args) => openstack('stack', ...args);
  return {
    ...project,
    shell,
    stack,
    async at(url) {
      const token = (await openstack('token', 'issue', '-f', 'value', '-c', 'id')).trim();
      const direct = client({
        OS_AUTH_TYPE: 'admin_token',
        OS_TOKEN: token,
        OS_ENDPOINT: `${url}/v1/${project.id}`,
      });
      return (...args) => direct('stack', ...args);
    },
    async create(name, ...args) {
      onTestFinished(() => stack('delete', '--yes', '--wait', name).then(() => {}), 300_000);
      await stack('create', '--wait', '--poll', '1', ...args, name);
    },
  };
}

export async function shownBy(stack, name) {
  const shown = JSON.parse(await stack('show', name, '-f', 'json'));
  return {
    ...shown,
    outputs: Object.fromEntries(shown.outputs.map((one) => [one.output_key, one.output_value])),
  };
}
