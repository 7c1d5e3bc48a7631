import { createHmac } from 'node:crypto';
import { Failure, fail } from '../document/index.ts';
import type { Answer, Channel } from './channel.ts';
import type { Login } from './login.ts';

/** The account, a container or an object. An object's name may hold slashes. */
export type SwiftPath = readonly [container?: string, object?: string];

export interface SwiftRequest {
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  readonly query?: Readonly<Record<string, string>>;
}

/** The expiry of temporary URLs: the largest 32-bit time, because a guest keeps its URL for as long as it runs. */
const NEVER = 2_147_483_647;

/** A client for the project's object storage. Swift's bodies are text, and its metadata is in headers. */
export class Swift {
  /** @param endpoint Gives Swift's URL, or fails if the cloud has none. Guests always get the public endpoint. */
  constructor(
    private readonly endpoint: (face?: 'public') => string,
    private readonly channel: Channel,
    private readonly login: Login,
  ) {}

  require(): void {
    this.endpoint();
  }

  get isInCatalog(): boolean {
    try {
      return Boolean(this.publicUrl);
    } catch (error) {
      if (error instanceof Failure) return false;
      throw error;
    }
  }

  /** The account's URL on the public endpoint, which guests can reach. */
  get publicUrl(): string {
    return this.endpoint('public');
  }

  send(
    method: string,
    path: SwiftPath,
    { headers, body, query }: SwiftRequest = {},
  ): Promise<Answer<string>> {
    const url = this.endpoint() + escaped(path) + (query ? `?${new URLSearchParams(query)}` : '');
    const call = { title: 'Swift', method, url, body, raw: true, repeatable: /^(GET|HEAD)$/.test(method) };
    return this.login.withToken(
      (token) => this.channel.send({ ...call, headers: { ...headers, 'x-auth-token': token } }),
      this.channel.stopSignal,
    );
  }

  /** The names of all the account's containers, or of all a container's objects, that begin with `prefix`. */
  async names(path: SwiftPath, prefix = ''): Promise<string[]> {
    const names: string[] = [];
    for (;;) {
      const query = { format: 'json', prefix, marker: names.at(-1) ?? '' };
      const page: { name: string }[] = JSON.parse((await this.send('GET', path, { query })).data || '[]');
      if (page.length === 0) return names;
      names.push(...page.map(({ name }) => name));
    }
  }

  /** A URL that allows one method on one object. `key` is the container's or the account's. */
  temporaryUrl(method: 'GET' | 'PUT', path: SwiftPath, key: string): string {
    const url = this.publicUrl + escaped(path);
    const signed = decodeURIComponent(new URL(url).pathname).replace(/^.*?(?=\/v1\/)/, '');
    const signature = createHmac('sha256', key).update(`${method}\n${NEVER}\n${signed}`).digest('hex');
    return `${url}?temp_url_sig=${signature}&temp_url_expires=${NEVER}`;
  }
}

/** The path, escaped for a URL. Slashes in an object's name are escaped too, or a `..` in it would be resolved. */
function escaped(path: SwiftPath): string {
  const dots = path.find((name) => name === '.' || name === '..');
  if (dots) fail('not-found', `No URL leads to what Swift calls "${dots}".`);
  return path.map((name = '') => `/${encodeURIComponent(name)}`).join('');
}
