import type { Value } from '../../document/index.ts';
import type { Fence, StackDomain } from '../../openstack/index.ts';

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
