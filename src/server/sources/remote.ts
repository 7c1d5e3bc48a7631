import { fail } from '../../document/index.ts';
import { mayBeTemplate } from '../../template/index.ts';
import type { FetchSettings } from '../config.ts';
import { badRequest } from '../request.ts';

const MOST_REDIRECTS = 3;

/** Fetches the templates of one request, within one limit on time and one on bytes. */
export class Fetcher {
  #deadline: AbortSignal | undefined;

  constructor(
    private readonly settings: FetchSettings,
    private bytesLeft: number,
  ) {}

  allows(url: string): boolean {
    return URL.canParse(url) && this.settings.allow.includes(new URL(url).origin) && /^https?:/i.test(url);
  }

  /**
   * Fetches a template. Every failure gives the same error, so that a client learns nothing about the
   * service's network.
   */
  async text(url: string): Promise<string> {
    if (!this.allows(url)) {
      fail('not-enabled', 'The service fetches only over HTTP, from the hosts that its operator allows.', {
        hint: 'Send the text itself.',
      });
    }
    this.#deadline ??= AbortSignal.timeout(this.settings.timeoutSeconds * 1000);
    const text = await this.#follow(url, this.#deadline).catch(() => undefined);
    // Only a template is passed on. Errors about any other text would quote it to the client.
    if (text !== undefined && mayBeTemplate(text)) return text;
    return badRequest('A URL in the request gave no template within the limits of time and size.');
  }

  async #follow(start: string, signal: AbortSignal): Promise<string | undefined> {
    let url = start;
    for (let redirects = 0; redirects <= MOST_REDIRECTS && this.allows(url); redirects++) {
      const response = await fetch(url, { signal, redirect: 'manual' });
      if (response.status === 200) return this.#read(response);
      await response.body?.cancel();
      const location = response.headers.get('location');
      if (location === null) break;
      url = new URL(location, url).href;
    }
    return undefined;
  }

  async #read({ body }: Response): Promise<string | undefined> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of body ?? []) {
      this.bytesLeft -= chunk.length;
      if (this.bytesLeft < 0) return undefined;
      chunks.push(chunk);
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  }
}
