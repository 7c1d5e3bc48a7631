import type { Catalog } from './catalog.ts';
import type { Channel } from './channel.ts';
import type { Clock } from './clock.ts';
import type { Credentials } from './credentials.ts';
import { CloudError, throwWithoutStatus } from './error.ts';
import { type ServiceRequest, unreadable } from './faults.ts';
import type { Reference, Scope } from './scope.ts';
import type { Named, TokenScope } from './token-scope.ts';

interface TokenBody {
  readonly user: Named;
  readonly project?: Named;
  readonly domain?: Named;
  readonly roles?: readonly Named[];
  readonly system?: object;
  readonly is_admin_project?: boolean;
  readonly 'OS-TRUST:trust'?: { readonly id: string };
  readonly catalog?: Catalog;
  readonly issued_at: string;
  readonly expires_at: string;
}

export interface Token extends TokenScope {
  readonly id: string;
  readonly user: Named & { readonly domain?: Named };
  readonly roles: readonly string[];
  readonly isSystemScoped: boolean;
  /** As Keystone gave it. A policy's rules can read any of it. */
  readonly body: TokenBody;
  readonly catalog: Catalog;
  /** When the token expires, by Keystone's clock. */
  readonly expiresAt: number;
  /** When to renew the token, by the local clock, which need not agree with Keystone's. */
  readonly renewAt: number;
}

const NO_PROJECT: Named = { id: '', name: '' };

/** A token is renewed early, because services go on using it among themselves after they have answered. */
const USED_SHARE_OF_LIFETIME = 0.9;

export async function logIn(
  channel: Channel,
  clock: Clock,
  keystone: string,
  credentials: Credentials,
): Promise<Token> {
  const call = {
    title: 'Keystone',
    url: `${keystone}/auth/tokens`,
    repeatable: true,
    ...requestFor(credentials),
  };
  const { data, headers } = await channel
    .send<{ token?: TokenBody } | undefined>(call)
    .catch((error: unknown) => {
      throw rejection(credentials, error);
    });

  const id = headers['x-subject-token'] ?? call.headers['x-subject-token'];
  if (!id || !data?.token) throw unreadable(call);
  const { user, roles = [], catalog = [], issued_at, expires_at } = data.token;
  const isSystemScoped = 'takesSystemScope' in credentials && data.token.system !== undefined;
  const scope = 'domain' in credentials ? data.token.domain : data.token.project;
  const project = isSystemScoped ? NO_PROJECT : scope;
  if (!project) {
    throw new CloudError(
      'missing-cloud-settings',
      `No project is chosen, and "${user.name}" has no default one.`,
      {
        hint: 'Set OS_PROJECT_NAME, or "project_name" under "auth" in clouds.yaml.',
      },
    );
  }
  const expiresAt = Date.parse(expires_at);
  return {
    id,
    user,
    project,
    roles: roles.map(({ name }) => name).sort(),
    isSystemScoped,
    body: data.token,
    trustId: data.token['OS-TRUST:trust']?.id,
    catalog,
    expiresAt,
    renewAt: clock.now() + (expiresAt - Date.parse(issued_at)) * USED_SHARE_OF_LIFETIME,
  };
}

/** The id of the user with this password, who need have no project. */
export async function userIdOf(
  channel: Channel,
  keystone: string,
  credentials: Credentials,
): Promise<string> {
  const call = {
    title: 'Keystone',
    url: `${keystone}/auth/tokens`,
    repeatable: true,
    ...requestFor(credentials),
  };
  const { data } = await channel.send<{ token: TokenBody }>(call).catch((error: unknown) => {
    throw rejection(credentials, error);
  });
  return data.token.user.id;
}

export async function tokenForSignature(
  channel: Channel,
  keystone: string,
  ec2Credentials: object,
  own: Token | undefined,
): Promise<string> {
  const call = {
    title: 'Keystone',
    method: 'POST',
    url: `${keystone}/ec2tokens`,
    headers: { ...(own && { 'x-auth-token': own.id }) },
    body: JSON.stringify({ ec2Credentials }),
    repeatable: true,
  };
  const id = (await channel.send(call)).headers['x-subject-token'];
  if (!id) throw unreadable(call);
  return id;
}

