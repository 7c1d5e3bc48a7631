import type { PlainObject } from '../document/index.ts';
import type { StackInputs } from '../template/index.ts';
import type { Address, Move } from './address.ts';
import type { LifecycleRules, Selection } from './rules.ts';
import type { Action } from './status.ts';
import type { StoredValue } from './stored-value.ts';

/** What a user asks to have done to one stack. The command line executes it at once, and the service stores it as a job. */
export type StackRequest =
  | ApplyRequest
  /** `snapshot` is an id or a name. */
  | { readonly kind: 'restore'; readonly snapshot: string; readonly rollback?: boolean | undefined }
  | { readonly kind: 'rollback' | 'destroy' | 'abandon' | 'check' | 'suspend' | 'resume' }
  /** Deletes one nested stack, by the key of its record. */
  | { readonly kind: 'destroy-nested'; readonly key: string }
  /** Updates the own stack of the group with this key, giving the named members these properties. */
  | {
      readonly kind: 'edit-members';
      readonly key: string;
      readonly properties: readonly (readonly [string, StoredValue])[];
    }
  /** The service chooses the id when it accepts the request, and lets snapshots share a name. */
  | { readonly kind: 'snapshot'; readonly name: string; readonly id?: string | undefined }
  | { readonly kind: 'delete-snapshot'; readonly snapshot: string }
  | {
      readonly kind: 'mark';
      readonly address: Address;
      readonly isHealthy: boolean;
      readonly reason: string;
      readonly replaceEvenWithData?: boolean;
    }
  | { readonly kind: 'protect'; readonly address: Address; readonly isProtected: boolean }
  | ({ readonly kind: 'move' } & Move)
  /** Answers the signals that the stack's scaling policies have kept. */
  | { readonly kind: 'scale' }
  /** Takes the place of a job that the service has cancelled, and records that it was cancelled. */
  | { readonly kind: 'cancel'; readonly action: Action };

/** Creates or updates a stack. */
export interface ApplyRequest extends ApplyPayload {
  readonly kind: 'apply';
  /**
   * The action that the stack's status shows. By default, CREATE for a new stack and UPDATE for any other.
   */
  readonly action?: 'CREATE' | 'UPDATE' | 'ADOPT' | undefined;
  /** If given, these replace the stack's tags. */
  readonly tags?: readonly string[] | undefined;
  /** Go back to the last good state if the run fails. */
  readonly rollback?: boolean | undefined;
  /** Also put right what has been changed in the cloud. */
  readonly fixDrift?: boolean | undefined;
  /** The id of each existing object that joins the stack. */
  readonly imports?: readonly (readonly [Address, string])[] | undefined;
  /** In place of those that the stack has. */
  readonly rules?: LifecycleRules | undefined;
  /** By default, the whole stack. */
  readonly selection?: Selection | undefined;
}

/** The large parts of an `ApplyRequest`. A job stores them apart, so that reading its status decrypts no template. */
export interface ApplyPayload {
  /** The template, environments and parameters. By default, the stack's stored inputs. */
  readonly inputs?: StackInputs | undefined;
  /** The `resources` of Heat's export, whose objects the stack takes over. */
  readonly adopting?: PlainObject | undefined;
}

export type RequestOf<Kind extends StackRequest['kind']> = StackRequest & { readonly kind: Kind };
