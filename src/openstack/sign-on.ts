import pLimit from 'p-limit';
import type { Channel } from './channel.ts';
import type { Clock } from './clock.ts';
import type { Credentials } from './credentials.ts';
import { CloudError } from './error.ts';
import { type ServiceRequest, unreadable } from './faults.ts';
import { labelOf, loginRefusal } from './login.ts';
import type { Prompter } from './prompter.ts';
import type { Factors, Federation, Secret, SignOn } from './sign-on-settings.ts';
import type { KeptToken, TokenCache } from './token-cache.ts';
import type { Transport } from './transport.ts';

/** A command that starts with a kept token has at least the rest of its lifetime to finish in. */
const KEPT_SHARE_OF_LIFETIME = 0.8;

/** The sessions of one command share one terminal, and the first to sign on does so for the others. */
const oneAtATime = pLimit(1);

export interface SignOnTools {
  /** Keystone's address, with its version. */
  readonly authUrl: string;
  readonly channel: Channel;
  readonly transport: Transport;
  readonly clock: Clock;
  readonly prompter: Prompter;
  readonly cache: TokenCache | undefined;
}

/** Signs one user on, and keeps the token if that took a person or a one-time code. */
export class Authenticator {
  /** A password is typed once, however often a long run has to sign on. */
  #typedPassword: string | undefined;
  /** The passcode in the settings is stale by the second sign-on. */
  #hasUsedPasscode = false;

  constructor(
    private readonly signOn: SignOn,
    private readonly tools: SignOnTools,
  ) {}

  /** What to log in to the project with. */
  credentials(): Promise<Credentials> {
    return oneAtATime(async () => {
      const token = (await this.#keptToken()) ?? (await this.#newToken());
      return { method: 'token', token, isJustChecked: true, ...this.signOn.scope };
    });
  }

  async #keptToken(): Promise<string | undefined> {
    const { authUrl, cache, clock, channel } = this.tools;
    const key = cacheKey(authUrl, this.signOn);
    const kept = key ? await cache?.read(key) : undefined;
    const isFresh = kept && clock.now() < kept.usableUntil;
    return isFresh && (await askAboutToken(channel, authUrl, 'GET', kept.id)) ? kept.id : undefined;
  }

  async #newToken(): Promise<string> {
    const { signOn } = this;
    const { authUrl, cache, prompter } = this.tools;
    const token = await (signOn.method === 'factors' ? this.#byFactors(signOn) : this.#byProvider(signOn));
    const key = cacheKey(authUrl, signOn);
    if (key) {
      await cache
        ?.write(key, token)
        .catch((error) => prompter.say(`The next command will have to sign on again: ${error.message}.`));
    }
    return token.id;
  }

