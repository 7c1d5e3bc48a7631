import type { Diagnostics, Dict } from '../../document/index.ts';
import { destroyedBy, type Plan, withType } from '../../plan/index.ts';
import { unreachableGuest } from '../../resources/index.ts';
import { asObject, type ResourceRecord } from '../../state/index.ts';
import { objectTypeOf, type Records } from '../../tree/index.ts';
import type { Session } from '../session/session.ts';
import type { GuardContext } from './guard.ts';

/** Refuses a plan that would deploy to a server whose guest cannot fetch the deployment. */
export function checkDeployments(plan: Plan, { session }: GuardContext, diagnostics: Diagnostics): void {
  const gapOf = gapFinder(
    session,
    plan.steps.flatMap(({ record }) => record ?? []),
  );
  for (const step of plan.steps) {
    const { action, address, span, target } = step;
    const leaving = destroyedBy(step);
    const skipped = leaving && deploysOn(leaving, 'DELETE') && gapOf(leaving.properties);
    if (skipped)
      diagnostics.warn(
        'guests-cannot-reach',
        `The DELETE action of "${address}" will not run. ${skipped.message}`,
        { span },
      );

    if (!target || action === 'keep') continue;
    const { type, properties } = withType(target);
    const gap = type.kind === 'object' && type.software?.isDeployment && gapOf(properties);
    if (gap)
      diagnostics.error('guests-cannot-reach', `"${address}" cannot be deployed. ${gap.message}`, {
        span,
        remedy: gap.remedy,
      });
  }
}

/** The same for the deployments that run when a stack is suspended or resumed. */
export function checkDeploymentsOn(
  action: string,
  session: Session,
  records: Records,
  diagnostics: Diagnostics,
): void {
  const gapOf = gapFinder(session, records.all);
  for (const { properties } of records.all.filter((record) => deploysOn(record, action))) {
    const gap = gapOf(properties);
    if (gap) diagnostics.error('guests-cannot-reach', gap.message, { remedy: gap.remedy });
  }
}

function deploysOn(record: ResourceRecord, action: string): boolean {
  const actions = record.properties.get('actions');
  return (
    Boolean(objectTypeOf(record)?.software?.isDeployment) &&
    Array.isArray(actions) &&
    actions.includes(action)
  );
}

/** Makes a function that takes a deployment's properties, and finds why its server cannot be reached. */
function gapFinder(
  { guests = {} }: Session,
  records: readonly ResourceRecord[],
): (deployment: Dict) => ReturnType<typeof unreachableGuest> {
  const byId = new Map<unknown, ResourceRecord>(records.map((record) => [record.phase.id, record]));
  return (deployment) => {
    const server = asObject(byId.get(deployment.get('server')));
    return server && unreachableGuest(server, guests);
  };
}
