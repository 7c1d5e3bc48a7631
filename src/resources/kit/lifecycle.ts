import type { Dict, PlainObject, Value } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import type { Content, LossKind } from './contents.ts';
import type { Context } from './context.ts';
import type { Deviation } from './drift.ts';
import type { ChannelUse } from './guests.ts';
import type { Bequest, Inheritance } from './inheritance.ts';
import type { Adjustment } from './scaling.ts';
import type { SoftwareConfig } from './software.ts';

/** An object that exists. */
export interface Instance<P, Data = undefined> {
  readonly id: string;
  /** As last applied or, in `update`, as they should become. */
  readonly props: P;
  /** What `prepare` gave. */
  readonly data: Data;
  /**
   * Every set of properties that the object may reflect now: those last applied, then those of each
   * update that did not finish. Whatever one of them attached may have to be detached.
   */
  readonly forms: readonly P[];
}

export interface Update<P, Data = undefined> extends Instance<P, Data> {
  /** What has been changed in the cloud, and is to be put right. */
  readonly drift: readonly Deviation[];
  /** Whether any of `keys` has drifted, or differs between `props` and any of the `forms`. */
  changed(...keys: (keyof P & string)[]): boolean;
}

export interface Verdict {
  readonly effect: 'update' | 'replace' | 'refuse';
  /** Shown in the plan, such as "resizes the server". For a refusal, the reason. */
  readonly note?: string;
  /** What the update overwrites. */
  readonly erases?: LossKind | undefined;
  /** The update may delete some of the objects that `alsoDeletes` lists. */
  readonly deletesParts?: boolean;
}

/** Something that only one object can have at a time, such as an address or a volume's attachment. */
export interface Claim<P> {
  /** Names the thing to a person, and is the same whichever type claims it: `address 10.0.0.5`. */
  readonly key: string;
  /** Where the thing is, as far as the claimant knows. Claims that name different places do not clash. */
  readonly place?: Readonly<Record<string, string | undefined>>;
  /** Claims with one key clash only where their ranges overlap. */
  readonly range?: readonly [bigint, bigint];
  /** It takes only a part of the thing, so it clashes only with a claim to the whole. */
  readonly isPartial?: boolean;
  /** The cloud lets two objects have it in rare cases, so a plan in which two want it is not refused. */
  readonly sometimesShared?: boolean;
  /** The update that lets go of it. Without one, the holder must be deleted before another can have it. */
  readonly release?: Partial<P>;
}

/** An implicit dependency on the other resources of one type in the same template. */
export interface Ordering {
  readonly type: string;
  /** Only where these two properties may name the same object. `*` stands for each item of a list. */
  readonly sharing?: { readonly own: readonly string[]; readonly theirs: readonly string[] };
  /** Only if this property is given. */
  readonly given?: readonly string[];
}

/** A cloud object, as a message names it. */
export interface Sighting {
  readonly id: string;
  readonly label: string;
  /** The id of the object that it is part of, such as a port's server. */
  readonly partOf?: string | undefined;
}

/** What stands in the way of one login. */
export interface Obstacle {
  /** A clause about the object, such as "it is locked". */
  readonly reason: string;
  readonly hint: string;
}

/**
 * What is particular to one type of object. The engine owns the journal, retries and time limits.
 *
 * `create` runs at most once for each object that it makes. Every other handler may be run again
 * after a crash or a lost reply at any point, so it must look at what is there and do what is left.
 */
