import {
  type Role,
  type Running,
  serveUntil,
  settleConfiguration,
  translateHeatConf,
  tryConfiguration,
  warningsAbout,
} from '../../server/index.ts';
import { EXIT } from '../exit.ts';
import type { ServeFlags } from '../flags.ts';
import { printJson, stderr, stdout } from '../output/terminal.ts';

/** The bundle itself, which checks templates when it is started as a thread. */
const THREAD_FILE = new URL(import.meta.url);

export async function serve(flags: ServeFlags, role: Role): Promise<void> {
  if (flags.fromHeatConf) return stdout.line(translateHeatConf(flags.fromHeatConf).trimEnd());
  // Node's default for SIGHUP is to exit, so one that comes during the start is kept for later.
  let wasHungUp = false;
  process.on('SIGHUP', () => {
    wasHungUp = true;
  });
  const settings = await settleConfiguration({ ...flags, role, env: process.env });
  if (flags.checkConfig) {
    await tryConfiguration(settings);
    for (const warning of warningsAbout(settings))
      stderr.line(`${stderr.paint('yellow', 'warning')}: ${warning}`);
    return stderr.line('The configuration is sound.');
  }

  const stopper = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) {
    // Stopping at once is safe too: the next start carries on.
    process.on(signal, () => (stopper.signal.aborted ? process.exit(EXIT.killed) : stopper.abort()));
  }
  await serveUntil(stopper.signal, { ...settings, threadFile: THREAD_FILE }, (running, reload) => {
    process.on('SIGHUP', reload);
    if (wasHungUp) reload();
    announce(running, flags);
  });
}

function announce(running: Running, { json }: ServeFlags): void {
  const { url, login } = running;
  if (json) printJson(running);
  if (!login) return;
  const variables = {
    OS_AUTH_URL: login.authUrl,
    OS_USERNAME: login.username,
    OS_PASSWORD: login.password,
    OS_PROJECT_NAME: login.project,
    OS_USER_DOMAIN_ID: 'default',
    OS_PROJECT_DOMAIN_ID: 'default',
  };
  stderr.line(stderr.paint('cyan', `Serving the sandbox, a simulated OpenStack, at ${url}. To use it:`));
  stderr.line(
    `  export ${Object.entries(variables)
      .map(([name, value]) => `${name}=${value}`)
      .join(' ')}`,
  );
}
