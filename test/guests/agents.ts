import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { checkout } from '../support/cli.ts';

const PYTHON = '/usr/bin/python3';

/** The lab's `sitecustomize.py` keeps Python on 127.0.0.1, whatever address an agent would like to probe. */
const env = {
  ...process.env,
  PYTHONPATH: join(checkout, 'tools/openstack-lab/lib'),
  PYTHONDONTWRITEBYTECODE: '1',
};

/** Debian's cloud-init, python3-os-collect-config and heat-cfntools. */
export const hasAgents =
  spawnSync(PYTHON, ['-c', 'import cloudinit, os_collect_config, heat_cfntools, boto'], { env }).status === 0;

/** Runs one function of `agents.py`. */
export async function agent(command, ...args) {
  const running = promisify(execFile)(PYTHON, [join(import.meta.dirname, 'agents.py'), command], { env });
  running.child.stdin.end(JSON.stringify(args));
  return JSON.parse((await running).stdout);
}