export interface Lifecycle<P, Live = unknown, Data = unknown> {
  /** Generates what must be kept, such as a password, as JSON data. It is journalled with the intent. */
  prepare?(context: Context, props: P): Data | Promise<Data>;
  /** Whether `prepare` makes a secret that other objects may be given. */
  generatesSecret?(props: P): boolean;
  /** What to keep in place of `prepare`'s result, when an import gives the secret. For a type with no `create`. */
  importSecret?(secret: string): Data;
  /** The cloud's view of the object, with no token in it; `undefined` if it is gone. */
  read?(context: Context, self: Instance<P, Data>): Promise<Live | undefined>;
  /** What the attribute `show` gives, if that is more than `read` does. */
  show?(context: Context, self: Instance<P, Data>): Promise<unknown>;
  /**
   * Starts the object and gives its id, with the call that makes it last. A type that lives only in
   * the state has none, and is given an id.
   */
  create?(context: Context, props: P, data: Data): Promise<string>;
  /** The ids of the objects that an unanswered `create` may have made. */
  find?(context: Context, props: P): Promise<readonly string[]>;
  /**
   * Set if `find` goes by this key, not by the token. Creates with one key then take turns, and what
   * `find` saw beforehand is journalled and never claimed.
   */
  naturalKey?(context: Context, props: P): string;
  /** Waits until a new object is ready, and does whatever the create call could not. */
  finish?(context: Context, self: Instance<P, Data>): Promise<void>;
  update?(context: Context, update: Update<P, Data>): Promise<void>;
  /** Returns once the object is really gone, and succeeds if it already is. */
  delete?(context: Context, self: Instance<P, Data>): Promise<void>;
  /** Runs in place of `delete` for an object that the plan found vanished, and takes out what can outlast it. */
  deleteRemains?(context: Context, self: Instance<P, Data>): Promise<void>;
  /** Deletes the helper objects that carry the token: after `delete`, or after a `create` that made nothing. */
  sweep?(context: Context, forms: readonly P[]): Promise<void>;

  /** How the object differs from its properties. Without this, it can only be there or gone. */
  drift?(
    context: Context,
    self: Instance<P, Data>,
    live: Live,
  ): readonly Deviation[] | Promise<readonly Deviation[]>;
  /** What to keep of an object that Heat made, or that is imported. Names among its properties may not be ids yet. */
  inherit?(context: Context, self: Instance<P, Data>, bequest: Bequest): Inheritance | Promise<Inheritance>;

  /** What `get_resource` gives, if not the id. */
  reference?(self: Instance<P, Data>, context: Context): string;
  readonly secretReference?: boolean;
  /** Listings show the reference of an object that has no id of its own in the cloud. This one has both. */
  readonly hasCloudId?: boolean;
  /** The kind of look-up that finds this object, and the name that it goes by if it is given one. */
  readonly provides?: {
    readonly kind: string;
    name?(props: P): string | undefined;
    readonly nameIsId?: boolean;
  };
  /** What a deployment would run. Having it makes the object a software config. */
  softwareConfig?(self: Instance<P, Data>): SoftwareConfig;
  /** The ids of the software configs whose text it copies. Its attributes are as secret as they are. */
  embeddedConfigs?(props: P): readonly string[];

  /** What its guests talk through. A plan is refused if one of them is not to be had. */
  channels?(props: P): readonly ChannelUse<P>[];
  /**
   * Takes a signal, outside any run and with no lease, and makes it durable, as `guests.keepSignal`
   * does. It gives the words for an event, if one is due, and fails with `bad-signal` to refuse the body.
   */
  signal?(context: Context, self: Instance<P, Data>, body: Value): Promise<string | undefined>;
  /** The service starts a run for each signal that `signal` gave words for, in which the stack acts on it. */
  readonly adjustsOnSignal?: boolean;
  /** What each signal that it keeps asks of a group. Having it makes the object a scaling policy. */
  adjustment?(props: P): Adjustment;
  /** Without this, signals are refused while it is suspended or being deleted. */
  readonly takesSignalsAlways?: boolean;
  /** What its metadata holds besides the template's `metadata` section. */
  metadata?(context: Context, self: Instance<P, Data>): Promise<Dict>;
  /** Copies `context.metadata` to Swift, if that is among its `channels`. Every run does, changes or not. */
  publish?(context: Context, self: Instance<P, Data>): Promise<void>;
  /** Whether its guest may read the metadata of a resource of its stack. By default, only its own. */
  mayRead?(context: Context, self: Instance<P, Data>, resource: string): boolean;

