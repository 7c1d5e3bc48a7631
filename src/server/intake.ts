import { randomUUID } from 'node:crypto';
import { type Dict, EMPTY_DICT, fail, type PlainObject } from '../document/index.ts';
import type { Policy } from '../operations/index.ts';
import {
  admitApply,
  admitDestroy,
  blankStack,
  checkPreconditions,
  checkTags,
  execute,
  heatExportOf,
  inputsOf,
  JOB_POLICY,
  type Session,
  type StackView,
} from '../operations/index.ts';
import type { StackRequest } from '../state/index.ts';
import {
  isPastRollback,
  type Job,
  type Owner,
  type Payload,
  type RunSettings,
  type StackRecord,
  statusText,
} from '../state/index.ts';
import { type RootStack, refuseName } from '../store/index.ts';
import type { StackInputs } from '../template/index.ts';
import { Records } from '../tree/index.ts';
import type { Caller } from './callers.ts';
import type { ServiceCore } from './core.ts';
import { ownerFrom } from './delegation.ts';
import type { JobRunner } from './jobs/runner.ts';
import type { Rights } from './policy/rights.ts';
import { projectIdOf, shownState } from './status.ts';
import type { Trusts } from './trusts.ts';

/** The inputs and settings that a request to create or update asks for. */
export interface StackSpec extends RunSettings {
  readonly inputs: StackInputs;
  readonly tags: readonly string[];
  /** Also put right what has been changed in the cloud. */
  readonly fixDrift?: boolean | undefined;
}

/** Stands in for the records where a request's preconditions concern only the stack itself. */
const NO_RECORDS = new Records([]);

interface Asker {
  readonly caller: Caller;
  readonly rights: Rights;
  readonly session: Session;
}

interface IntakeHost extends ServiceCore {
  readonly worker: JobRunner;
  readonly trusts: Trusts;
}

/** Checks what clients ask of stacks, and stores it as jobs. Each method returns once its job is durable. */
export class Intake {
  constructor(private readonly service: IntakeHost) {}

  /** @param adopting The `resources` of Heat's export, whose objects the new stack takes over. */
  async create(
    { caller, rights, session }: Asker,
    name: string,
    spec: StackSpec,
    adopting?: PlainObject,
  ): Promise<StackRecord> {
    const { config, jobs, worker } = this.service;
    if (caller.token.isSystemScoped) fail('forbidden', 'Creating a stack takes a token of its project.');
    const { inputs, ...settings } = spec;
    const { project } = session.store;
    const blank = blankStack(session, name);
    checkTags(spec.tags);
    await this.requireFreeName(project, name);
    await admitApply(session, blank, inputs);

    const { tags, timeoutMinutes, rollback } = settings;
    // An adoption is never rolled back, because that would delete objects that the stack did not make.
    const request = {
      kind: 'apply',
      action: adopting ? 'ADOPT' : 'CREATE',
      tags,
      rollback: rollback && !adopting,
    } as const;
    const job = this.#job(request, timeoutMinutes);
    const stack = { ...blank, serial: 1, revision: 1, tags, settings: { rollback, timeoutMinutes } };
    const submission = { job, payload: { adopting }, owner: ownerFrom(caller), replacing: [] };
    const most = rights.isAdmin ? Number.POSITIVE_INFINITY : config.limits.stacksPerProject;
    await jobs.found(project, stack, inputs, submission, most);
    worker.wake(stack.id);
    return stack;
  }

  async requireFreeName(project: string, name: string): Promise<void> {
    if ((await this.service.stateReader.stacks({ project, name })).length > 0) refuseName(name);
  }

  /**
   * The latest spec that was accepted for the stack, whether or not it has been applied. A PATCH builds on
   * it.
   */
  async lastSpec(view: StackView): Promise<StackSpec> {
    const { record, jobs } = view.root;
    const job = jobs.findLast(({ request }) => request.kind === 'apply');
    const pending = job && (await this.service.jobs.payload(record.id, job))?.inputs;
    const asked = job?.request.kind === 'apply' ? job.request : undefined;
    return {
      inputs: pending ?? (await inputsOf(view)),
      tags: asked?.tags ?? record.tags,
      rollback: (asked ?? record.settings)?.rollback ?? false,
      timeoutMinutes: (job ?? record.settings)?.timeoutMinutes,
    };
  }

