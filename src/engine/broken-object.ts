import { type DiagnosticCode, Failure } from '../document/index.ts';
import { type Address, addressesDownTo, type StatusReport } from '../state/index.ts';
import type { Records } from '../tree/index.ts';

const IN_ERROR: readonly DiagnosticCode[] = ['server-error', 'volume-error', 'resource-in-error'];

/** The resources from the root down to the object that the cloud put in error, if that is what stopped the run. */
export function brokenObjectIn(error: unknown, records: Records): StatusReport['brokenObject'] {
  const [cause] = error instanceof Failure ? error.diagnostics : [];
  const address = cause && IN_ERROR.includes(cause.code) ? cause.facts?.failedAt : undefined;
  if (address === undefined) return undefined;
  const failed = records.all.filter(({ lastEvent }) => lastEvent.status === 'FAILED');
  return addressesDownTo(address as Address).flatMap((step) => {
    const record = failed.findLast((candidate) => candidate.address === step);
    return record ? [{ name: record.name, action: record.lastEvent.action }] : [];
  });
}
