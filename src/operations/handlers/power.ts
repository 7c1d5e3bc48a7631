import { switchObjects } from '../../engine/index.ts';
import { requireGuests } from '../guards/guest-channels.ts';
import type { Execution } from '../policy.ts';

export function switchPower({ session, operation }: Execution, action: 'SUSPEND' | 'RESUME'): Promise<void> {
  requireGuests(session, operation.records, action);
  return operation.perform(action, (run) => switchObjects(run, action));
}
