import { fail, toJson, toText, type Value } from '../../../document/index.ts';
import type { Context } from '../../kit/index.ts';
import { signalFields } from '../transport/signalling.ts';

/** The reports that guests send to a wait condition's handle, and the wait for enough of them. */

export interface WaitReport {
  readonly status: string;
  readonly reason: Value;
  readonly data: Value;
}

/** The latest report of each sender, by the sender's id. */
export type WaitReports = ReadonlyMap<string, WaitReport>;

export const STATUSES: readonly unknown[] = ['SUCCESS', 'FAILURE'];

/**
 * Reads signals as reports. A signal with no id gets a number, and one that repeats an id replaces the
 * earlier report.
 */
export function latestReports(bodies: readonly Value[]): WaitReports {
  const reports = new Map<string, WaitReport>();
  for (const body of bodies) {
    const number = reports.size + 1;
    const fields = signalFields(body);
    const field = (name: string, otherwise: Value): Value =>
      fields.has(name) ? (fields.get(name) ?? null) : otherwise;
    reports.set(toText(field('id', String(number))), {
      status: toText(field('status', 'SUCCESS')),
      reason: field('reason', `Signal ${number} received`),
      data: field('data', null),
    });
  }
  return reports;
}

/** The `data` attribute: JSON text. */
export function dataOf(reports: WaitReports): string {
  return toJson(new Map([...reports].map(([id, { data }]) => [id, data])));
}

export async function awaitReports(
  { guests }: Context,
  read: () => Promise<WaitReports>,
  count: number,
  seconds: number,
): Promise<void> {
  let successes = 0;
  const enough = await guests.waitFor(
    count === 1 ? 'a signal from a guest' : `${count} signals from guests`,
    async () => {
      const reports = [...(await read()).values()];
      const reasons = reports
        .filter(({ status }) => status === 'FAILURE')
        .map(({ reason }) => toText(reason));
      if (reasons.length > 0) fail('wait-failed', `A guest has reported a failure: ${reasons.join('; ')}`);
      successes = reports.filter(({ status }) => status === 'SUCCESS').length;
      return successes >= count;
    },
    seconds,
  );
  if (enough) return;
  fail('wait-timed-out', `After ${seconds} s, ${successes} of ${count} signals had come.`, {
    hint: '"openstack console log show" on the server may say why.',
  });
}
