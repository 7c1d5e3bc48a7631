import { Failure } from '../document/index.ts';

/** The ways in which a database fails through no fault of Hearth's, by their diagnostic codes. */
const FAULTS = {
  'state-unreachable': { lead: 'Cannot use' },
  'unwritable-state': {
    lead: 'Cannot write to',
    hint: 'The disk may be full, over a quota or failing. What was stored before is intact. Make room, and run the command again.',
  },
  'read-only-state': {
    lead: 'Cannot change',
    hint: 'Without the right to write, you can still list, show, plan and back up.',
  },
  'damaged-state': { lead: 'There is damage in', hint: 'Restore the state from a backup.' },
} as const;

export type Fault = keyof typeof FAULTS;

/** @param subject Such as `the state in /var/lib/hearth`. */
export function databaseFailure(code: Fault, subject: string, cause: string): Failure {
  const { lead, ...details } = FAULTS[code];
  return new Failure([{ severity: 'error', code, message: `${lead} ${subject}: ${cause}.`, ...details }]);
}
