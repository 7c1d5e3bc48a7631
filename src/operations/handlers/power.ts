import { switchObjects } from '../../engine/index.ts';
import { requireGuestChannels } from '../guards/guest-channels.ts';
import type { Execution } from '../policy.ts';

export function suspendOrResume(
  { session, operation }: Execution,
  action: 'SUSPEND' | 'RESUME',
): Promise<void> {
  requireGuestChannels(session, operation.records, action);
  return operation.perform(action, (run) => switchObjects(run, action));
}
