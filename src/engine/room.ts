import { type Dict, fromPlain, identical } from '../document/index.ts';
import { claimsOf, clash, type Desired, holds, objectTypeOf, wantedClaims } from '../plan/index.ts';
import type { AnyProps, Claim, ResourceRecord } from '../resources/index.ts';
import type { Allowance } from './allowance.ts';
import { ObjectDriver } from './objects.ts';
import { blame, type Run } from './run.ts';
import { tearDown } from './teardown.ts';

/**
 * A replacement is made before the old object goes, but some things only one object can have: an
 * address, a port, a volume. This takes them from holders that the plan changes anyway. A holder
 * that can let go stays alive, so a rollback can give the thing back. Any other is deleted first.
 * @param self The record that is being updated, if any.
 */
export async function makeRoom(
  run: Run,
  allowance: Allowance,
  desired: Desired,
  self: ResourceRecord | undefined,
): Promise<void> {
  for (const claim of wantedClaims(desired)) {
    for (const holder of run.records.claiming(claim.key)) {
      if (holder.key === self?.key) continue;
      const mustGo = await run.locks
        .hold(holder.key, () => release(run, allowance, holder.key, claim))
        .catch((error) => {
          throw blame(error, holder.address);
        });
      if (mustGo && allowance.mayDelete(holder)) await tearDown(run, withUsers(run, allowance, holder));
    }
  }
}

/** Has the holder let go of `wanted`. Answers true if only deleting it can do that. */
async function release(
  run: Run,
  allowance: Allowance,
  key: string,
  wanted: Claim<AnyProps>,
): Promise<boolean> {
  for (;;) {
    const holder = run.records.get(key);
    const claim = holder && claimsOf(holder).find((held) => clash(held, wanted));
    if (!holder || !claim || !allowance.mayUpdate(holder)) return false;
    if (!claim.release || (await isBroken(run, holder))) return true;
    const properties = patched(holder.properties, claim.release);
    if (holder.attempts.length === 0 && identical(properties, holder.properties)) return true;

    run.timer.throwIfStopped();
    run.journal.note(holder, { action: 'UPDATE', status: 'IN_PROGRESS', reason: `Giving up ${claim.key}.` });
    await new ObjectDriver(run, holder, run.timer).update(properties);
    run.journal.save(holder, { properties, attempts: [] });
    run.journal.note(holder, { action: 'UPDATE', status: 'COMPLETE', reason: `Gave up ${claim.key}.` });
  }
}

async function isBroken(run: Run, holder: ResourceRecord): Promise<boolean> {
  if (holder.status !== 'COMPLETE' && (holder.action === 'CREATE' || holder.action === 'DELETE')) return true;
  const live = await run.observer.read(holder);
  return live === undefined || objectTypeOf(holder)?.fault?.(live) !== undefined;
}

function patched(properties: Dict, patch: Partial<AnyProps>): Dict {
  const result = new Map(properties);
  for (const [key, value] of Object.entries(patch)) {
    if (value === undefined) result.delete(key);
    else result.set(key, fromPlain(value));
  }
  return result;
}

/** The holder, and the doomed objects that must go before it can. */
function withUsers(run: Run, allowance: Allowance, holder: ResourceRecord): ResourceRecord[] {
  const going = new Set([holder]);
  if (!objectTypeOf(holder)?.heldByDependents) return [holder];
  const doomed = run.records.all.filter((record) => record.key !== holder.key && allowance.mayDelete(record));
  for (const held of going) {
    for (const user of doomed) if (holds(user, held)) going.add(user);
  }
  return [...going];
}
