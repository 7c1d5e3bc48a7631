import type { Value } from '../../document/index.ts';
import type { Fence, StackDomain } from '../../openstack/index.ts';
import type { Notes } from '../../state/index.ts';
import type { Context } from './context.ts';
import type { AnyProps } from './type.ts';

/** The ways in which guests can call back, as far as whoever runs the engine offers them. */
export interface GuestService {
  /** Where guests reach the REST API and the CFN API. Neither ends in `/v1` or a slash. */
  readonly urls?: { readonly api: string; readonly cfn: string } | undefined;
  /** They are a command's, and answer only for as long as it runs. */
  readonly isPassing?: boolean;
  /** Logs in to the stack domain. Writes to it must each pass `fence`. */
  readonly domain?: ((fence?: Fence) => Promise<StackDomain>) | undefined;
}

/** What a guest talks through: Hearth's own URLs, Swift, or a Keystone login in the stack domain. */
export type GuestChannel = 'listener' | 'swift' | 'domain';

export interface ChannelUse<P> {
  readonly channel: GuestChannel;
  /** The property that asks for it, if one does. */
  readonly key?: keyof P & string;
  /** The object is of some use without it, so its absence is only a warning. */
  readonly optional?: boolean;
  /** Who uses it, if not a guest, such as "An alarm". */
  readonly user?: string;
  /** The actions on the object that use it. By default, CREATE and UPDATE. */
  readonly during?: readonly string[];
  /** A change to any resource of these types needs it too, even if the object itself is left alone. */
  readonly neededBy?: readonly string[];
}

/** Hearth issues and checks these itself. They are good for one object, and never change. */
export interface GuestCredentials {
  readonly accessKey: string;
  readonly secretKey: string;
  /** For `X-Auth-Token`, on the object's own signal route. */
  readonly token: string;
  /** For the query of a signed URL. */
  readonly signature: string;
  /** For what guards the object's helpers in the cloud: a container's key, or a Keystone user's password. */
  readonly password: string;
}

export interface Signal {
  /** Grows with each signal. */
  readonly id: number;
  readonly time: number;
  readonly body: Value;
}

/** Another object of the same stack. */
export interface Peer {
  readonly id: string;
  readonly type: string;
  readonly props: AnyProps;
  readonly context: Context;
}

/** One object's dealings with guests. */
export interface Guests {
  readonly service: GuestService;
  /** The stack that the object is in, which may be a nested one. */
  readonly stack: { readonly name: string; readonly id: string };
  readonly credentials: GuestCredentials;
  /**
   * A signed URL on the CFN API: `signal` takes a POST, and `waitcondition` a PUT. It is a secret.
   * It fails without `service.urls`, so keep it from when the object is made.
   */
  signedUrl(door: 'signal' | 'waitcondition'): string;
  /** The object's signal route on the REST API. It fails as `signedUrl` does. */
  signalRoute(): string;

  /** What `note` has kept. */
  readonly notes: Notes;
  /** Keeps facts with the object, and returns once they are durable. Only a run can. */
  note(facts: Notes): Promise<void>;

  /** Keeps a signal durably, until it is discarded or the object goes. It needs no lease. */
  keepSignal(body: Value): Promise<void>;
  /** Oldest first. */
  signals(): Promise<Signal[]>;
  discardSignals(throughId: number): Promise<void>;
  /** As `Context.waitFor`, but a signal to the object ends a pause. It gives up after `seconds`. */
  waitFor<T>(probe: () => Promise<T | undefined | false>, seconds?: number): Promise<T | undefined>;

  /** The stack's objects, those in service first. */
  peers(): Peer[];
}
