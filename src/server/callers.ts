import { fail } from '../document/index.ts';
import { type Clock, type Cloud, CloudError, type Gate, type Token } from '../openstack/index.ts';
import { Cache } from './cache.ts';

export type Role = 'reader' | 'member' | 'admin';

/** Keystone's names for each of our roles. Each includes the ones before it. */
const ROLE_NAMES: Readonly<Record<Role, readonly string[]>> = {
  reader: ['reader', 'member', '_member_', 'heat_stack_owner', 'admin'],
  member: ['member', '_member_', 'heat_stack_owner', 'admin'],
  admin: ['admin'],
};

const CACHED_TOKENS = 2000;

/** Someone whose token Keystone has vouched for. */
export interface Caller {
  readonly token: Token;
  /** Acts with that token, and no longer than it lasts. */
  readonly cloud: Cloud;
}

export function hasRole({ token }: Caller, role: Role): boolean {
  return token.roles.some((name) => ROLE_NAMES[role].includes(name.toLowerCase()));
}

/** Checks tokens. A token can vouch for itself, so this needs no account of the service's own. */
export class Callers {
  readonly #checked = new Cache<Caller & { readonly believedUntil: number }>(CACHED_TOKENS);

  constructor(
    private readonly gate: () => Promise<Gate>,
    private readonly clock: Clock,
    private readonly cacheSeconds: number,
  ) {}

  identify(tokenId: string): Promise<Caller> {
    return this.#checked.get(
      tokenId,
      async () => {
        const gate = await this.gate();
        const credentials = { method: 'token', token: tokenId, project: undefined } as const;
        const token = await gate.logIn(credentials).catch(refuseToken);
        const believedUntil = Math.min(token.expiresAt, this.clock.now() + this.cacheSeconds * 1000);
        return { token, cloud: gate.cloud(token, async () => credentials), believedUntil };
      },
      ({ believedUntil }) => this.clock.now() < believedUntil,
    );
  }
}

function refuseToken(error: unknown): never {
  if (!(error instanceof CloudError)) throw error;
  if (error.code === 'missing-cloud-settings') fail('forbidden', 'The token is not scoped to a project.');
  if (![400, 401, 403, 404].includes(error.facts.status ?? 0)) throw error;
  return fail('unauthenticated', 'Keystone does not accept the token.');
}
