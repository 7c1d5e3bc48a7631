import { homedir } from 'node:os';
import { join } from 'node:path';
import { fail, requireDatabaseUrl, resemblesUrl } from '../../document/index.ts';
import type { StateLocation } from '../../store/index.ts';

export interface LocationOptions {
  readonly env: NodeJS.ProcessEnv;
  readonly database?: string | undefined;
  readonly sandbox?: boolean | undefined;
}

function homeFolder(env: NodeJS.ProcessEnv): string {
  return (
    pathIn(env, 'HEARTH_HOME') ?? join(env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'hearth')
  );
}

/**
 * Reads a path from a variable. It refuses a URL, which would become a folder with the password in its name.
 */
function pathIn(env: NodeJS.ProcessEnv, variable: string): string | undefined {
  const path = env[variable] || undefined;
  if (path === undefined || !resemblesUrl(path)) return path;
  return fail('bad-database-url', `${variable} must be a path, and looks like a database's URL.`, {
    hint: 'Name a database with HEARTH_DATABASE. If it is a path, begin it with / or ./.',
  });
}

/** Finds the state. A flag wins over a service's configuration, and that over the environment. */
export function stateLocation(
  { env, database, sandbox }: LocationOptions,
  configured: Partial<StateLocation> = {},
): StateLocation {
  const home = configured.folder ?? homeFolder(env);
  // The sandbox ignores HEARTH_DATABASE, so that a trial does not end up in a team's state.
  const standingUrl = configured.url ?? (sandbox ? undefined : env.HEARTH_DATABASE || undefined);
  const url = database ?? standingUrl;
  if (url !== undefined) requireDatabaseUrl(url);
  return {
    folder: sandbox ? join(home, 'sandbox') : home,
    url,
    keyFile: configured.keyFile ?? pathIn(env, 'HEARTH_KEY_FILE'),
  };
}
