import { isDeepStrictEqual } from 'node:util';
import { fail } from '../../document/index.ts';
import type { StackRecord } from '../../state/index.ts';
import { objectTypeOf, type Records } from '../../tree/index.ts';
import { destinationOf } from '../session/destination.ts';
import { observerFor } from '../session/root-scope.ts';
import type { Session } from '../session/session.ts';

/** Whether the settings send a service to another region than they did when the stack was last locked. */
export function hasOtherServiceRegions(session: Session, { serviceRegions = {} }: StackRecord): boolean {
  return !isDeepStrictEqual(serviceRegions, destinationOf(session).serviceRegions);
}

/**
 * Refuses a stack whose objects are not in their services' new regions. A run would forget those objects, and
 * make new ones.
 */
export async function refuseObjectsOutOfReach(
  session: Session,
  stack: StackRecord,
  records: Records,
): Promise<void> {
  const observer = observerFor(session, stack, records);
  for (const record of records.all) {
    if (record.phase.id === undefined || !objectTypeOf(record)?.read) continue;
    if ((await observer.read(record)) !== undefined) continue;
    const earlier = Object.entries(stack.serviceRegions ?? {}).map(
      ([service, region]) => `${service.replaceAll('-', '_')}_region_name: ${region}`,
    );
    fail(
      'wrong-region',
      `"${record.address}" is not found, and a service's region has changed since the last run.`,
      {
        hint: `Use the settings that "${stack.name}" was built with: ${earlier.join(', ') || 'no <service>_region_name'}.`,
      },
    );
  }
}
