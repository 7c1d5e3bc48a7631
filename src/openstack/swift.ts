import { createHmac } from 'node:crypto';
import { Failure, fail } from '../document/index.ts';
import type { Answer, Channel } from './channel.ts';
import type { Login } from './login.ts';

/** The account, a container or an object. An object's name may hold slashes. */
export type SwiftPath = readonly [container?: string, object?: string];

export interface SwiftRequest {
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
}

/** The last moment that a 32-bit time can hold. Guests keep their URLs for life. */
const NEVER = 2_147_483_647;

/** The project's object storage. Its bodies are text, and most of its facts are in headers. */
export class Swift {
  /** @param endpoint Fails if the cloud has no Swift. Guests use the public one, whichever we use. */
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

  /** The account, as guests reach it. */
  get publicUrl(): string {
    return this.endpoint('public');
  }

  send(method: string, path: SwiftPath, { headers, body }: SwiftRequest = {}): Promise<Answer<string>> {
    const url = this.endpoint() + escaped(path);
    const call = { title: 'Swift', method, url, body, raw: true, repeatable: /^(GET|HEAD)$/.test(method) };
    return this.login.withToken((token) =>
      this.channel.send({ ...call, headers: { ...headers, 'x-auth-token': token } }),
    );
  }

  /** A URL that allows one method on one object. `key` is the container's or the account's. */
  temporaryUrl(method: 'GET' | 'PUT', path: SwiftPath, key: string): string {
    const url = this.publicUrl + escaped(path);
    const signed = decodeURIComponent(new URL(url).pathname).replace(/^.*?(?=\/v1\/)/, '');
    const signature = createHmac('sha256', key).update(`${method}\n${NEVER}\n${signed}`).digest('hex');
    return `${url}?temp_url_sig=${signature}&temp_url_expires=${NEVER}`;
  }
}

/** A URL would resolve a segment of dots, so the slashes in an object's name are escaped too. */
function escaped(path: SwiftPath): string {
  const dots = path.find((name) => name === '.' || name === '..');
  if (dots) fail('not-found', `No URL leads to what Swift calls "${dots}".`);
  return path.map((name = '') => `/${encodeURIComponent(name)}`).join('');
}