  async update(
    { caller, rights }: Asker,
    view: StackView,
    { inputs, tags, rollback, timeoutMinutes, fixDrift }: StackSpec,
  ): Promise<void> {
    const root = requireRoot(view, 'updated');
    const request = { kind: 'apply', action: 'UPDATE', tags, rollback, fixDrift } as const;
    const check = (jobs: readonly Job[]): void => {
      const stack = { ...root.record, ...shownState({ ...root, jobs }) };
      checkPreconditions(request, { stack, records: NO_RECORDS });
      // Heat takes no update once a deletion has been tried.
      if (stack.action === 'DELETE') refuseIn(stack, 'updated');
    };
    check(root.jobs);
    await requireTypesOf(view, rights);
    const session = isOwnProject(caller, root)
      ? view.session
      : { ...(await this.service.sessionOf(root, undefined)), memory: view.session.memory };
    await admitApply(session, root.record, inputs);
    await this.#takeOver(caller, root, this.#job(request, timeoutMinutes), { inputs }, check);
  }

  /** Updates a group's own stack. */
  async editMembers({ caller, rights }: Asker, view: StackView, request: StackRequest): Promise<void> {
    const { root } = view;
    checkPreconditions(request, { stack: root.record, records: NO_RECORDS });
    if (root.record.action === 'DELETE') refuseIn(root.record, 'updated');
    await requireTypesOf(view, rights);
    await this.#whenIdle(caller, root, request);
  }

  async delete({ caller, rights }: Asker, view: StackView): Promise<void> {
    const { root, owner } = view;
    const request: StackRequest = owner ? { kind: 'destroy-nested', key: owner.key } : { kind: 'destroy' };
    checkPreconditions(request, { stack: root.record, records: NO_RECORDS });
    await requireTypesOf(view, rights);
    await admitDestroy(view);
    if (owner) return this.#whenIdle(caller, root, request);
    const spareToken = isOwnProject(caller, root) ? undefined : caller.token.id;
    await this.#takeOver(caller, root, this.#job(request), { spareToken });
  }

