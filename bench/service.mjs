// Hearth's service beside Heat's, on the cloud that the OS_* variables name.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { checkout, HEARTH } from './measure.mjs';

const PORT = 8094;
const STACK_BENCH = join(checkout, 'tools/stack-bench/stack-bench');

export const HEAT_ORIGIN = process.env.HEAT_ORIGIN ?? 'http://127.0.0.1:18004';

/** Starts `hearth serve` on a new state. The caller stops it. */
export async function startService(scratch) {
  const [node, command] = HEARTH;
  const child = spawn(node, [command, 'serve', '--port', PORT, '--cfn-port', PORT + 1], {
    env: { ...process.env, HEARTH_HOME: join(scratch, 'state') },
    stdio: 'ignore',
  });
  const origin = `http://127.0.0.1:${PORT}`;
  while (!(await fetch(origin).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`hearth serve ended with ${child.exitCode}.`);
    await sleep(100);
  }
  return {
    origin,
    mebibytes: () =>
      Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024,
    stop: () => child.kill() && once(child, 'exit'),
  };
}

/** The seconds of a workload's create, unchanged update and delete. It fails if the stack's output is wrong. */
export async function timeWorkload(origin, workload) {
  const { stdout } = await promisify(execFile)(STACK_BENCH, ['--origin', origin, workload]);
  return JSON.parse(stdout);
}
