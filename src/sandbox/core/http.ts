import type { World } from './world.ts';

/** A request that has reached its handler. */
export interface Call {
  readonly url: URL;
  readonly query: URLSearchParams;
  readonly headers: Readonly<Record<string, string>>;
  /** The id of the user whose token came with the request. */
  readonly user: string;
  /** The path segments that matched the route's first and second `*`. */
  readonly id: string;
  readonly subId: string;
  readonly body: unknown;
  /** The minor part of the microversion. */
  readonly version: number;
}

export interface Reply {
  readonly status: number;
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
}

export type Handler = (world: World, call: Call) => Reply;

/** Handlers by method and path, such as `GET servers/*`. A literal segment wins over a `*`. */
export type Routes = Readonly<Record<string, Handler>>;

/** One simulated service: its path, its routes and the form of its errors. */
export interface Api {
  /** The first segment of the service's paths. */
  readonly mount: string;
  /** The segments between the mount and a route. */
  readonly base: readonly string[];
  readonly microversions?: { readonly major: number; readonly min: number; readonly max: number };
  readonly routes: Routes;
  /** The routes that need no token. */
  readonly open?: readonly string[];
  /** The list of versions, served at the mount. `href` is the URL of the version. */
  versions(href: string): Reply;
  /** The version's own document, if the service gives it without a token. */
  version?(href: string): Reply;
  describe(refusal: Refusal): unknown;
}

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** Neutron's name for the fault. The other services name a fault by its status. */
    readonly fault?: string,
  ) {
    super(message);
  }
}

export function refuse(status: number, message: string, fault?: string): never {
  throw new Refusal(status, message, fault);
}

export const ok = (body: unknown): Reply => ({ status: 200, body });
export const created = (body: unknown): Reply => ({ status: 201, body });
export const accepted = (body?: unknown): Reply => ({ status: 202, body });
export const noContent: Reply = { status: 204 };

const FAULT_NAMES: Readonly<Record<number, string>> = {
  400: 'badRequest',
  403: 'forbidden',
  404: 'itemNotFound',
  409: 'conflictingRequest',
  413: 'overLimit',
};

/** The form of refusal that Nova and Cinder share. */
export function describeByStatus({ status, message }: Refusal): unknown {
  return { [FAULT_NAMES[status] ?? 'computeFault']: { code: status, message } };
}

/** The route that `segments` name. In every API here, names and ids alternate along a path. */
export function findRoute(routes: Routes, method: string, segments: readonly string[]): string | undefined {
  const pattern = segments.map((segment, index) => (index % 2 ? '*' : segment));
  return [segments, pattern]
    .map((path) => `${method} ${path.map(encodeURIComponent).join('/')}`)
    .find((route) => Object.hasOwn(routes, route));
}
