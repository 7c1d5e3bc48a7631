import { fail } from '../document/index.ts';
import { type Clock, type Cloud, CloudError, type Connector, type Token } from '../openstack/index.ts';
import { Cache } from './cache.ts';
import type { ServiceConfig, ServiceUser } from './config.ts';

const CACHED_TOKENS = 2000;

export const NO_TOKEN_USER =
  "The service has neither service_user.project nor token_user, so it cannot check signatures or trusts' tokens, " +
  "such as Magnum's and Aodh's.";

/** The user whose token validates those that cannot validate themselves. */
export function tokenUserOf(config: Pick<ServiceConfig, 'trustee' | 'tokenUser'>): ServiceUser | undefined {
  return config.tokenUser ?? (config.trustee?.project ? config.trustee : undefined);
}

/** A user whose token Keystone has validated. */
export interface Caller {
  readonly token: Token;
  /** A client that acts with the caller's token, and stops working when the token expires. */
  readonly cloud: Cloud;
}

/**
 * Validates tokens and signatures with Keystone. Most tokens can validate themselves, with no account of the
 * service's own.
 */
export class Callers {
  readonly #checked = new Cache<Caller & { readonly believedUntil: number }>(CACHED_TOKENS);
  readonly #own = new Cache<{ readonly token: Token; readonly believedUntil: number }>(1);

  constructor(
    private readonly connector: () => Promise<Connector>,
    private readonly clock: Clock,
    private readonly config: Pick<ServiceConfig, 'trustee' | 'tokenUser' | 'tokenCacheSeconds'>,
  ) {}

  identify(tokenId: string): Promise<Caller> {
    return this.#checked.get(
      tokenId,
      async () => {
        const connector = await this.connector();
        const credentials = {
          method: 'token',
          token: tokenId,
          project: undefined,
          takesSystemScope: true,
        } as const;
        const token = await connector
          .logIn(credentials)
          .catch(async (error) => {
            // The token of a signature or of a trust may not validate itself, so the service's own token does.
            if (!(error instanceof CloudError && error.facts.status === 403)) throw error;
            const own = (await this.#ownToken()) ?? fail('unauthenticated', NO_TOKEN_USER);
            return connector.logIn({ ...credentials, checkedWith: own.id });
          })
          .catch(refuseToken);
        const believedUntil = this.#notPast(token.expiresAt);
        return { token, cloud: connector.cloud(token, async () => credentials), believedUntil };
      },
      ({ believedUntil }) => this.clock.now() < believedUntil,
    );
  }

  /** The id of a token for whoever signed a request with an EC2 key pair. */
  async tokenForSignature(claim: object): Promise<string> {
    return (await this.connector()).tokenForSignature(claim, await this.#ownToken()).catch((error) => {
      if (!isRefusal(error)) throw error;
      return fail('forbidden', 'Keystone does not accept the signature.');
    });
  }

  async #ownToken(): Promise<Token | undefined> {
    const tokenUser = tokenUserOf(this.config);
    if (!tokenUser) return undefined;
    const { user, password, project } = tokenUser;
    const logIn = async (): Promise<{ token: Token; believedUntil: number }> => {
      const token = await (await this.connector())
        .logIn({ method: 'password', user, password, project })
        .catch((error) => {
          // If Keystone refuses the service's own password, that is an internal error for the log, and not
          // the client's mistake.
          throw isRefusal(error) ? new Error(error.message) : error;
        });
      return { token, believedUntil: this.#notPast(token.renewAt) };
    };
    return (await this.#own.get('', logIn, ({ believedUntil }) => this.clock.now() < believedUntil)).token;
  }

  #notPast(time: number): number {
    return Math.min(time, this.clock.now() + this.config.tokenCacheSeconds * 1000);
  }
}

function isRefusal(error: unknown): error is CloudError {
  return error instanceof CloudError && [400, 401, 403, 404].includes(error.facts.status ?? 0);
}

function refuseToken(error: unknown): never {
  if (!(error instanceof CloudError)) throw error;
  if (error.code === 'missing-cloud-settings') fail('forbidden', 'The token is not scoped to a project.');
  if (!isRefusal(error)) throw error;
  return fail('unauthenticated', 'Keystone does not accept the token.');
}
