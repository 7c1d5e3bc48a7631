import { deepStrictEqual, ok } from 'node:assert';
import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { query } from '../support/postgres.ts';
import { Cluster } from './cluster.ts';
import { runLifecycle } from './stack-lifecycle.ts';

const RESUME_SECONDS = 15;
/** A wave of stacks begins over this long, so that a blow finds them at every stage. */
const WAVE_MILLISECONDS = 6000;

/** Each gives how many seconds it took for each of the lost worker's stacks to be taken up again. */
const BLOWS: Record<string, (cluster: Cluster) => Promise<number[]>> = {
  async kill(cluster) {
    const victim = await busiest(cluster);
    victim.kill('SIGKILL');
    const [seconds] = await Promise.all([takeOverFrom(cluster, victim), cluster.addWorker()]);
    return seconds;
  },
  async freeze(cluster) {
    const victim = await busiest(cluster);
    victim.kill('SIGSTOP');
    const seconds = await takeOverFrom(cluster, victim);
    // It thaws while its successors are at work.
    await sleep(Math.random() * 1000);
    victim.kill('SIGCONT');
    return seconds;
  },
  async restart(cluster) {
    await busiest(cluster);
    await cluster.postgres.crash();
    await sleep(1000);
    await cluster.postgres.resume();
    await sleep(WAVE_MILLISECONDS);
    return [];
  },
};

export interface ChaosOptions {
  /** The built command. */
  readonly hearth: string;
  readonly stacks: number;
  /** How often each kind of blow is dealt. */
  readonly rounds: number;
  say?(line: string): void;
}

/** Runs stacks through two API processes and three workers, under blows. Throws if a promise is broken. */
export async function runChaos({ hearth, stacks, rounds, say }: ChaosOptions) {
  const cluster = new Cluster(hearth);
  const blows = Array.from({ length: rounds }, () => Object.entries(BLOWS)).flat();
  const lives: Promise<unknown>[] = [];
  const failures: string[] = [];
  const resumptions: number[] = [];
  try {
    // On loopback, nothing lands late.
    await cluster.start(2, 3, { settle_seconds: 3 });
    for (const [index, [name, deal]] of blows.entries()) {
      while (lives.length < (stacks * (index + 1)) / blows.length) {
        const stack = `stack${lives.length}`;
        const life = sleep(Math.random() * WAVE_MILLISECONDS).then(() => runLifecycle(cluster, stack));
        lives.push(life.catch((error) => failures.push(error.message)));
      }
      await sleep(WAVE_MILLISECONDS * (0.5 + Math.random() / 3));
      const seconds = await deal(cluster);
      resumptions.push(...seconds);
      say?.(seconds.length > 0 ? `${name}: ${seconds.length} taken up in ${Math.max(...seconds)} s` : name);
    }
    await Promise.all(lives);

    deepStrictEqual(failures, []);
    deepStrictEqual(cluster.sandbox.objects(), []);
    deepStrictEqual(cluster.workers.size, 3);
    const slowest = Math.max(...resumptions);
    ok(resumptions.length > 0 && slowest <= RESUME_SECONDS, `A stack was taken up after ${slowest} s.`);
    await cluster.stop();
    return {
      stacks: lives.length,
      blows: blows.length,
      takenUp: resumptions.length,
      slowestSeconds: slowest,
    };
  } catch (error) {
    await cluster.stop({ keepLog: true });
    throw new Error(`${(error as Error).message}\nThe processes logged to ${cluster.folder}/log.`);
  }
}

async function heldStacks({ database }: Cluster): Promise<{ id: string; pid: number }[]> {
  const pid = "(holder::json->>'pid')::int";
  const hasJob = 'id in (select stack_id from jobs)';
  return query(database, `select id, ${pid} as pid from stacks where holder is not null and ${hasJob}`);
}

async function busiest(cluster: Cluster): Promise<ChildProcess> {
  for (let attempt = 0; attempt < 100; attempt++) {
    const held = await heldStacks(cluster);
    const load = ({ pid }: ChildProcess) => held.filter((stack) => stack.pid === pid).length;
    const [worker] = [...cluster.workers].sort((left, right) => load(right) - load(left));
    if (load(worker) > 0) return worker;
    await sleep(100);
  }
  throw new Error('No worker has a stack.');
}

async function takeOverFrom(cluster: Cluster, { pid }: ChildProcess) {
  const began = Date.now();
  const stillHeld = async () => (await heldStacks(cluster)).filter((stack) => stack.pid === pid).length;
  const seconds: number[] = [];
  for (let left = await stillHeld(); left > 0; ) {
    await sleep(200);
    const [now, elapsed] = [await stillHeld(), (Date.now() - began) / 1000];
    ok(elapsed < 4 * RESUME_SECONDS, `${now} stacks of a lost worker were never taken up.`);
    for (; left > now; left--) seconds.push(elapsed);
  }
  return seconds;
}