  async #byFactors({ user, password, passcode }: Factors): Promise<KeptToken> {
    const who = `${labelOf(user)} at ${new URL(this.tools.authUrl).host}`;
    const proofs = {
      ...(password && { password: { user: { ...user, password: await this.#password(password, who) } } }),
      ...(passcode && { totp: { user: { ...user, passcode: await this.#passcode(passcode, who) } } }),
    };
    const identity = { methods: Object.keys(proofs), ...proofs };
    // A cloud may forbid trading one project's token for another's. An unscoped one can always be traded.
    const scope = hasScope(this.signOn) ? 'unscoped' : undefined;
    const secrets = [password && 'the password', passcode && 'the passcode'].filter(Boolean).join(' and ');
    return this.#issue(
      'auth/tokens',
      { headers: {}, body: JSON.stringify({ auth: { identity, scope } }) },
      `the login of "${labelOf(user)}"`,
      `Check ${secrets}. The answer is the same for a wrong user or domain.`,
    );
  }

  async #byProvider({ identityProvider, protocol, grant }: Federation): Promise<KeptToken> {
    const { transport, prompter } = this.tools;
    const bearer =
      grant.type === 'access_token'
        ? grant.token
        : await (await import('./oidc.ts')).requestToken(grant, {
            transport,
            prompter,
            password: (secret, who) => this.#password(secret, who),
            passcode: (secret, who) => this.#passcode(secret, who),
          });
    const route = ['OS-FEDERATION', 'identity_providers', identityProvider, 'protocols', protocol, 'auth'];
    return this.#issue(
      route.map(encodeURIComponent).join('/'),
      { headers: { authorization: `Bearer ${bearer}` } },
      `the token of the identity provider "${identityProvider}"`,
      'It may have expired. Otherwise check "identity_provider", "protocol", "openid_scope" and "access_token_type".',
    );
  }

  async #issue(
    path: string,
    request: Pick<ServiceRequest, 'headers' | 'body'>,
    what: string,
    hint: string,
  ): Promise<KeptToken> {
    const { authUrl, channel, clock } = this.tools;
    const call = {
      title: 'Keystone',
      method: 'POST',
      url: `${authUrl}/${path}`,
      repeatable: true,
      ...request,
    };
    const { data, headers } = await channel
      .send<{ token?: { issued_at: string; expires_at: string } } | undefined>(call)
      .catch((error: unknown) => {
        throw loginRefusal(error, what, hint);
      });
    const id = headers['x-subject-token'];
    if (!id || !data?.token) throw unreadable(call);
    const lifetime = Date.parse(data.token.expires_at) - Date.parse(data.token.issued_at);
    return { id, usableUntil: clock.now() + lifetime * KEPT_SHARE_OF_LIFETIME };
  }

  async #password(secret: Secret, who: string): Promise<string> {
    this.#typedPassword ??= secret.value ?? (await this.tools.prompter.askForSecret(`Password for ${who}`));
    return this.#typedPassword || secret.refuse();
  }

  async #passcode(secret: Secret, who: string): Promise<string> {
    const given = this.#hasUsedPasscode ? undefined : secret.value;
    this.#hasUsedPasscode = true;
    const passcode = given ?? (await this.tools.prompter.askForSecret(`One-time passcode for ${who}`));
    if (passcode) return passcode.replaceAll(' ', '');
    if (secret.value === undefined) secret.refuse();
    throw new CloudError('login-failed', 'The token has run out, and a new one needs a new passcode.', {
      hint: 'Run the command again with a new passcode. It carries on where it stopped.',
    });
  }
}

/** Revokes and deletes the token that is kept for a sign-on. False if none is kept. */
export async function signOut(
  signOn: SignOn,
  { authUrl, channel, cache }: Pick<SignOnTools, 'authUrl' | 'channel' | 'cache'>,
): Promise<boolean> {
  const key = cacheKey(authUrl, signOn);
  const kept = key ? await cache?.read(key) : undefined;
  if (!key || !kept) return false;
  await cache?.remove(key);
  await askAboutToken(channel, authUrl, 'DELETE', kept.id);
  return true;
}

/** False if Keystone no longer knows the token. */
async function askAboutToken(
  channel: Channel,
  authUrl: string,
  method: 'GET' | 'DELETE',
  id: string,
): Promise<boolean> {
  const headers = { 'x-auth-token': id, 'x-subject-token': id };
  try {
    await channel.send({
      title: 'Keystone',
      method,
      url: `${authUrl}/auth/tokens`,
      headers,
      repeatable: true,
    });
    return true;
  } catch (error) {
    if (error instanceof CloudError && [401, 404].includes(error.facts.status ?? 0)) return false;
    throw error;
  }
}

/** Says who signs on where, with no secret. `undefined` for a sign-on that can be repeated unattended. */
function cacheKey(authUrl: string, signOn: SignOn): string | undefined {
  if (signOn.method === 'factors') return JSON.stringify([authUrl, signOn.user, hasScope(signOn)]);

  const { identityProvider, protocol, grant } = signOn;
  if (grant.type === 'access_token' || grant.type === 'client_credentials') return undefined;
  if (grant.type === 'password' && grant.password.value && !grant.otp) return undefined;
  const { id, scope, discoveryEndpoint, tokenEndpoint } = grant.client;
  const user = grant.type === 'password' ? grant.username : grant.type === 'authorization_code' && grant.code;
  return JSON.stringify([
    authUrl,
    identityProvider,
    protocol,
    id,
    scope,
    discoveryEndpoint,
    tokenEndpoint,
    user,
  ]);
}

function hasScope({ scope }: SignOn): boolean {
  return Boolean(scope.project ?? scope.trustId);
}
