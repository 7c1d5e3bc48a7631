import type { PlainObject } from '../document/index.ts';
import type { Address, Move } from './address.ts';
import type { StatusReport } from './status.ts';

/** A root stack. */
export interface StackRecord extends StatusReport {
  readonly id: string;
  readonly name: string;
  /** Counts the operations on it. A saved plan is good for one value. */
  readonly serial: number;
  /** The inputs that it was last asked to match. Absent until its first run begins. */
  readonly revision?: number | undefined;
  /** The inputs that it last matched in full, which a rollback returns to. */
  readonly goodRevision?: number | undefined;
  /** What has been given another address since then, oldest first. */
  readonly moves?: readonly Move[] | undefined;
  /** The moves that runs have applied, oldest first, each with the first revision that has its new address. */
  readonly pastMoves?: readonly (Move & { readonly revision: number })[] | undefined;
  /** Set while a rollback has the records at their addresses from before those moves. */
  readonly movesUndone?: boolean | undefined;
  /** The serial number of the last run that got as far as deleting what it had replaced. */
  readonly builtIn?: number | undefined;
  /** The regions of the services that are not in the stack's own region, by service type. */
  readonly serviceRegions?: Readonly<Record<string, string>> | undefined;
  readonly description?: string | undefined;
  readonly tags: readonly string[];
  /** The addresses that may not be deleted or replaced. `ROOT` stands for the whole stack. */
  readonly protections: readonly Address[];
  /** The parameter values that its last plan found in the cloud. */
  readonly vetted: readonly string[];
  readonly snapshots: readonly Snapshot[];
  readonly createdAt: number;
  readonly updatedAt: number;
  /** The service keeps a deleted stack for its clients to see. */
  readonly deletedAt?: number | undefined;
  /** The job of the service that its status is about. */
  readonly jobId?: string | undefined;
  /** As the service was last asked to run it. */
  readonly settings?: RunSettings | undefined;
}

export interface RunSettings {
  readonly rollback: boolean;
  readonly timeoutMinutes?: number | undefined;
}

export interface Snapshot {
  readonly id: string;
  readonly name: string;
  readonly revision: number;
  readonly complete: boolean;
  readonly createdAt: number;
  /** Listed before any copy is begun, so that none can be lost. */
  readonly parts: readonly SnapshotPart[];
}

export interface SnapshotPart {
  readonly address: Address;
  readonly type: string;
  readonly label: string;
  readonly saved?: PlainObject | undefined;
}

/** The type that a root stack has in its own events. */
export const STACK_TYPE = 'OS::Heat::Stack';
/** Whether no run has begun on the stack. It is then stored only to lock its name. */
export function isNewStack({ revision }: StackRecord): boolean {
  return revision === undefined;
}

/** Whether the stack has every resource of its stored inputs, at the address that they give it. */
export function matchesItsInputs({ revision, goodRevision, moves, action }: StackRecord): boolean {
  return revision === goodRevision && !moves && action !== 'DELETE';
}

export function isSuspended({ action, status }: StackRecord): boolean {
  return action === 'SUSPEND' || (action === 'RESUME' && status !== 'COMPLETE');
}

/** Whether the last run has begun to delete what it replaced, after which there is nothing to roll back to. */
export function isPastRollback({ builtIn, serial }: StackRecord): boolean {
  return builtIn === serial;
}

/** What changes in a stack's record once a run has built the inputs that follow its pending moves. */
export function withMovesApplied({ moves, pastMoves = [], revision = 0 }: StackRecord): Partial<StackRecord> {
  if (!moves) return {};
  return { moves: undefined, pastMoves: [...pastMoves, ...moves.map((move) => ({ ...move, revision }))] };
}
