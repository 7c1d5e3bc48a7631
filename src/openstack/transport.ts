/** One HTTP exchange. Header names are in lower case. */
export interface HttpRequest {
  /** Whom it is for, as messages name it. */
  readonly service?: string;
  readonly method: string;
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
  readonly signal?: AbortSignal;
  /** Asked at the last moment before the request leaves, since it may have waited for a connection. */
  readonly mayLeave?: (() => boolean) | undefined;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** Carries a request to a cloud: over the network, or straight into the sandbox. Rejects if no answer came. */
export type Transport = (request: HttpRequest) => Promise<HttpResponse>;
