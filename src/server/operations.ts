import { randomUUID } from 'node:crypto';
import { type Dict, fail, type PlainObject } from '../document/index.ts';
import {
  blankStack,
  checkTags,
  forgetStack,
  heatExportOf,
  inputsOf,
  isSuspended,
  refuseIfProtected,
  refuseIfSuspended,
  type StackView,
  snapshotWithId,
  vetDeletion,
  vetRequest,
} from '../operations/index.ts';
import { type RunSettings, type StackRecord, statusText } from '../state/index.ts';
import { type Entry, type Job, type Owner, type Payload, refuseName, type Task } from '../store/index.ts';
import type { StackInputs } from '../template/index.ts';
import { type Caller, hasRole } from './callers.ts';
import { ownerFrom } from './delegation.ts';
import type { UserCall } from './route.ts';
import type { Service } from './service.ts';
import { projectIdOf, shownState } from './status.ts';

/** What a stack should become. */
export interface Wish extends RunSettings {
  readonly inputs: StackInputs;
  readonly tags: readonly string[];
}

type Asker = Pick<UserCall, 'caller' | 'session'>;

/** Checks what clients ask of stacks, and stores it as jobs. Each method returns once its job is durable. */
export class Operations {
  constructor(private readonly service: Service) {}

  /** @param adopting The `resources` of an export, whose objects it takes over. */
  async create(
    { caller, session }: Asker,
    name: string,
    wish: Wish,
    adopting?: PlainObject,
  ): Promise<StackRecord> {
    const { config, jobs, worker } = this.service;
    const { inputs, ...settings } = wish;
    const { project } = session.store;
    const blank = blankStack(session, name);
    checkTags(wish.tags);
    await this.requireFreeName(project, name);
    await vetRequest(session, blank, inputs);

    const { tags, timeoutMinutes, rollback } = settings;
    // Undoing an adoption would delete objects that the stack did not make.
    const job = this.#job(
      adopting ? { ...settings, kind: 'ADOPT', rollback: false } : { ...settings, kind: 'CREATE' },
    );
    const stack = { ...blank, serial: 1, revision: 1, tags, settings: { rollback, timeoutMinutes } };
    const submission = { job, payload: { adopting }, owner: ownerFrom(caller), replacing: [] };
    const most = hasRole(caller, 'admin') ? Number.POSITIVE_INFINITY : config.limits.stacksPerProject;
    await jobs.found(project, stack, inputs, submission, most);
    worker.wake(stack.id);
    return stack;
  }

  async requireFreeName(project: string, name: string): Promise<void> {
    if ((await this.service.directory.stacks({ project, name })).length > 0) refuseName(name);
  }

  /** What the stack is on its way to, or has reached. A PATCH builds on it. */
  async lastWish(view: StackView): Promise<Wish> {
    const { record, jobs } = view.root;
    const job = jobs.findLast((one) => 'rollback' in one);
    const pending = job && (await this.service.jobs.payload(record.id, job))?.inputs;
    const { rollback = false, timeoutMinutes } = job ?? record.settings ?? {};
    return {
      inputs: pending ?? (await inputsOf(view)),
      tags: (job ?? record).tags,
      rollback,
      timeoutMinutes,
    };
  }

  async update(caller: Caller, view: StackView, { inputs, ...settings }: Wish): Promise<void> {
    const root = requireRoot(view, 'updated');
    checkTags(settings.tags);
    const check = (jobs: readonly Job[]): void => {
      const stack = { ...root.record, ...shownState({ ...root, jobs }) };
      refuseIfSuspended(stack);
      if (stack.action === 'DELETE') refuseIn(stack, 'updated');
    };
    check(root.jobs);
    const session = isOwnProject(caller, root)
      ? view.session
      : { ...(await this.service.sessionOf(root, undefined)), memory: view.session.memory };
    await vetRequest(session, root.record, inputs);
    await this.#takeOver(caller, root, { ...settings, kind: 'UPDATE' }, { inputs }, check);
  }

  async delete(caller: Caller, view: StackView): Promise<void> {
    const { root, owner } = view;
    refuseIfProtected(root.record);
    await vetDeletion(view);
    if (owner) return this.#whenIdle(caller, root, { kind: 'delete-nested', ownerKey: owner.key });
    const spareToken = isOwnProject(caller, root) ? undefined : caller.token.id;
    await this.#takeOver(caller, root, { kind: 'DELETE' }, { spareToken });
  }

  async cancel(caller: Caller, view: StackView, rollback: boolean): Promise<void> {
    const root = requireRoot(view, 'cancelled');
    const { record } = root;
    const { action, status } = shownState(root);
    if (status !== 'IN_PROGRESS' || !(action === 'UPDATE' || (action === 'CREATE' && !rollback)))
      refuseIn({ ...record, action, status }, 'cancelled');
    if (rollback && record.jobId === root.jobs.at(-1)?.id && record.builtIn === record.serial)
      fail('wrong-state', 'The update is already deleting what it replaced, so it cannot be rolled back.');
    await this.#takeOver(caller, root, rollback ? { kind: 'ROLLBACK' } : { kind: 'cancel', action });
  }

  async act(caller: Caller, view: StackView, kind: 'CHECK' | 'SUSPEND' | 'RESUME'): Promise<void> {
    const root = requireRoot(view, 'checked, suspended or resumed');
    requireIdle(root);
    if (kind === 'CHECK') refuseIfSuspended(root.record);
    if (kind === 'SUSPEND') requireBuilt(root.record, 'suspended');
    if (kind === 'RESUME' && !isSuspended(root.record) && root.record.action !== 'RESUME')
      refuseIn(root.record, 'resumed');
    await this.#whenIdle(caller, root, { kind });
  }

  /** Gives the snapshot's id. */
  async snapshot(caller: Caller, view: StackView, name: string | undefined): Promise<string> {
    const root = requireRoot(view, 'snapshotted');
    const most = this.service.config.limits.snapshotsPerStack;
    requireIdle(root);
    refuseIfSuspended(root.record);
    requireBuilt(root.record, 'snapshotted');
    if (root.record.snapshots.length >= most)
      fail('over-limit', `A stack may have at most ${most} snapshots.`);
    const snapshotId = randomUUID();
    await this.#whenIdle(caller, root, { kind: 'SNAPSHOT', snapshotId, name: name ?? snapshotId });
    return snapshotId;
  }

  async restore(caller: Caller, view: StackView, snapshotId: string): Promise<void> {
    const root = requireRoot(view, 'restored');
    if (!snapshotWithId(root.record, snapshotId).complete)
      fail('wrong-state', 'The snapshot is not complete, so it can only be deleted.');
    refuseIfSuspended(root.record);
    await this.#whenIdle(caller, root, { kind: 'RESTORE', snapshotId });
  }

  async discardSnapshot(caller: Caller, view: StackView, snapshotId: string): Promise<void> {
    const root = requireRoot(view, 'snapshotted');
    snapshotWithId(root.record, snapshotId);
    await this.#whenIdle(caller, root, { kind: 'discard-snapshot', snapshotId });
  }

  /** Has the stack brought into line with its stored inputs, once whatever it is doing has ended. */
  async adjust(stackId: string): Promise<void> {
    const job = this.#job({ kind: 'adjust' });
    await this.service.jobs.submit(stackId, () => ({ job, replacing: [] }));
    this.service.worker.wake(stackId);
  }

  /** Forgets a stack, and gives its export. Its objects stay in the cloud. */
  async abandon(view: StackView): Promise<Dict> {
    const root = requireRoot(view, 'abandoned');
    const exported = await this.exclusively(root, () =>
      forgetStack(view.session, root.record.name, () => heatExportOf(view, projectIdOf(root))),
    );
    await this.service.trusts.revoke(root);
    return exported;
  }

  /** For quick work that takes the lease itself. */
  async exclusively<T>(root: Entry, work: () => Promise<T>): Promise<T> {
    requireIdle(root);
    // A job keeps the lease for a moment after its outcome shows.
    if (root.jobs.every(({ id }) => id === root.record.jobId)) await this.service.worker.idle(root.record.id);
    return work();
  }

  async #takeOver(
    caller: Caller,
    root: Entry,
    task: Task,
    payload?: Payload,
    check?: (jobs: readonly Job[]) => void,
  ): Promise<void> {
    const { jobs, worker } = this.service;
    const job = this.#job(task);
    await jobs.submit(root.record.id, (stored) => {
      check?.(stored);
      const replacing = stored.filter(({ kind }) => kind !== 'discard-snapshot');
      return { job, payload, owner: ownerFor(caller, root), replacing };
    });
    worker.interrupt(root.record.id, job);
  }

  async #whenIdle(caller: Caller, root: Entry, task: Task): Promise<void> {
    const job = this.#job(task);
    await this.service.jobs.submit(root.record.id, (jobs) => {
      requireIdle({ ...root, jobs });
      return { job, owner: ownerFor(caller, root), replacing: [] };
    });
    this.service.worker.wake(root.record.id);
  }

  #job(task: Task): Job {
    const { clock, guests } = this.service;
    return { ...task, id: randomUUID(), acceptedAt: clock.now(), guestUrls: guests.urls };
  }
}

function isOwnProject({ token }: Caller, root: Entry): boolean {
  return token.project.id === projectIdOf(root);
}

/** What an administrator asks of another project's stack is done in its owner's name. */
function ownerFor(caller: Caller, root: Entry): Owner | undefined {
  return isOwnProject(caller, root) ? ownerFrom(caller) : undefined;
}

export function requireRoot({ root, owner }: StackView, done: string): Entry {
  return owner
    ? fail('wrong-state', `A nested stack is ${done} only through its root, "${root.record.name}".`)
    : root;
}

function requireIdle(root: Entry): void {
  const { action, status } = shownState(root);
  if (status === 'IN_PROGRESS' && root.jobs.length > 0)
    fail('stack-busy', `The stack "${root.record.name}" already has an action (${action}) in progress.`);
}

function requireBuilt(stack: StackRecord, done: string): void {
  if (stack.revision !== stack.goodRevision || stack.moves || stack.action === 'DELETE')
    refuseIn(stack, done);
}

function refuseIn(stack: StackRecord, done: string): never {
  return fail('wrong-state', `The stack "${stack.name}" cannot be ${done} while it is ${statusText(stack)}.`);
}
