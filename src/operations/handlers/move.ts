import type { RequestOf } from '../../state/index.ts';
import { moveResource } from '../lifecycle/moving.ts';
import type { Execution } from '../policy.ts';

/** Gives a resource, with all that it nests, another address in the state. The cloud is not touched. */
export function move({ operation: { journal } }: Execution, { from, to }: RequestOf<'move'>): void {
  moveResource(journal, { from, to });
  journal.beginRun({ action: 'MOVE', note: `moved ${from} to ${to}` });
  for (const record of journal.records.all.filter(({ address }) => address === to))
    journal.remark(record, `It was moved here from ${from}.`);
}
