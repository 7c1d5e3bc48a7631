import { randomUUID } from 'node:crypto';
import type { HttpRequest, HttpResponse, Transport } from '../../src/openstack/index.ts';
import type { Sandbox } from '../../src/sandbox/index.ts';
import { signatureOf } from './signing.ts';

export interface Account {
  readonly user: string;
  readonly project: string;
  readonly roles: readonly string[];
  /** Laid over the token's body. */
  readonly token?: object;
  /** Keystone lets the token of a trust validate no token, not even itself. */
  readonly isTrust?: boolean;
}

export const TRUSTEE = { user: { id: 'trustee' }, password: 'trustee-password' };
export const TOKEN_USER = {
  user: { id: 'checker' },
  password: 'checker-password',
  project: { id: 'service' },
};

/** Users, projects, roles and trusts in front of the sandbox, which has one of each and no trusts. */
export class FakeKeystone {
  /** Delete one to revoke it. */
  readonly tokens = new Map<string, Account>();
  readonly trusts = new Map<string, Account>();
  readonly #keyPairs = new Map<string, { secret: string; account: Account }>();
  /** Every request, with the token as it was sent. */
  readonly requests: HttpRequest[] = [];

  constructor(private readonly sandbox: Sandbox) {}

  issue(account: Account) {
    const token = randomUUID();
    this.tokens.set(token, account);
    return token;
  }

  /** An EC2 key pair. */
  issueKeys(account: Account) {
    const [access, secret] = [randomUUID(), randomUUID()];
    this.#keyPairs.set(access, { secret, account });
    return { access, secret };
  }

  readonly transport: Transport = async (request) => {
    this.requests.push(request);
    const { pathname } = new URL(request.url);
    const token = request.headers['x-auth-token'];
    const account = this.tokens.get(token ?? '');
    if (token && !account) return answer(401);
    if (pathname.endsWith('/auth/tokens')) {
      if (!account) return this.#logIn(request);
      return account.isTrust ? answer(403) : this.#show(request.headers['x-subject-token'] ?? token);
    }
    if (pathname.endsWith('/ec2tokens')) return this.#checkSignature(request);
    if (account && pathname.includes('/OS-TRUST/')) return this.#trust(request, account);
    if (!account) return this.sandbox.transport(request);
    const real = (await this.#realToken()).headers['x-subject-token'] as string;
    return this.sandbox.transport({ ...request, headers: { ...request.headers, 'x-auth-token': real } });
  };

  #logIn({ body }: HttpRequest) {
    const { identity, scope } = JSON.parse(body ?? '').auth;
    if (identity.password?.user.password === TOKEN_USER.password && scope?.project)
      return this.#show(this.issue({ user: 'checker', project: 'service', roles: ['service'] }));
    const trustor = this.trusts.get(scope?.['OS-TRUST:trust']?.id);
    if (identity.password?.user.password !== TRUSTEE.password || !trustor) return answer(401);
    return this.#show(this.issue(trustor));
  }

  #checkSignature({ body }: HttpRequest) {
    const { access, signature, verb, host, path, params } = JSON.parse(body ?? '').ec2Credentials;
    const pair = this.#keyPairs.get(access);
    const isRight = pair && signature === signatureOf(pair.secret, verb, host, path, params);
    return isRight ? this.#show(this.issue(pair.account)) : answer(401);
  }

  #trust({ method, url }: HttpRequest, account: Account) {
    if (method === 'DELETE') return answer(this.trusts.delete(url.split('/').at(-1) ?? '') ? 204 : 404);
    const id = randomUUID();
    this.trusts.set(id, account);
    return answer(201, { trust: { id } });
  }

  async #show(token: string) {
    const { user, project, roles, token: more } = this.tokens.get(token) as Account;
    const named = (name: string) => ({ id: name, name });
    const real = JSON.parse((await this.#realToken()).body).token;
    const body = {
      token: { ...real, user: named(user), project: named(project), roles: roles.map(named), ...more },
    };
    return answer(200, body, { 'x-subject-token': token });
  }

  #realToken() {
    const { authUrl, username, password, project } = this.sandbox.login;
    const domain = { id: 'default' };
    const identity = { methods: ['password'], password: { user: { name: username, domain, password } } };
    const body = JSON.stringify({ auth: { identity, scope: { project: { name: project, domain } } } });
    const headers = { 'content-type': 'application/json' };
    return this.sandbox.transport({ method: 'POST', url: `${authUrl}/auth/tokens`, headers, body });
  }
}

function answer(status: number, body: object = {}, headers = {}): HttpResponse {
  return { status, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
}
