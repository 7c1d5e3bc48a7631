import { fail, type Plain } from '../../document/index.ts';
import { Applier, publishMetadata, type Run } from '../../engine/index.ts';
import { makePlan } from '../../plan/index.ts';
import type { NestedType, WithMemberEdits } from '../../resources/index.ts';
import type { RequestOf, ResourceRecord } from '../../state/index.ts';
import { Records, reopenNested, Scope, typeNamed } from '../../tree/index.ts';
import { runGuards } from '../guards/guard.ts';
import { PROTECTION } from '../guards/policies.ts';
import type { Execution } from '../policy.ts';
import { parentScopeOf } from './scale.ts';

/** Changes the properties of chosen members in a group's nested stack. The root's status stays as it is. */
export async function editMembers(execution: Execution, request: RequestOf<'edit-members'>): Promise<void> {
  const { session, operation } = execution;
  const group = operation.records.get(request.key) ?? fail('no-such-stack', 'The group is gone.');
  await operation.aside(async (run) => {
    run.journal.beginRun({ action: 'EDIT', note: `updated the own stack of ${group.address}` });
    await run.perform(group, 'UPDATE', () => updateMembers(execution, run, group, request));
    await publishMetadata(run, group.parentId, () => parentScopeOf(session, run, group));
  });
}

async function updateMembers(
  { session, operation: { contexts } }: Execution,
  run: Run,
  group: ResourceRecord,
  { properties }: RequestOf<'edit-members'>,
): Promise<void> {
  const { journal, records } = run;
  const dataWith = ({ edits }: WithMemberEdits): Plain => ({ ...(group.data as object), edits }) as Plain;
  const fresh = Object.fromEntries(properties.map(([name, given]) => [name, { properties: given }]));
  const data = dataWith({ edits: { ...(group.data as WithMemberEdits).edits, ...fresh } });

  const parent = await parentScopeOf(session, run, group);
  const resource = parent.blueprint.resources.get(group.name);
  const type = typeNamed(group.type) as NestedType;
  const nested = resource && (await reopenNested(parent, resource, type, { ...group, data }, records));
  if (!nested)
    fail('wrong-state', `"${group.address}" cannot be updated, since its root does not match its template.`);

  const { context, blueprint, identity, owner } = nested.scope;
  const scope = (): Scope => new Scope(context, blueprint, identity, owner);
  const options = { forbiddenTypes: session.forbiddenTypes?.() };
  const plan = await makePlan(scope(), new Records(records.within(group)), { is: 'update' }, options);
  await runGuards([PROTECTION], plan, { session, stack: journal.stack, contexts });
  // An edit is kept only once it can be planned, so that a bad one cannot block the root's updates.
  journal.save(group, { data: dataWith(nested.nest.data as WithMemberEdits) });

  const applier = new Applier(run, plan);
  await applier.build(scope(), group.requires);
  await applier.cleanUp(records.within(group));
}
