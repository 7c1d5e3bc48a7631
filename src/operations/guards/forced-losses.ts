import type { Diagnostics } from '../../document/index.ts';
import { Causes, type Plan } from '../../plan/index.ts';

/**
 * Refuses to replace a server, or anything else that holds data, only because it uses an object that Hearth
 * replaces where Heat would try an update. Nobody who makes such a change expects to lose a disk.
 */
export function refuseForcedLosses({ steps }: Plan, _context: unknown, found: Diagnostics): void {
  const sparing = new Map(
    steps.flatMap(({ address, differences }) =>
      differences
        .filter(({ sparesUsers }) => sparesUsers)
        .map(({ key }) => [address as string, key] as const),
    ),
  );
  if (sparing.size === 0) return;
  const causes = new Causes(steps);
  for (const step of steps) {
    const { address, action, reason, losses = [], span } = step;
    const cause = action === 'replace' && !reason && losses.length > 0 ? causes.of(step) : undefined;
    if (!cause || !sparing.has(cause.resource)) continue;
    found.error(
      'blocked',
      `A new "${sparing.get(cause.resource)}" replaces "${cause.resource}", which would replace "${address}" and erase its disk.`,
      {
        span,
        hint: `To have it replaced, add the new object under another name, and give that in "${cause.property}".`,
      },
    );
  }
}
