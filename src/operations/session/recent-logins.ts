import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { CloudSettings } from '../../openstack/index.ts';

/** As long as a token usually lasts. After that, the settings may name another project, such as a namesake. */
const KEPT_MILLISECONDS = 60 * 60_000;

interface Login {
  readonly projectKey: string;
  readonly time: number;
}

/**
 * Remembers which project each of the recent logins led to, so that the project's state can be read with no new
 * login. It holds no secret, and may be lost at any time.
 */
export class RecentLogins {
  readonly #path: string;

  constructor(stateFolder: string) {
    this.#path = join(stateFolder, 'logins.json');
  }

  projectKeyFor(settings: CloudSettings): string | undefined {
    const key = keyOf(settings);
    return key && this.#read()[key]?.projectKey;
  }

  async note(settings: CloudSettings, projectKey: string): Promise<void> {
    const key = keyOf(settings);
    if (!key) return;
    const logins = { ...this.#read(), [key]: { projectKey, time: Date.now() } };
    // The state's folder may be read-only.
    await writeFileAtomic(this.#path, JSON.stringify(logins), { fsync: false }).catch(() => {});
  }

  #read(): Record<string, Login> {
    try {
      const logins: Record<string, Login> = JSON.parse(readFileSync(this.#path, 'utf8'));
      const isRecent = ({ time }: Login): boolean => Math.abs(Date.now() - time) < KEPT_MILLISECONDS;
      return Object.fromEntries(Object.entries(logins).filter(([, login]) => isRecent(login)));
    } catch {
      return {};
    }
  }
}

/** Stands for all the settings that decide the project. `undefined` if a secret has a say in that. */
function keyOf({ authUrl, region, scopeChecks, credentials }: CloudSettings): string | undefined {
  const who = whoLogsIn(credentials);
  const facts = JSON.stringify([authUrl, region, scopeChecks, who]);
  return who && createHash('sha256').update(facts).digest('hex');
}

function whoLogsIn(login: CloudSettings['credentials']): unknown[] | undefined {
  switch (login.method) {
    case 'password':
      return [login.user, login.project, login.trustId];
    case 'factors':
      return [login.user, login.scope.project, login.scope.trustId];
    case 'application_credential':
      return [login.credential];
    default:
      return undefined;
  }
}
