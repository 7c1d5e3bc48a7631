import type { Api } from './discovery.ts';
import type { Fence, StopSignal } from './fence.ts';
import type { Swift } from './swift.ts';

/** Who is logged in, and where. */
export interface Identity {
  readonly authUrl: string;
  readonly region: string | undefined;
  /** The regions that the settings give single services, by service type. */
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

/** A list stands for a repeated parameter. */
export type Query = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export interface RequestOptions {
  readonly query?: Query;
  /** The microversion that this request needs. It is refused by name if the service is older. */
  readonly microversion?: string;
  /** The media types to ask for, where the JSON is not offered as such. */
  readonly accept?: string;
  /** The media type of the body, where plain JSON is not taken. */
  readonly contentType?: string;
  /** The answer is wanted as text. */
  readonly raw?: boolean;
  /** This GET changes something, so it is fenced and never sent twice, like any other write. */
  readonly writes?: boolean;
}

/** Path segments. Each is escaped, so a user's text can never change the route. */
export type Route = readonly string[];

/**
 * One service of the catalog. A refusal is a `CloudError`. Reads are retried here; a write whose
 * outcome is in doubt is never sent again, and its error is marked `uncertain`.
 */
export interface Service {
  /** Fails with `missing-service` unless the catalog has it. */
  require(): void;
  get<T>(route: Route, options?: RequestOptions): Promise<T>;
  /** The items under `key`, from every page. */
  list<T>(route: Route, key: string, options?: RequestOptions): Promise<T[]>;
  post<T>(route: Route, body: unknown, options?: RequestOptions): Promise<T>;
  put<T>(route: Route, body: unknown, options?: RequestOptions): Promise<T>;
  patch<T>(route: Route, body: unknown, options?: RequestOptions): Promise<T>;
  delete(route: Route, options?: RequestOptions): Promise<void>;
  supports(microversion: string): Promise<boolean>;
}

/** The orchestration services of other regions, and of other people's logins. */
export interface Remotes {
  /** One that is not in the catalog. The URL may leave out the version and the project. */
  heatAt(url: string): Service;
  /** The login's own, for a question that can go unanswered: a request is sent once, and soon given up. */
  readonly heatIfAvailable: Service;
  /** The regions in which the catalog has one. */
  readonly regions: readonly string[];
  /**
   * @param region By default, the login's own.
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
  readonly swift: Swift;
  readonly remotes: Remotes;
  /** Any service of the catalog, for a plug-in. */
  service(api: Api): Service;
  /** The same login, whose writes must each pass `fence`. */
  behind(fence: Fence, stopSignal?: StopSignal): Cloud;
}
