import { spawnSync } from 'node:child_process';
import { hostname } from 'node:os';
import { connect } from '../../src/openstack/index.ts';

/** The id of a process of this host that has ended. */
export const deadPid = () => spawnSync(process.execPath, ['--version']).pid;

/**
 * Runs a command as a process that dies just after the cloud has carried out a request that `isLast`
 * accepts. It hears no more answers, and stores nothing more.
 */
export async function crash(world, isLast, command) {
  const holder = JSON.stringify({ host: hostname(), pid: deadPid(), user: 'demo', since: 0 });
  const silence = new Promise<never>(() => {});
  let dead = false;
  let die = () => {};
  const death = new Promise<void>((resolve) => {
    die = resolve;
  });

  async function transport(request) {
    if (dead) return silence;
    const response = await world.transport(request);
    if (!dead && !isLast(request)) return response;
    dead = true;
    die();
    return silence;
  }

  const cloud = await connect(world.settings, { clock: world.clock, transport });
  const session = { ...(await world.session()), cloud };
  const survived = command(session).then(() => Promise.reject(new Error('It ended before it could die')));
  await Promise.race([death, survived]);
  await world.storage.database
    .updateTable('stacks')
    .set((row) => ({ holder, epoch: row('epoch', '+', 1) }))
    .where('holder', 'is not', null)
    .execute();
}
