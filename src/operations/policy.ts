import type { Diagnostic } from '../document/index.ts';
import type { Operation } from '../engine/index.ts';
import type { Guard } from './guards/guard.ts';
import type { Preview, Proposal, UpdateProposal } from './proposal.ts';
import type { StackView } from './queries/stack-view.ts';
import type { Session } from './session/session.ts';

/** How a front wants its requests treated. It is all that differs between the command line and the service. */
export interface Policy {
  /** Any of them can refuse a plan before anything changes. */
  readonly guards: readonly Guard[];
  /**
   * The guards for a rollback's plan, which nobody sees. They judge only what is older than the failed run.
   */
  readonly rollbackGuards: readonly Guard[];
  /**
   * Sees the plan once the guards have passed it, and throws to refuse it. Without this, nobody reads the plan:
   * it is made after the run has begun, so that its errors show in the stack's status.
   */
  approve?(proposal: Proposal): void | Promise<void>;
  /**
   * Gets a view of the locked stack before it is abandoned, as for an export. If it throws, the stack is
   * kept.
   */
  handOver?(view: StackView): Promise<void>;
  /** A deleted stack stays in the state, for clients to see. */
  readonly keepsDeleted?: boolean;
  /** The front deletes a stack's trust itself, since it can act for the user who made the trust. */
  readonly revokesTrusts?: boolean;
  /** As in Heat, a `pre-update` hook holds up even a resource that does not change. */
  readonly pausesAtEveryHook?: boolean;
}

/** What a request's handler works with. */
export interface Execution {
  readonly session: Session;
  readonly operation: Operation;
  readonly policy: Policy;
  /** The plan for an apply, if it has been made and approved under this operation's lock. */
  readonly approved?: UpdateProposal | undefined;
  /** Awaited before a run deletes what it has replaced or no longer wants, if there is anything to delete. */
  beforeDeleting?(): Promise<void>;
}

/** The result of a request. */
export interface Outcome {
  /** The plan that was approved, if one was. */
  readonly preview?: Preview | undefined;
  /** Problems that came up after the request had succeeded. */
  readonly warnings?: readonly Diagnostic[] | undefined;
}
