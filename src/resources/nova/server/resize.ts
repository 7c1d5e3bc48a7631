import { fail } from '../../../document/index.ts';
import { CloudError } from '../../../openstack/index.ts';
import type { Context } from '../../kit/index.ts';
import { act, awaitOutcome, idleServer, type Server } from '../api.ts';

/** Gives the server this flavor, carrying on from wherever an earlier attempt stopped. */
export async function resize(context: Context, id: string, flavor: string): Promise<void> {
  const before = await finishResize(context, await idleServer(context, id), flavor);
  if (before.flavor.id === flavor) return;

  await act(context.cloud, id, { resize: { flavorRef: flavor } });
  const after = await finishResize(context, await awaitOutcome(context, id), flavor);
  if (after.flavor.id === flavor) return;
  fail('resize-failed', `Nova could not resize the server ${id}, and has left it as it was.`, {
    hint: `Perhaps no host has room, or the new disk is smaller. See "openstack server event list ${id}".`,
  });
}

/** Confirms a pending resize if it went to this flavor, and otherwise undoes it. */
async function finishResize(context: Context, server: Server, flavor: string): Promise<Server> {
  if (server.status !== 'VERIFY_RESIZE') return server;
  const action = server.flavor.id === flavor ? 'confirmResize' : 'revertResize';
  try {
    await act(context.cloud, server.id, { [action]: null });
  } catch (error) {
    // A confirmation under way shows as no task. Nova answers a second one with 400, or 409 once it is done.
    if (!(error instanceof CloudError)) throw error;
    const isPending = (await idleServer(context, server.id)).status === 'VERIFY_RESIZE';
    if (isPending && error.facts.status !== 400) throw error;
  }
  await idleServer(context, server.id, ({ status }) => status !== 'VERIFY_RESIZE');
  return awaitOutcome(context, server.id);
}