  async cancel({ caller }: Asker, view: StackView, rollback: boolean): Promise<void> {
    const root = requireRoot(view, 'cancelled');
    const { record } = root;
    const { action, status } = shownState(root);
    if (status !== 'IN_PROGRESS' || !(action === 'UPDATE' || (action === 'CREATE' && !rollback)))
      refuseIn({ ...record, action, status }, 'cancelled');
    if (rollback && record.jobId === root.jobs.at(-1)?.id && isPastRollback(record))
      fail('wrong-state', 'The update is already deleting what it replaced, so it cannot be rolled back.');
    await this.#takeOver(
      caller,
      root,
      this.#job(rollback ? { kind: 'rollback' } : { kind: 'cancel', action }),
    );
  }

  /** Accepts a request that needs an idle stack: a check, a suspend, a resume, or work on a snapshot. */
  async submit({ caller, rights }: Asker, view: StackView, request: StackRequest): Promise<void> {
    const root = requireRoot(view, 'checked, suspended, resumed, snapshotted or restored');
    requireIdle(root);
    await requireTypesOf(view, rights);
    checkPreconditions(request, {
      stack: root.record,
      records: await view.records(Number.POSITIVE_INFINITY),
    });
    await this.#whenIdle(caller, root, request);
  }

  /** Accepts a request for a snapshot, and returns the snapshot's id. */
  async snapshot(asker: Asker, view: StackView, name: string | undefined): Promise<string> {
    const most = this.service.config.limits.snapshotsPerStack;
    if (view.root.record.snapshots.length >= most)
      fail('over-limit', `A stack may have at most ${most} snapshots.`);
    const id = randomUUID();
    await this.submit(asker, view, { kind: 'snapshot', id, name: name ?? id });
    return id;
  }

  /** Queues a job that answers the stack's scaling signals, after the jobs that it already has. */
  async adjust(stackId: string): Promise<void> {
    const job = this.#job({ kind: 'scale' });
    await this.service.jobs.submit(stackId, () => ({ job, replacing: [] }));
    this.service.worker.wake(stackId);
  }

  /** Removes a stack from the state, and returns its export. Its objects stay in the cloud. */
  async abandon(view: StackView): Promise<Dict> {
    const root = requireRoot(view, 'abandoned');
    let exported: Dict = EMPTY_DICT;
    const handOver = async (locked: StackView): Promise<void> => {
      exported = await heatExportOf(locked, projectIdOf(root));
    };
    await this.executeAtOnce(view, { kind: 'abandon' }, { ...JOB_POLICY, handOver });
    await this.service.trusts.revoke(root);
    return exported;
  }

  /** Executes a quick request that only changes the state, and so needs no job. */
  async executeAtOnce(
    { root, session }: StackView,
    request: StackRequest,
    policy: Policy = JOB_POLICY,
  ): Promise<void> {
    requireIdle(root);
    // A job keeps the lease for a moment after its outcome shows.
    if (root.jobs.every(({ id }) => id === root.record.jobId)) await this.service.worker.idle(root.record.id);
    await execute(session, root.record.name, request, policy);
  }

  async #takeOver(
    caller: Caller,
    root: RootStack,
    job: Job,
    payload?: Payload,
    check?: (jobs: readonly Job[]) => void,
  ): Promise<void> {
    const { jobs, worker } = this.service;
    await jobs.submit(root.record.id, (stored) => {
      check?.(stored);
      const replacing = stored.filter(({ request }) => request.kind !== 'delete-snapshot');
      return { job, payload, owner: ownerFor(caller, root), replacing };
    });
    worker.interrupt(root.record.id, job);
  }

  async #whenIdle(caller: Caller, root: RootStack, request: StackRequest): Promise<void> {
    const job = this.#job(request);
    await this.service.jobs.submit(root.record.id, (jobs) => {
      requireIdle({ ...root, jobs });
      return { job, owner: ownerFor(caller, root), replacing: [] };
    });
    this.service.worker.wake(root.record.id);
  }

  #job(request: StackRequest, timeoutMinutes?: number): Job {
    const { clock, guests } = this.service;
    return { id: randomUUID(), request, timeoutMinutes, acceptedAt: clock.now(), guestUrls: guests.urls };
  }
}

/** As in Heat, whoever may not use a type may not act on a stack that has a resource of it. */
async function requireTypesOf(view: StackView, rights: Rights): Promise<void> {
  const records = await view.records(Number.POSITIVE_INFINITY);
  for (const type of new Set(records.all.flatMap(({ type, declaredType }) => [type, declaredType])))
    rights.requireType(type);
}

function isOwnProject({ token }: Caller, root: RootStack): boolean {
  return token.project.id === projectIdOf(root);
}

/**
 * The stack's owner after this request, or `undefined` to keep the owner. An administrator's request to
 * another project's stack is done in the owner's name.
 */
function ownerFor(caller: Caller, root: RootStack): Owner | undefined {
  return isOwnProject(caller, root) ? ownerFrom(caller) : undefined;
}

export function requireRoot({ root, owner }: StackView, done: string): RootStack {
  return owner
    ? fail('wrong-state', `A nested stack is ${done} only through its root, "${root.record.name}".`)
    : root;
}

function requireIdle(root: RootStack): void {
  const { action, status } = shownState(root);
  if (status === 'IN_PROGRESS' && root.jobs.length > 0)
    fail('stack-busy', `The stack "${root.record.name}" already has an action (${action}) in progress.`);
}

function refuseIn(stack: StackRecord, done: string): never {
  return fail('wrong-state', `The stack "${stack.name}" cannot be ${done} while it is ${statusText(stack)}.`);
}
