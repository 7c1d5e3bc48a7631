import type { Instance } from '../instance.ts';

/** For a type that generates a secret and keeps it in the state, such as a password or a private key. */
export interface GeneratedSecrets<P, Data> {
  /** Whether `prepare` makes a secret that other objects may be given. */
  generatesSecret?(props: P): boolean;
  /** The data to keep in place of `prepare`'s result, when an import gives the secret. For a type with no `create`. */
  importSecret?(secret: string): Data;
  /** Names a secret of which the state has the only copy, such as "its saved private key". */
  savedSecret?(self: Instance<P, Data>): string | undefined;
}
