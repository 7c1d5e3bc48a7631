// What `hearth/plugin` exports: types only, since the running program hands a plug-in its kit. The build copies this
// file as it is, so it imports nothing. A plug-in that is written against it works in every later release.

/** A plug-in module's default export. */
export type Plugin = (kit: Kit) => readonly ResourceType[];

export interface Kit {
  /** Handlers get their argument types from `properties`. Keep `read` above `attributes`, which take its result. */
  defineResource<S extends Schema, Live>(definition: Definition<S, Live>): ResourceType;
  readonly p: Builders;
  range(min: number | undefined, max?: number): Constraint;
  length(min: number | undefined, max?: number): Constraint;
  oneOf(...allowed: readonly Json[]): Constraint;
  /** A regular expression, as in `allowed_pattern`, that the whole value must match. */
  pattern(expression: string): Constraint;
  /** Fails the resource with this message. In `create`, it also says that nothing was made. */
  fail(message: string): never;
  /** The answer to a request, or `undefined` if the service says 404. */
  unlessMissing<T>(request: Promise<T>): Promise<T | undefined>;
}

/**
 * `create` runs at most once for each object that it makes. Every other handler may be run again from any point, so
 * it must look at what is there and do what is left.
 */
export interface Definition<S extends Schema, Live> {
  /** Such as `Acme::Mail::Box`. Names that begin with `OS::` or `AWS::` are Hearth's. */
  readonly type: string;
  readonly doc: string;
  readonly properties: S;
  /** Ends with the one call that makes the object, puts `context.token` in it, and gives the object's id. */
  create(context: Context, props: Props<S>): Promise<string>;
  /** The ids of the objects that carry `context.token`. It is asked when the outcome of `create` is in doubt. */
  find(context: Context, props: Props<S>): Promise<readonly string[]>;
  /** The object as it is now, or `undefined` if it is gone. */
  read(context: Context, self: Instance<Props<S>>): Promise<Live | undefined>;
  /** Waits until a new object is ready, and does whatever the create call could not. */
  finish?(context: Context, self: Instance<Props<S>>): Promise<void>;
  /** Brings the object to `self.props`. It is needed if any property has `onChange: 'update'`. */
  update?(context: Context, self: Instance<Props<S>>): Promise<void>;
  /** Returns once the object is gone, and succeeds if it already is. */
  delete(context: Context, self: Instance<Props<S>>): Promise<void>;
  /** Whether deleting it destroys data. An update that would then needs `--allow-data-loss`. */
  holdsData?(props: Props<S>): boolean;
  readonly attributes?: Readonly<Record<string, Attribute<Live>>>;
}

export interface Instance<P> {
  readonly id: string;
  readonly props: P;
}

export interface Attribute<Live> {
  readonly doc?: string;
  readonly secret?: boolean;
  /** Picks it from what `read` gave. */
  live(live: Live): Json | undefined;
}

export interface Context {
  /** Unique to this object, and stored before `create` is called. It has at most 60 ASCII characters. */
  readonly token: string;
  /** Of whoever owns the stack. */
  readonly projectId: string;
  /** `{stack}-{resource}-{short id}`, cut down to `limit`. It never changes for one object. */
  physicalName(limit?: number): string;
  /**
   * Asks again, with back-off, until the answer is truthy. Stops if the run is cancelled or times out.
   * @param what Completes "Waiting for ...", which the user sees if the wait is long or times out.
   */
  waitFor<T>(probe: () => Promise<T | undefined | false>, what?: string): Promise<T>;
  /** A service of the cloud's catalog, called with the login of whoever owns the stack. */
  service(api: Api): Service;
}

export interface Api {
  /** What messages call it, such as `Cinder`. */
  readonly title: string;
  /** What catalogs call it, best first. */
  readonly types: readonly string[];
  /** The path segment under which its routes are, such as `v3`. */
  readonly version: string;
  /** Its name in the header `OpenStack-API-Version`, if any request asks for a microversion. */
  readonly microversionName?: string;
}

/** Bodies and answers are JSON. A refusal is thrown: let it through, and Hearth retries what is worth retrying. */
export interface Service {
  get<T>(route: Route, options?: RequestOptions): Promise<T>;
  /** The items under `key`, from every page. */
  list<T>(route: Route, key: string, options?: RequestOptions): Promise<T[]>;
  post<T>(route: Route, body: unknown, options?: RequestOptions): Promise<T>;
  put<T>(route: Route, body: unknown, options?: RequestOptions): Promise<T>;
  patch<T>(route: Route, body: unknown, options?: RequestOptions): Promise<T>;
  delete(route: Route, options?: RequestOptions): Promise<void>;
}

/** Path segments. Each is escaped, so a user's text can never change the route. */
export type Route = readonly string[];

export interface RequestOptions {
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly microversion?: string;
}

export interface Builders {
  readonly string: Builder<string>;
  readonly integer: Builder<number>;
  readonly number: Builder<number>;
  readonly boolean: Builder<boolean>;
  /** A list of anything. */
  readonly list: Builder<readonly Json[]>;
  /** A map of anything. */
  readonly map: Builder<{ readonly [key: string]: Json }>;
  listOf<T, const O extends Options = object>(
    items: Property<T>,
    options?: O,
  ): Built<readonly NonNullable<T>[], O>;
  /** A map with fixed keys. */
  record<S extends Schema, const O extends Options = object>(fields: S, options?: O): Built<Props<S>, O>;
}

export interface Options {
  readonly doc?: string;
  readonly required?: boolean;
  readonly default?: Json;
  /** What a change does to the object. By default it is replaced. */
  readonly onChange?: 'update' | 'replace' | 'refuse';
  readonly constraints?: readonly Constraint[];
  /** It is masked in plans, events and errors. */
  readonly secret?: boolean;
}

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

export type Schema = Readonly<Record<string, Property>>;

/** What handlers get for a schema. */
export type Props<S> = { readonly [K in keyof S]: S[K] extends Property<infer T> ? T : never };

export type Builder<T> = <const O extends Options = object>(options?: O) => Built<T, O>;
export type Built<T, O> = Property<O extends { required: true } | { default: unknown } ? T : T | undefined>;

/** Only the kit makes these three, and what is inside them is no part of the interface. */
export type Property<T = unknown> = { readonly '~property': T };
export type Constraint = { readonly '~constraint': true };
export type ResourceType = { readonly '~type': true };
