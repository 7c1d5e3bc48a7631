import type { Context } from '../context.ts';
import type { Instance } from '../instance.ts';

export interface HeldAddress {
  readonly address: string;
  /** The key of the `Claim` by which another object would take the address over. */
  readonly claim: string;
  /** The id of its subnet. It cannot outlast that. */
  readonly subnet?: string;
}

/** Traffic that an object lets in from any address. */
export interface Opening {
  /** Such as "tcp 22". */
  readonly ports: string;
  /** False if the source is not known yet, and may turn out to be narrower. */
  readonly certain: boolean;
}

/** What the users of a service notice when the object changes. A plan opens with it. */
export interface Impact<P, Live, Data> {
  /** The object is a machine, which stops for good when it is replaced or deleted. */
  readonly isServer?: boolean | undefined;
  /** The addresses that the object gives up: by an update to `after` or, without that, by its deletion. */
  addressesLost?(
    context: Context,
    self: Instance<P, Data>,
    live: Live,
    after: P | undefined,
  ): Promise<readonly HeldAddress[]> | readonly HeldAddress[];
  /** What the properties open to the world. */
  openings?(props: P): readonly Opening[];
}
