import type { Clock, HttpRequest, HttpResponse, Transport } from '../openstack/index.ts';
import { Refusal } from './core/http.ts';
import { describeRefusal } from './dispatch.ts';

/** What goes wrong with one request. */
export type Fault =
  /** A temporary 409. The request has no effect. */
  | { readonly kind: 'conflict' }
  /** The 404 of a proxy that has no route to the service for a moment. The request has no effect. */
  | { readonly kind: 'stray-404' }
  /** A 5xx, by default 500, before or after the request takes effect. */
  | { readonly kind: 'error-before' | 'error-after'; readonly status?: number }
  /** No response: the request is lost before it takes effect, or the reply is lost after. */
  | { readonly kind: 'request-lost' | 'reply-lost' }
  /** The right answer after a wait, which comes before or after the effect. */
  | { readonly kind: 'slow-request' | 'slow-reply'; readonly milliseconds: number }
  /** No response, and the request takes effect this long after the caller has given up. */
  | { readonly kind: 'late-effect'; readonly milliseconds: number };

export interface FaultOptions {
  readonly clock: Clock;
  decide(request: HttpRequest): Fault | undefined;
}

export interface FaultyTransport extends Transport {
  /** Resolves once every `late-effect` request so far has taken effect. */
  settled(): Promise<void>;
}

/** Injects faults into any transport, a real cloud's included. */
export function withFaults(transport: Transport, { clock, decide }: FaultOptions): FaultyTransport {
  let late: Promise<unknown> = Promise.resolve();

  async function send(request: HttpRequest): Promise<HttpResponse> {
    const fault = decide(request);
    switch (fault?.kind) {
      case undefined:
        return transport(request);
      case 'conflict':
        return answer(request, new Refusal(409, 'The object is still in use (an injected fault).', 'InUse'));
      case 'stray-404':
        return { status: 404, headers: { 'content-type': 'text/plain' }, body: '404 page not found\n' };
      case 'error-before':
      case 'error-after':
        if (fault.kind === 'error-after') await transport(request);
        return answer(request, new Refusal(fault.status ?? 500, 'The service broke (an injected fault).'));
      case 'request-lost':
        throw connectionLost();
      case 'reply-lost':
        await transport(request);
        throw connectionLost();
      case 'slow-request':
        await clock.sleep(fault.milliseconds);
        return transport(request);
      case 'slow-reply': {
        const response = await transport(request);
        await clock.sleep(fault.milliseconds);
        return response;
      }
      case 'late-effect':
        late = Promise.allSettled([late, clock.sleep(fault.milliseconds).then(() => transport(request))]);
        throw connectionLost();
    }
  }

  return Object.assign(send, { settled: async (): Promise<void> => void (await late) });
}

function answer({ url }: HttpRequest, refusal: Refusal): HttpResponse {
  return {
    status: refusal.status,
    headers: { 'content-type': 'application/json', 'x-openstack-request-id': 'req-injected' },
    body: JSON.stringify(describeRefusal(new URL(url), refusal)),
  };
}

function connectionLost(): Error {
  return Object.assign(new Error('the connection was reset (an injected fault)'), { code: 'ECONNRESET' });
}
