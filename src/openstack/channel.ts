import pLimit from 'p-limit';
import type { Clock } from './clock.ts';
import type { CloudError } from './error.ts';
import { noResponse, refusal, type ServiceRequest, unreadable } from './faults.ts';
import type { Fence, StopSignal } from './fence.ts';
import type { Pacer } from './pacer.ts';
import type { HttpResponse, Transport } from './transport.ts';

const MAX_REQUESTS_IN_FLIGHT = 16;
const MAX_RETRY_AFTER_SECONDS = 60;

/** The pauses between retries. Together they are long enough to ride out a service's restart. */
const BACK_OFF_SECONDS = [0.5, 1, 2, 4, 8, 15];

export interface Answer<T> {
  readonly data: T;
  readonly headers: HttpResponse['headers'];
}

/** Sends requests to one service. It limits how many are in flight, and retries a request where that is safe. */
export class Channel {
  readonly #limit = pLimit(MAX_REQUESTS_IN_FLIGHT);

  constructor(
    private readonly transport: Transport,
    private readonly clock: Clock,
    private readonly options: {
      readonly backOff?: readonly number[];
      readonly pacer?: Pacer | undefined;
      readonly fence?: Fence | undefined;
      readonly stopSignal?: StopSignal | undefined;
    } = {},
  ) {}

  get stopSignal(): AbortSignal | undefined {
    return this.options.stopSignal?.();
  }

  async send<T>(call: ServiceRequest): Promise<Answer<T>> {
    const stop = this.stopSignal;
    for (let attempt = 0; ; attempt++) {
      const { response, error } = await this.#limit(() => this.#exchangeInTurn(call, stop));
      if (!error) return { data: parse<T>(call, response), headers: response.headers };

      if (!mayRetry(call, error)) throw error;
      stop?.throwIfAborted();
      const pause = (this.options.backOff ?? BACK_OFF_SECONDS)[attempt];
      if (pause === undefined) throw error;
      const asked = this.#askedPause(response);
      await this.clock.sleep(Math.max(pause * 1000, asked), stop).catch(() => stop?.throwIfAborted());
    }
  }

  /** The milliseconds that the response asks its client to wait. */
  #askedPause(response: HttpResponse | undefined): number {
    return Math.min(retryAfterSeconds(response, this.clock), MAX_RETRY_AFTER_SECONDS) * 1000;
  }

  async #exchangeInTurn(call: ServiceRequest, stop: AbortSignal | undefined): Promise<AttemptResult> {
    const turn = await this.options.pacer?.turn(stop);
    let result: AttemptResult | undefined;
    try {
      result = await this.#exchange(call);
      return result;
    } finally {
      if (result?.response?.status === 429) turn?.refused(this.#askedPause(result.response));
      else turn?.end();
    }
  }

  async #exchange(call: ServiceRequest): Promise<AttemptResult> {
    const { method, url, body } = call;
    const headers = {
      accept: 'application/json',
      'user-agent': 'hearth',
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...call.headers,
    };
    const fence = call.repeatable ? undefined : this.options.fence;
    if (fence) await fence.open();
    const maySend = fence && (() => fence.isOpen());
    try {
      const response = await this.transport({ service: call.title, method, url, headers, body, maySend });
      // A list of versions comes as 300 Multiple Choices.
      return response.status <= 300 ? { response } : { response, error: refusal(call, response) };
    } catch (cause) {
      return { error: noResponse(call, cause) };
    }
  }
}

type AttemptResult =
  | { readonly response: HttpResponse; readonly error?: undefined }
  | { readonly response?: HttpResponse; readonly error: CloudError };

function mayRetry(call: ServiceRequest, error: CloudError): boolean {
  if (error.facts.status === 429) return true;
  if (call.optional) return false;
  if (error.code === 'cloud-unreachable') return true;
  return call.repeatable && (error.code === 'no-answer' || error.code === 'cloud-failed');
}

/** `Retry-After` is a number of seconds, or a date by the server's clock. */
function retryAfterSeconds(response: HttpResponse | undefined, clock: Clock): number {
  const { 'retry-after': asked = '', date = '' } = response?.headers ?? {};
  if (!Number.isNaN(Number(asked))) return Number(asked);
  return (Date.parse(asked) - (Date.parse(date) || clock.now())) / 1000 || 0;
}

function parse<T>(call: ServiceRequest, { status, body, headers }: HttpResponse): T {
  if (call.raw) return body as T;
  // Some services accept a write with no body, or with a line of plain text.
  const bare =
    status === 204 || (!call.repeatable && status === 202 && !headers['content-type']?.includes('json'));
  try {
    return body === '' && call.method !== 'GET' ? (undefined as T) : JSON.parse(body);
  } catch {
    if (bare) return undefined as T;
    throw unreadable(call);
  }
}