  /** Overrules a changed property's `onChange`. Assume the worst of a value that is `LATER`. */
  judge?(key: keyof P & string, before: P, after: P, live: Live | undefined): Verdict | undefined;
  /** The property that has the object replaced by every run, if one does. */
  alwaysReplacedBy?(props: P): (keyof P & string) | undefined;
  /** Why every run replaces it, whatever its properties are. */
  readonly alwaysReplaced?: string;
  /** Why these properties cannot be deployed yet, if they cannot. */
  undeployable?(props: P): { readonly key: keyof P & string; readonly reason: string } | undefined;
  /** What is wrong with the object, such as its status being ERROR. */
  fault?(live: Live): string | undefined;
  /** Deleting it destroys data, so it is replaced only for a fault of its own, and only when allowed. */
  holdsData?(props: P): boolean;
  /** What deleting it destroys, where that is more than `holdsData` can say. */
  contents?(self: Instance<P, Data>, live: Live): readonly Content[];
  /** Names a secret of which the state has the only copy, such as "its saved private key". */
  savedSecret?(self: Instance<P, Data>): string | undefined;
  /** The ids of the objects that hold no data and are deleted with it, such as a server's own ports. */
  alsoDeletes?(
    context: Context,
    self: Instance<P, Data>,
    live: Live,
  ): Promise<readonly string[]> | readonly string[];
  /** The ids of the objects whose deletion takes it along, such as the zone of a DNS record. */
  deletedWith?(props: P): readonly (string | undefined)[];
  /** It only joins two objects, so nothing is lost when it is made again. */
  readonly isLink?: boolean;

  readonly after?: readonly Ordering[];
  claims?(props: P): readonly Claim<P>[];
  /** What it holds because the cloud chose it, such as an address. Only its deletion frees that. */
  assignedClaims?(
    context: Context,
    self: Instance<P, Data>,
    live: Live,
  ): Promise<readonly Claim<never>[]> | readonly Claim<never>[];
  /** What other objects must let go of before the cloud accepts an update from `self` to `after`. */
  updateClaims?(
    context: Context,
    self: Instance<P, Data>,
    after: P,
  ): Promise<readonly Claim<P>[]> | readonly Claim<P>[];
  /** It cannot be deleted while anything that depends on it exists. */
  readonly heldByDependents?: boolean;
  /** Work on objects with the same key takes turns. `id` is absent before the object exists. */
  lock?(props: P, id: string | undefined, cloud: Cloud): string | undefined | Promise<string | undefined>;
  /** What it takes from the project's quota, such as `{'compute.cores': 2}`. */
  needs?(
    props: P,
    cloud: Cloud,
  ): Readonly<Record<string, number>> | Promise<Readonly<Record<string, number>>>;
  /** The objects that would make its deletion fail, the stack's own among them. */
  blockers?(context: Context, self: Instance<P, Data>): Promise<readonly Sighting[]>;
  /** Why this login cannot delete the object, such as a lock. */
  whyUndeletable?(context: Context, self: Instance<P, Data>): Promise<Obstacle | undefined>;
  /** Why this login cannot give the object to a new one that names it. */
  whyUnusable?(context: Context, self: Instance<P, Data>): Promise<Obstacle | undefined>;
  /** The project's objects of this type whose token starts with `prefix`. */
  marked?(cloud: Cloud, prefix: string): Promise<readonly Sighting[]>;

  suspend?(context: Context, self: Instance<P, Data>): Promise<void>;
  resume?(context: Context, self: Instance<P, Data>): Promise<void>;
  /** Having these also allows `deletion_policy: Snapshot`. `label` is unique, and is how a copy is found again. */
  readonly snapshots?: {
    take(context: Context, self: Instance<P, Data>, label: string): Promise<PlainObject>;
    /** The properties that bring the object back to what `take` saved. */
    restore(saved: PlainObject): Partial<P>;
    discard(context: Context, label: string): Promise<void>;
  };
}
