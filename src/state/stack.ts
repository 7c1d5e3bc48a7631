import type { PlainObject } from '../document/index.ts';
import type { Address, Move } from './address.ts';
import type { LifecycleRules } from './rules.ts';
import type { StatusReport } from './status.ts';

/** A root stack. */
export interface StackRecord extends StatusReport {
  readonly id: string;
  readonly name: string;
  /** Counts the runs on the stack. A saved plan is valid only while this stays the same. */
  readonly serial: number;
  /** The revision of the inputs that the stack was last asked to match. Absent until its first run begins. */
  readonly revision?: number | undefined;
  /** The revision of the inputs that the stack last matched in full. A rollback returns to it. */
  readonly goodRevision?: number | undefined;
  /** The moves of resources since `goodRevision` was reached, oldest first. */
  readonly moves?: readonly Move[] | undefined;
  /** The moves that runs have applied, oldest first, each with the first revision that has its new address. */
  readonly pastMoves?: readonly (Move & { readonly revision: number })[] | undefined;
  /** What has gone to another stack since then, or has come from one. */
  readonly transfers?: readonly Transfer[] | undefined;
  /** What `hearth.yaml` has moved or renamed since the last run began. The next run's history tells it. */
  readonly nextRunNote?: string | undefined;
  /** Set while a rollback has the records at their addresses from before those moves. */
  readonly movesUndone?: boolean | undefined;
  /** The serial number of the last run that got as far as deleting what it had replaced. */
  readonly builtIn?: number | undefined;
  /** The regions of the services that are not in the stack's own region, by service type. */
  readonly serviceRegions?: Readonly<Record<string, string>> | undefined;
  /** The keys of the objects that the stack has left in the cloud on purpose. They still bear its mark. */
  readonly releasedKeys?: readonly string[] | undefined;
  /** The keys of the stack's objects that its last recovery found no resource for. */
  readonly leftoverKeys?: readonly string[] | undefined;
  /** Set from a recovery until the next update begins. */
  readonly recovery?: RecoveryGaps | undefined;
  readonly description?: string | undefined;
  readonly tags: readonly string[];
  /** The addresses that may not be deleted or replaced. `ROOT` stands for the whole stack. */
  readonly protections: readonly Address[];
  readonly rules?: LifecycleRules | undefined;
  /** The parameter values that its last plan found in the cloud. */
  readonly vetted: readonly string[];
  readonly snapshots: readonly Snapshot[];
  readonly createdAt: number;
  readonly updatedAt: number;
  /** When the service deleted the stack. The record stays for a while, so that clients can still read it. */
  readonly deletedAt?: number | undefined;
  /** The id of the service's job that the stack's status describes. */
  readonly jobId?: string | undefined;
  /** The settings of the latest request to the service, which later requests may inherit. */
  readonly settings?: RunSettings | undefined;
  /** For an adopted stack: the projects that Heat made for its guests' users, in the stack domain. */
  readonly heatUserProjects?: readonly string[] | undefined;
}

/** What a recovery could not establish. */
export interface RecoveryGaps {
  /** The keys of the records whose objects only fit the template. */
  readonly likelyKeys: readonly string[];
  /** What is lost, such as "its value", by record key. */
  readonly lostSecrets: Readonly<Record<string, string>>;
  /** The time of the state or backup that it started from, or 0. A later backup may hold the lost secrets. */
  readonly startedFrom: number;
}

/** A resource's passage between two stacks, as one of them sees it. */
export interface Transfer {
  readonly direction: 'in' | 'out';
  readonly address: Address;
  /** The other stack's name. */
  readonly stack: string;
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
  /**
   * The copies that make up the snapshot. Each is listed before it is begun, so that a crash cannot lose one.
   */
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
export function matchesItsInputs({ revision, goodRevision, moves, transfers, action }: StackRecord): boolean {
  return revision === goodRevision && !moves && !transfers && action !== 'DELETE';
}

/** Whether a recovery left secrets lost, and no update has gone on without them yet. */
export function lacksSecrets({ recovery }: StackRecord): boolean {
  return Object.keys(recovery?.lostSecrets ?? {}).length > 0;
}

/** The time up to which the state has all the stack's secrets. */
export function hasSecretsUntil(stack: StackRecord): number {
  return stack.recovery && lacksSecrets(stack) ? stack.recovery.startedFrom : stack.updatedAt;
}

export function hasProtections({ protections, rules }: StackRecord): boolean {
  return protections.length > 0 || Boolean(rules?.protect?.length);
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

/** Whether a run has left the stack short of its inputs, with an earlier good state still to go back to. */
export function canRollBack(stack: StackRecord): boolean {
  const { revision, goodRevision, action, status } = stack;
  if (goodRevision === undefined || action === 'DELETE') return false;
  const hasFailed = status !== 'COMPLETE' && ['UPDATE', 'RESTORE', 'ROLLBACK'].includes(action);
  return revision !== goodRevision || (hasFailed && !isPastRollback(stack));
}
