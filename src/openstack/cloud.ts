import type { Api } from './discovery.ts';
import type { Fence, StopSignal } from './fence.ts';
import type { Swift } from './swift.ts';

/** Who is logged in, and where. */
export interface Identity {
  readonly authUrl: string;
  readonly region: string | undefined;
  /** Regions that override `region` for single services, by service type. */
  readonly serviceRegions: Readonly<Record<string, string>>;
  readonly projectId: string;
  readonly projectName: string;
  readonly userId: string;
  readonly userName: string;
  readonly roles: readonly string[];
}

export function isAdmin({ roles }: Identity): boolean {
  return roles.some((role) => role.toLowerCase() === 'admin');
}

/** A URL's query parameters. A list stands for a repeated parameter. */
export type Query = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export interface RequestOptions {
  readonly query?: Query;
  /** The microversion that this request needs. If the service is older, the request fails before it is sent. */
  readonly microversion?: string;
  /** The `Accept` header, for a route that does not answer to `application/json`. */
  readonly accept?: string;
  /** The `Content-Type` header, for a route that does not take `application/json`. */
  readonly contentType?: string;
  /** The request's body is JSON text already. */
  readonly serialized?: boolean;
  /** Return the response's body as text, without parsing it. */
  readonly raw?: boolean;
  /** This GET changes something, so it is fenced and never sent twice, like any other write. */
  readonly writes?: boolean;
  /** The caller can do without the answer, so it is sent again only if it is rate limited. */
  readonly optional?: boolean;
}

/** Path segments. Each is escaped, so a user's text can never change the route. */
export type Route = readonly string[];

/**
 * One service of the catalog. A refusal is a `CloudError`. Reads are retried here; a write whose
 * outcome is in doubt is never sent again, and its error is marked `uncertain`.
 */
export interface Service {
  /** Fails with `missing-service` if the catalog lacks this service. */
  require(): void;
  get<T>(route: Route, options?: RequestOptions): Promise<T>;
  /** The items under `key`, from every page. */
  list<T>(route: Route, key: string, options?: RequestOptions): Promise<T[]>;
  /** As `list`, a page at a time. The next page is read only if the caller goes on. */
  pages<T>(route: Route, key: string, options?: RequestOptions): AsyncIterable<T[]>;
  post<T>(route: Route, body: unknown, options?: RequestOptions): Promise<T>;
  put<T>(route: Route, body: unknown, options?: RequestOptions): Promise<T>;
  patch<T>(route: Route, body: unknown, options?: RequestOptions): Promise<T>;
  delete(route: Route, options?: RequestOptions): Promise<void>;
  supports(microversion: string): Promise<boolean>;
  /** `undefined` if the service has no microversions. */
  newestMicroversion(): Promise<string | undefined>;
}

/** The orchestration services of other regions, and of other people's logins. */
export interface Remotes {
  /** A client for a Heat that is not in the catalog. The URL may leave out the version and the project. */
  heatAt(url: string): Service;
  /** A client for the catalog's Heat, for optional checks: each request has a short timeout and no retry. */
  readonly heatIfAvailable: Service;
  /** The public endpoint of the catalog's CFN API, if it has one. */
  cfnUrl(): string | undefined;
  /** The regions in which the catalog lists a Heat. */
  readonly regions: readonly string[];
  /**
   * A client for the Heat of a region.
   * @param region By default, the login's own region.
   * @param secretId A Barbican secret that holds another login, in the form that Heat reads.
   */
  orchestration(region: string | undefined, secretId: string | undefined): Promise<Service>;
}

/** One project of one OpenStack, logged in. Routes start below each service's version. */
export interface Cloud {
  readonly identity: Identity;
  readonly network: Service;
  readonly compute: Service;
  readonly volume: Service;
  readonly image: Service;
  readonly keystone: Service;
  readonly loadBalancer: Service;
  readonly dns: Service;
  readonly keyManager: Service;
  readonly alarming: Service;
  readonly share: Service;
  readonly containerInfra: Service;
  readonly swift: Swift;
  readonly remotes: Remotes;
  /** Any service of the catalog, for a plug-in. */
  service(api: Api): Service;
  /** Returns a client with the same login that checks `fence` before every write. */
  behind(fence: Fence, stopSignal?: StopSignal): Cloud;
}
