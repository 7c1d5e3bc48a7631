import { fail } from '../document/index.ts';
import { type Clock, type Cloud, CloudError, type Connector, type Token } from '../openstack/index.ts';
import { Cache } from './cache.ts';
import type { ServiceConfig } from './config.ts';

const CACHED_TOKENS = 2000;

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
    private readonly config: Pick<ServiceConfig, 'trustee' | 'tokenCacheSeconds'>,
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
            // A token that Keystone issued for a signature may not call Keystone, so the service's own token
            // validates it.
            const own = error instanceof CloudError && error.facts.status === 403 && (await this.#ownToken());
            if (!own) throw error;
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
    const { trustee } = this.config;
    if (!trustee?.project) return undefined;
    const { user, password, project } = trustee;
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
