import type { Adoption } from './adoption.ts';
import type { Capture } from './capture.ts';
import type { Deletion } from './deletion.ts';
import type { GuestSupport } from './guest.ts';
import type { Impact } from './impact.ts';
import type { Naming } from './naming.ts';
import type { Planning } from './planning.ts';
import type { Power } from './power.ts';
import type { ScalingPolicy } from './scaling-policy.ts';
import type { GeneratedSecrets } from './secrets.ts';
import type { Signals } from './signals.ts';
import type { Snapshots } from './snapshots.ts';
import type { SoftwareSource } from './software.ts';

export type * from './adoption.ts';
export * from './capture.ts';
export type * from './deletion.ts';
export type * from './guest.ts';
export type * from './impact.ts';
export type * from './naming.ts';
export type * from './planning.ts';
export type * from './power.ts';
export type * from './scaling-policy.ts';
export type * from './secrets.ts';
export type * from './signals.ts';
export type * from './snapshots.ts';
export type * from './software.ts';

/**
 * What a type can do besides its `Lifecycle`. A type declares only the capabilities that it has. Each is
 * one value, so to add to a capability that a helper gives, spread it: `planning: { ...base.planning, judge }`.
 */
export interface Capabilities<P, Live = unknown, Data = unknown> {
  readonly naming?: Naming<P, Data>;
  readonly planning?: Planning<P, Live, Data>;
  readonly deletion?: Deletion<P, Live, Data>;
  readonly impact?: Impact<P, Live, Data>;
  readonly secrets?: GeneratedSecrets<P, Data>;
  readonly adoption?: Adoption<P, Data>;
  readonly capture?: Capture;
  readonly software?: SoftwareSource<P, Data>;
  readonly guest?: GuestSupport<P, Data>;
  readonly signals?: Signals<P, Data>;
  readonly scalingPolicy?: ScalingPolicy<P>;
  readonly power?: Power<P, Live, Data>;
  readonly snapshots?: Snapshots<P, Data>;
}
