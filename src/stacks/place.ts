import { homedir } from 'node:os';
import { join } from 'node:path';
import type { StatePlace } from '../store/index.ts';

export interface PlaceOptions {
  readonly env: NodeJS.ProcessEnv;
  readonly database?: string | undefined;
  readonly sandbox?: boolean | undefined;
}

function homeFolder(env: NodeJS.ProcessEnv): string {
  return env.HEARTH_HOME || join(env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'hearth');
}

/** A flag wins over a service's configuration, and that over the environment. */
export function statePlace(
  { env, database, sandbox }: PlaceOptions,
  configured: Partial<StatePlace> = {},
): StatePlace {
  const home = configured.folder ?? homeFolder(env);
  // A trial on the sandbox must not land in the team's state unasked.
  const standingUrl = configured.url ?? (sandbox ? undefined : env.HEARTH_DATABASE || undefined);
  return {
    folder: sandbox ? join(home, 'sandbox') : home,
    url: database ?? standingUrl,
    keyFile: configured.keyFile ?? (env.HEARTH_KEY_FILE || undefined),
  };
}
