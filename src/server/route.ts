import type { IncomingHttpHeaders } from 'node:http';
import type { Session } from '../operations/index.ts';
import type { Caller } from './callers.ts';
import type { MemoryClaim } from './memory.ts';
import type { RuleName } from './policy/defaults.ts';
import type { Rights } from './policy/rights.ts';
import type { Service } from './service.ts';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** A request, with nothing of the HTTP library in it. */
export interface Call {
  readonly service: Service;
  readonly id: string;
  readonly method: Method;
  /** The URL at which the client reached the API, up to `/v1`. */
  readonly endpoint: string;
  /** The API's URL as guests are told it, if one is configured. */
  readonly publicUrl: string | undefined;
  /** As the client sent it. */
  readonly url: URL;
  readonly query: URLSearchParams;
  readonly params: Readonly<Record<string, string>>;
  readonly headers: IncomingHttpHeaders;
  /** The body, unparsed. */
  readonly text: string;
  /** The memory that the request holds. Absent in a command that listens for guests. */
  readonly claim?: MemoryClaim;
  /** Facts for the request's line in the log, which handlers add to. */
  readonly logged?: Record<string, string | undefined>;
}

/** A request whose Keystone token has been checked. */
export interface UserCall extends Call {
  readonly caller: Caller;
  readonly rights: Rights;
  readonly session: Session;
}

export interface Reply {
  /** The HTTP status. By default, 200. */
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  /** Sent as JSON. Plain data and `Value`s may be mixed. */
  readonly body?: unknown;
  /** Sent as it is, with the content type that `headers` gives. */
  readonly text?: string;
}

interface Endpoint {
  readonly method: Method;
  /**
   * The path, with `:name` for each parameter. A `:project` must be the caller's own, unless the caller is an
   * administrator.
   */
  readonly path: string;
  readonly summary: string;
  /**
   * For the OpenAPI description: the keys that the route reads, and its status on success if that is not 200.
   */
  readonly query?: readonly string[];
  readonly body?: readonly string[];
  readonly status?: number;
  /**
   * The handler reads all that it needs before it stores anything, so it can start again if memory is short.
   * A GET always can.
   */
  readonly canRestart?: boolean;
}

export interface UserRoute extends Endpoint {
  /** The policy's rule that a caller must pass. */
  readonly access: RuleName;
  /** Gives the rule that stands in for `access`, where Heat has one for this very request. */
  narrowerRule?(call: Call): RuleName | undefined;
  handle(call: UserCall): Reply | Promise<Reply>;
}

export interface OpenRoute extends Endpoint {
  /** A `guest` route checks a credential that Hearth issued, or else calls `authorise`. */
  readonly access: 'public' | 'guest';
  handle(call: Call): Reply | Promise<Reply>;
}

export type Route = UserRoute | OpenRoute;

export const PROJECT = '/v1/:project';
export const STACK = `${PROJECT}/stacks/:stack/:id`;
export const RESOURCE = `${STACK}/resources/:resource`;
