import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { onTestFinished } from 'vitest';
import type { Shell } from './cli.ts';

/**
 * Stands between a shell's commands and one service of the lab. It kills a command at the worst moment: once the
 * service has accepted a write, and before the answer arrives.
 * @param setting The variable that overrides the service's endpoint.
 */
export async function killingProxy(shell: Shell, setting: string, endpoint: string) {
  const { origin, pathname } = new URL(endpoint);
  let onWrite: ((write: string) => boolean) | undefined;

  const server = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const body = Buffer.concat(await incoming.toArray());
    const [reply] = await once(
      request(origin + url, { method, headers, agent: false }).end(body),
      'response',
    );
    if (method !== 'GET' && reply.statusCode < 300 && onWrite?.(`${method} ${url} ${body}`)) reply.destroy();
    else reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  shell.env = { ...shell.env, [setting]: `http://127.0.0.1:${server.address().port}${pathname}` };

  return {
    /** Runs a command until it succeeds, killing it once for each distinct write. Returns the number of kills. */
    async runWithKills(...args: string[]) {
      const seen = new Set<string>();
      for (let kills = 0; ; kills++) {
        const { child, result } = shell.start(...args);
        onWrite = (write) => !seen.has(write) && seen.add(write) && child.kill('SIGKILL');
        const { status, stderr } = await result;
        onWrite = undefined;
        if (status === 0) return kills;
        if (status !== null) throw new Error(`hearth ${args.join(' ')} ended with ${status}:\n${stderr}`);
      }
    },
  };
}
