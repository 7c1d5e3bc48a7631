import { Diagnostics, Failure, fail, type Plain } from '../../document/index.ts';
import {
  Applier,
  answerAlarm,
  type Operation,
  oldestAlarm,
  pendingGroup,
  publishMetadata,
  type Run,
  scalingOf,
  tearDown,
} from '../../engine/index.ts';
import { makePlan } from '../../plan/index.ts';
import type { NestedType } from '../../resources/index.ts';
import type { ResourceRecord } from '../../state/index.ts';
import { hasBeenReady, isSuspended, namesIn, parentAddress } from '../../state/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { type Nested, Records, reopenNested, resolveStored, Scope, typeNamed } from '../../tree/index.ts';
import { PROTECTION } from '../guards/policies.ts';
import { planDeletion } from '../planning.ts';
import { rootScope } from '../session/root-scope.ts';
import type { Session } from '../session/session.ts';
import { storedInputs } from '../session/stored-stack.ts';

/** Answers the stored scaling signals in the order that they came. The stack's own status does not change. */
export async function scaleGroups(session: Session, operation: Operation): Promise<void> {
  if (isSuspended(operation.stack) || operation.stack.action === 'DELETE') return;
  const errors = new Diagnostics();
  for (;;) {
    const group = pendingGroup(operation.records);
    if (group) {
      await operation.aside((run) => resize(session, run, group)).catch((error) => errors.absorb(error));
      // The group is still pending only if the run was stopped. The next run takes it up.
      if (pendingGroup(operation.records)?.key === group.key) break;
      continue;
    }
    const alarm = await oldestAlarm(session.store, operation.records);
    if (!alarm) break;
    await answerAlarm(operation, alarm);
  }
  errors.throwIfErrors();
}

/** Adds and removes a group's members. Nothing else changes, even if an update would change it. */
async function resize(session: Session, run: Run, group: ResourceRecord): Promise<void> {
  const { journal, records, timer } = run;
  const type = typeNamed(group.type) as NestedType;
  journal.beginRun({ action: 'SCALE', note: `scaled ${group.address}` });
  try {
    await run.perform(group, 'UPDATE', async () => {
      const { scope, nest } = await openGroup(session, run, group, type);
      const leaving = withMembers(group, records, (name) => !scope.blueprint.resources.has(name));
      await planDeletion({
        session,
        stack: journal.stack,
        records: new Records(leaving),
        guards: [PROTECTION],
      });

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
  await publishMetadata(run, group.parentId, () => parentScopeOf(session, run, group));
}

async function openGroup(
  session: Session,
  run: Run,
  group: ResourceRecord,
  type: NestedType,
): Promise<Nested> {
  const parent = await parentScopeOf(session, run, group);
  const resource = parent.blueprint.resources.get(group.name);
  const nested = resource && (await reopenNested(parent, resource, type, group, run.records, 'scale'));
  return nested ?? refuseToScale(group);
}

/** The scope of the stack that holds the group, with its current objects. */
export async function parentScopeOf(session: Session, run: Run, group: ResourceRecord): Promise<Scope> {
  const { stack } = run.journal;
  const root = await rootScope(
    session,
    stack,
    (await storedInputs(session, stack)) as StackInputs,
    run.observer,
  );
  await resolveStored(root, run.records);
  const owners = namesIn(parentAddress(group.address));
  return owners.reduce((outer, owner) => outer.nestedScope(owner) ?? refuseToScale(group), root);
}

async function addMembers(run: Run, group: ResourceRecord, whole: Scope): Promise<void> {
  const { context, blueprint, identity, owner } = whole;
  const isMissing = (name: string): boolean => {
    const [member] = run.records.named(String(group.phase.id), name);
    return !member || !hasBeenReady(member.phase);
  };
  const resources = new Map([...blueprint.resources].filter(([name]) => isMissing(name)));
  const scope = (): Scope => new Scope(context, { ...blueprint, resources }, identity, owner);
  const begun = new Records(withMembers(group, run.records, (name) => resources.has(name)));
  const applier = new Applier(run, await makePlan(scope(), begun, { is: 'scale' }));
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
