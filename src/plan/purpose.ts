import type { Dict, PlainObject } from '../document/index.ts';
import type { Address } from '../state/index.ts';
import type { Drift } from './drift.ts';

/** Why a plan is made. It changes how resources are compared, and what a run does in place of creating them. */
export type Purpose =
  | {
      readonly is: 'update';
      /** The id of each existing object that joins the stack. */
      readonly imports?: ReadonlyMap<Address, string> | undefined;
      /** The imports that an earlier run was given too. Their resources may have left the template since. */
      readonly standingImports?: ReadonlySet<Address> | undefined;
      /** What has been changed in the cloud, and is to be put right. */
      readonly drift?: Drift | undefined;
    }
  /** Takes over the objects of a stack that Heat has abandoned. */
  | { readonly is: 'adopt'; readonly objects: ReadonlyMap<Address, AdoptedObject> }
  /** Undoes the run with this serial number. */
  | { readonly is: 'rollback'; readonly failedRun: number }
  /**
   * Restores a snapshot. The patches give objects its contents, and are not stored among their properties.
   */
  | { readonly is: 'restore'; readonly patches: ReadonlyMap<Address, Dict> }
  | { readonly is: 'scale' }
  | { readonly is: 'destroy' };

/** An object as Heat's export describes it. */
export interface AdoptedObject {
  readonly id: string;
  readonly data: PlainObject;
}

/** Whether the plan takes the stack back to what it once was. */
export function goesBack({ is }: Purpose): boolean {
  return is === 'rollback' || is === 'restore';
}

export function importsOf(purpose: Purpose): ReadonlyMap<Address, string> | undefined {
  return purpose.is === 'update' ? purpose.imports : undefined;
}
