import { createHash } from 'node:crypto';
import { fail } from '../../document/index.ts';
import { type Clock, CloudError, type Gate, type Token } from '../../openstack/index.ts';
import { Cache } from '../cache.ts';
import type { ServiceConfig } from '../config.ts';
import type { Call } from '../route.ts';

/** Has Keystone check users' signatures, of version 2 or 4. Only it knows their secret keys. */
export class Signers {
  readonly #ownToken = new Cache<{ readonly token: Token; readonly usedUntil: number }>(1);

  constructor(
    private readonly gate: () => Promise<Gate>,
    private readonly clock: Clock,
    private readonly config: Pick<ServiceConfig, 'trustee' | 'tokenCacheSeconds'>,
  ) {}

  /** The id of a Keystone token for whoever signed the call. */
  async tokenFor(call: Call, parameters: URLSearchParams): Promise<string> {
    const claim = claimOf(call, parameters);
    return (await this.gate()).tokenForSignature(claim, await this.#logIn()).catch((error) => {
      const isRefusal = error instanceof CloudError && [400, 401, 403, 404].includes(error.facts.status ?? 0);
      if (!isRefusal) throw error;
      return fail('forbidden', 'Keystone does not accept the signature.');
    });
  }

  async #logIn(): Promise<Token | undefined> {
    const { trustee, tokenCacheSeconds } = this.config;
    if (!trustee?.project) return undefined;
    const { user, password, project } = trustee;
    const logIn = async (): Promise<{ token: Token; usedUntil: number }> => {
      const token = await (await this.gate())
        .logIn({ method: 'password', user, password, project })
        .catch(asOwnFault);
      return { token, usedUntil: Math.min(token.renewAt, this.clock.now() + tokenCacheSeconds * 1000) };
    };
    return (await this.#ownToken.get('', logIn, ({ usedUntil }) => this.clock.now() < usedUntil)).token;
  }
}

/** A wrong password of the service's own is for its log, and no mistake of the client's. */
function asOwnFault(error: unknown): never {
  throw error instanceof CloudError && error.code === 'login-failed' ? new Error(error.message) : error;
}

function claimOf({ method, url, headers, text }: Call, parameters: URLSearchParams): object {
  const { Signature, ...params } = Object.fromEntries(parameters);
  const inHeader = (pattern: RegExp): string | undefined => pattern.exec(headers.authorization ?? '')?.[1];
  const signature = Signature ?? params['X-Amz-Signature'] ?? inHeader(/Signature=(\w+)/);
  const access =
    params.AWSAccessKeyId ?? params['X-Amz-Credential']?.split('/')[0] ?? inHeader(/Credential=([^/]+)/);
  if (!signature) fail('unsigned-request', 'The request is not signed.');
  if (!access) fail('forbidden', 'The request names no access key.');
  // Keystone looks headers up as they are usually spelt.
  const capitalised = (name: string): string => name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  return {
    access,
    signature,
    host: url.host,
    verb: method,
    path: url.pathname,
    params,
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [capitalised(name), value])),
    body_hash: createHash('sha256').update(text).digest('hex'),
  };
}
