import { createHash } from 'node:crypto';
import type { Value } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import type { User } from '../../state/index.ts';
import type { Guests } from './guests.ts';
import type { Software } from './software.ts';

/** What the engine lends to a type's handlers. */
export interface Context {
  readonly cloud: Cloud;
  /**
   * Unique to this object, and journalled before `create` is called. Put it in the create call, so
   * that `find` can look for it. It starts with `TOKEN_PREFIX`, and has at most 60 ASCII characters.
   */
  readonly token: string;
  /** Of the root stack. */
  readonly stackName: string;
  readonly resourceName: string;
  /** The resource's `metadata` section, while it is created or updated. Otherwise null. */
  readonly metadata: Value;
  /** `{stack}-{resource}-{short id}`, cut down to `limit`. It never changes for one object. */
  physicalName(limit?: number): string;
  /** Asks again, with back-off, until the answer is truthy. Stops if the run is cancelled or times out. */
  waitFor<T>(probe: () => Promise<T | undefined | false>): Promise<T>;
  sleep(seconds: number): Promise<void>;
  /** Milliseconds since the epoch. */
  now(): number;
  /** Whether the object with this id is a resource of any of the project's stacks. */
  isResource(id: string): Promise<boolean>;
  /** Who made the object or brought it into the stack, if that is known. */
  creator(): Promise<User | undefined>;
  readonly guests: Guests;
  readonly software: Software;
}

export const TOKEN_PREFIX = 'hearth:';

/** An id that the token leads to, for a service that lets its caller choose one. */
export function uuidOf(token: string): string {
  const digits = createHash('sha256').update(token).digest('hex');
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*$/, '$1-$2-4$3-8$4-$5');
}
