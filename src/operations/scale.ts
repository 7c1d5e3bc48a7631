import { Diagnostics, Failure, fail, type Plain } from '../document/index.ts';
import {
  Applier,
  answerAlarm,
  type Operation,
  type OperationOptions,
  oldestAlarm,
  pendingGroup,
  publishMetadata,
  type Run,
  scalingOf,
  tearDown,
} from '../engine/index.ts';
import { makePlan, planRemoval, refuseProtected } from '../plan/index.ts';
import type { NestedType } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { hasBeenReady, namesIn, parentAddress } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { type Nested, Records, reopenNested, Scope, typeNamed, viewStack } from '../tree/index.ts';
import { refuseHarmToOtherStacks } from './guards/other-stacks.ts';
import { isSuspended } from './operate.ts';
import { loadRecords } from './queries/inspect.ts';
import { holdExistingStack, requireStack, storedInputs } from './session/locking.ts';
import { rootScope } from './session/root-scope.ts';
import type { Session } from './session/session.ts';

const BUSY_RETRY_MILLISECONDS = 1000;

/** Answers the signals that a stack's policies have kept, once any other run on it has ended. */
export async function scaleStack(session: Session, name: string, options: OperationOptions): Promise<void> {
  if (!(await hasAlarms(session, name))) return;
  for (;;) {
    try {
      return await holdExistingStack(session, name, options, (operation) => scaleGroups(session, operation));
    } catch (error) {
      const isBusy = error instanceof Failure && error.diagnostics[0]?.code === 'stack-busy';
      if (!isBusy || options.signal?.aborted) throw error;
      await session.clock.sleep(BUSY_RETRY_MILLISECONDS);
    }
  }
}

async function hasAlarms(session: Session, name: string): Promise<boolean> {
  const records = await loadRecords(session, (await requireStack(session, name)).record);
  return pendingGroup(records) !== undefined || (await oldestAlarm(session.store, records)) !== undefined;
}

/** Answers the kept signals in the order that they came. The stack's own status stays as it is. */
export async function scaleGroups(session: Session, operation: Operation): Promise<void> {
  if (isSuspended(operation.stack) || operation.stack.action === 'DELETE') return;
  const errors = new Diagnostics();
  for (;;) {
    const group = pendingGroup(operation.records);
    if (group) {
      await operation.aside((run) => resize(session, run, group)).catch((error) => errors.absorb(error));
      // Only a run that was stopped leaves it pending, for the next one.
      if (pendingGroup(operation.records)?.key === group.key) break;
      continue;
    }
    const alarm = await oldestAlarm(session.store, operation.records);
    if (!alarm) break;
    await answerAlarm(operation, alarm);
  }
  errors.throwIfErrors();
}

/** Adds and removes members. Nothing else changes, whatever an update would do to it. */
async function resize(session: Session, run: Run, group: ResourceRecord): Promise<void> {
  const { journal, records, timer } = run;
  const type = typeNamed(group.type) as NestedType;
  // A saved plan goes by the serial number to tell that it is out of date.
  journal.saveStack({ serial: journal.stack.serial + 1 });
  try {
    await run.perform(group, 'UPDATE', async () => {
      const { scope, nest } = await openGroup(session, run, group, type);
      const leaving = withMembers(group, records, (name) => !scope.blueprint.resources.has(name));
      const refusals = new Diagnostics();
      const removal = await planRemoval(new Records(leaving), run.observer);
      refuseProtected(removal, journal.stack.name, journal.stack.protections, refusals);
      await refuseHarmToOtherStacks(session.store, journal.stack, removal, refusals, { onlyProtected: true });
      refusals.throwIfErrors();

      await addMembers(run, group, scope);
      await tearDown(run, leaving);
      journal.save(group, { data: type.finish?.(nest.data, timer.clock.now()) as Plain });
    });
  } catch (error) {
    const isCancelled = error instanceof Failure && error.diagnostics[0]?.code === 'cancelled';
    if (error instanceof Failure && !isCancelled)
      journal.save(group, { data: scalingOf(group)?.giveUp(group.data) as Plain });
    throw error;
  }
  await publishMetadata(run, group.parentId, () => viewAround(session, run, group));
}

async function openGroup(
  session: Session,
  run: Run,
  group: ResourceRecord,
  type: NestedType,
): Promise<Nested> {
  const parent = await viewAround(session, run, group);
  const resource = parent.blueprint.resources.get(group.name);
  const nested = resource && (await reopenNested(parent, resource, type, group, run.records, 'scale'));
  return nested ?? refuseToScale(group);
}

/** The stack that the group is in, as it stands. */
async function viewAround(session: Session, run: Run, group: ResourceRecord): Promise<Scope> {
  const { stack } = run.journal;
  const root = await rootScope(
    session,
    stack,
    (await storedInputs(session, stack)) as StackInputs,
    run.observer,
  );
  await viewStack(root, run.records);
  const owners = namesIn(parentAddress(group.address));
  return owners.reduce((outer, owner) => outer.nestedScope(owner) ?? refuseToScale(group), root);
}

async function addMembers(run: Run, group: ResourceRecord, whole: Scope): Promise<void> {
  const { surroundings, blueprint, identity, owner } = whole;
  const isMissing = (name: string): boolean => {
    const [member] = run.records.named(String(group.phase.id), name);
    return !member || !hasBeenReady(member.phase);
  };
  const resources = new Map([...blueprint.resources].filter(([name]) => isMissing(name)));
  const scope = (): Scope => new Scope(surroundings, { ...blueprint, resources }, identity, owner);
  const begun = new Records(withMembers(group, run.records, (name) => resources.has(name)));
  const applier = new Applier(run, await makePlan(scope(), begun));
  await applier.build(scope(), group.requires);
  await applier.cleanUp(withMembers(group, run.records, (name) => resources.has(name)));
}

/** The records of the chosen members, and of all that is nested in them. */
function withMembers(
  group: ResourceRecord,
  records: Records,
  isChosen: (name: string) => boolean,
): ResourceRecord[] {
  const members = records.inStack(String(group.phase.id)).filter(({ name }) => isChosen(name));
  return members.flatMap((member) => [member, ...records.within(member)]);
}

function refuseToScale({ address }: ResourceRecord): never {
  return fail('wrong-state', `"${address}" cannot be scaled, since the stack does not match its template.`, {
    hint: 'Bring it up first.',
  });
}
