import { type Diagnostics, Failure } from '../../document/index.ts';
import type { Service } from '../../openstack/index.ts';
import type { Plan } from '../../plan/index.ts';
import { isNewStack } from '../../state/index.ts';
import type { GuardContext } from './guard.ts';

interface ListedStack {
  readonly stack_name: string;
  readonly stack_status: string;
  readonly project?: string;
}

/** For a stack with no state: refuses to build it a second time, beside Heat's stack of that name. */
export async function checkNotInHeat(
  _plan: Plan,
  context: GuardContext,
  diagnostics: Diagnostics,
): Promise<void> {
  if (!isNewStack(context.stack)) return;
  const { cloud } = context.session;
  const { name } = context.stack;
  const heat = cloud.remotes.heatIfAvailable;
  const stack = await findNamesake(heat, name, cloud.identity.projectId);
  if (!stack || (await isHearth(heat))) return;
  diagnostics.error('exists-in-heat', `Heat has a stack "${name}" in this project (${stack.stack_status}).`, {
    hint: `To take it over, run "hearth adopt ${name}". To build a second copy beside it, add --ignore-existing.`,
  });
}

async function findNamesake(
  heat: Service,
  name: string,
  projectId: string,
): Promise<ListedStack | undefined> {
  const query = { name, show_hidden: true };
  const stacks = await unlessUnanswered(heat.list<ListedStack>(['stacks'], 'stacks', { query }));
  // An administrator is shown every project's stacks, and MySQL compares names without regard to case.
  return stacks?.find(
    ({ stack_name, stack_status, project = projectId }) =>
      stack_name === name && project === projectId && stack_status !== 'DELETE_COMPLETE',
  );
}

async function isHearth(heat: Service): Promise<boolean> {
  const build = await unlessUnanswered(heat.get<{ api?: { revision?: string } } | null>(['build_info']));
  return build?.api?.revision?.startsWith('hearth ') ?? false;
}

/**
 * Turns a failed request to Heat into `undefined`. Hearth does not need Heat, so one that is absent or broken
 * must not stop a run.
 */
function unlessUnanswered<T>(request: Promise<T>): Promise<T | undefined> {
  return request.catch((error) => {
    if (error instanceof Failure) return undefined;
    throw error;
  });
}
