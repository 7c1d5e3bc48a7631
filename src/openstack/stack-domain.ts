import type { Service } from './cloud.ts';

/** A Keystone domain that is set aside for guests' users, with its administrator logged in. */
export interface StackDomain {
  readonly id: string;
  /** Where guests log in. */
  readonly authUrl: string;
  /** The role that marks a user as a guest. */
  readonly role: string;
  readonly keystone: Service;
}
