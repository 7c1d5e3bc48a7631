import { fail, fromPlain, type Plain, type PlainObject, toJson, toText } from '../../../document/index.ts';
import type { Context } from '../../kit/index.ts';
import { signalFields } from '../transport/signalling.ts';

/** What guests have told a handle, and the wait for enough of it. */

export interface Report {
  readonly status: string;
  readonly reason: Plain;
  readonly data: Plain;
}

/** By each sender's id. */
export type Reports = ReadonlyMap<string, Report>;

export const STATUSES: readonly unknown[] = ['SUCCESS', 'FAILURE'];

/** A signal with no id is numbered, and one with an id that is taken overwrites. */
export function gather(bodies: readonly Plain[]): Reports {
  const reports = new Map<string, Report>();
  for (const body of bodies) {
    const number = reports.size + 1;
    const {
      id = number,
      status = 'SUCCESS',
      reason = `Signal ${number} received`,
      data = null,
    }: PlainObject = signalFields(body);
    reports.set(shown(id), { status: shown(status), reason, data });
  }
  return reports;
}

export function shown(data: Plain): string {
  return toText(fromPlain(data));
}

/** The `data` attribute: JSON text. */
export function dataOf(reports: Reports): string {
  return toJson(new Map([...reports].map(([id, { data }]) => [id, fromPlain(data)])));
}

export async function awaitReports(
  { guests }: Context,
  read: () => Promise<Reports>,
  count: number,
  seconds: number,
): Promise<void> {
  let successes = 0;
  const enough = await guests.waitFor(async () => {
    const reports = [...(await read()).values()];
    const reasons = reports.filter(({ status }) => status === 'FAILURE').map(({ reason }) => shown(reason));
    if (reasons.length > 0) fail('wait-failed', `A guest has reported a failure: ${reasons.join('; ')}`);
    successes = reports.filter(({ status }) => status === 'SUCCESS').length;
    return successes >= count;
  }, seconds);
  if (enough) return;
  fail('wait-timed-out', `After ${seconds} s, ${successes} of ${count} signals had come.`, {
    hint: '"openstack console log show" on the server may say why.',
  });
}