/** Holds the current token. When it expires, concurrent requests share one renewal. */
export class Login {
  /** Requests share a renewal only if the same signal stops them, so that stopping some fails no others. */
  readonly #renewals = new Map<AbortSignal | undefined, Promise<Token>>();

  constructor(
    private token: Token,
    private readonly clock: Clock,
    private readonly again: (stop: AbortSignal | undefined) => Promise<Token>,
  ) {}

  /** @param stop Ends the retries of a renewal. */
  async withToken<T>(send: (token: string) => Promise<T>, stop?: AbortSignal): Promise<T> {
    const token = this.clock.now() > this.token.renewAt ? await this.#replace(this.token, stop) : this.token;
    try {
      return await send(token.id);
    } catch (error) {
      if (!(error instanceof CloudError && error.facts.status === 401)) throw error;
      return send((await this.#replace(token, stop)).id);
    }
  }

  async #replace(stale: Token, stop: AbortSignal | undefined): Promise<Token> {
    if (stale !== this.token) return this.token;
    const renewal = this.#renewals.get(stop) ?? this.#renew(stop);
    this.#renewals.set(stop, renewal);
    return renewal;
  }

  async #renew(stop: AbortSignal | undefined): Promise<Token> {
    try {
      this.token = await this.again(stop).catch(throwWithoutStatus);
      return this.token;
    } finally {
      this.#renewals.delete(stop);
    }
  }
}

function requestFor(credentials: Credentials): Pick<ServiceRequest, 'method' | 'headers' | 'body'> {
  const post = (proof: object, scope?: object): Pick<ServiceRequest, 'method' | 'headers' | 'body'> => {
    const identity = { methods: [credentials.method], [credentials.method]: proof };
    return {
      method: 'POST',
      headers: {},
      body: JSON.stringify({ auth: { identity, scope } }),
    };
  };
  switch (credentials.method) {
    case 'password': {
      const { user, password } = credentials;
      return post({ user: { ...user, password } }, scopeFor(credentials));
    }
    case 'application_credential':
      return post({ ...credentials.credential, secret: credentials.secret });
    case 'token': {
      const { token, checkedWith = token } = credentials;
      const scope = scopeFor(credentials);
      // A token that needs no new scope is used as it is, because Keystone does not let every token be exchanged.
      if (!scope)
        return { method: 'GET', headers: { 'x-auth-token': checkedWith, 'x-subject-token': token } };
      return post({ id: token }, scope);
    }
  }
}

function scopeFor(credentials: Extract<Credentials, { method: 'password' | 'token' }>): object | undefined {
  const { trustId, project } = credentials;
  if (trustId) return { 'OS-TRUST:trust': { id: trustId } };
  if ('domain' in credentials && credentials.domain) return { domain: credentials.domain };
  return project && { project };
}

function rejection(credentials: Credentials, error: unknown): unknown {
  switch (credentials.method) {
    case 'password':
      return loginRefusal(
        error,
        `the login of "${labelOf(credentials.user)}"${describeScope(credentials)}`,
        'Check the password. The answer is the same for a wrong user, project or domain.',
      );
    case 'application_credential':
      return loginRefusal(
        error,
        `the application credential "${labelOf(credentials.credential)}"`,
        'Check its secret, and that it has not expired or been deleted.',
      );
    case 'token':
      return credentials.isJustChecked
        ? loginRefusal(
            error,
            `your login${describeScope(credentials)}`,
            'You are signed on. Check the project and its domain, and that you have a role there.',
          )
        : loginRefusal(
            error,
            'the token',
            'It may have expired. Get a new one, or log in with an application credential.',
          );
  }
}

/** Keystone's 401 gives no reason, so this says what was refused. Any other error is left as it is. */
export function loginRefusal(error: unknown, what: string, hint: string): unknown {
  if (!(error instanceof CloudError && error.facts.status === 401)) return error;
  const { facts } = error;
  const request = facts.requestId ? ` (request ${facts.requestId})` : '';
  return new CloudError('login-failed', `Keystone did not accept ${what}${request}.`, {
    ...facts,
    hint: facts.hint ?? hint,
  });
}

function describeScope({ project, trustId }: Scope): string {
  if (trustId) return ` with the trust ${trustId}`;
  return project ? ` to the project "${labelOf(project)}"` : '';
}

export function labelOf(reference: Reference): string {
  return 'id' in reference ? reference.id : reference.name;
}
