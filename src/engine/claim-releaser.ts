import { type Dict, fromPlain, identical } from '../document/index.ts';
import { Multimap } from '../graph/index.ts';
import { clash, isBeyondUpdate, type Plan, wantedClaims, withType, withUsers } from '../plan/index.ts';
import type { AnyProps, Claim } from '../resources/index.ts';
import type { ObjectRecord, ResourceRecord } from '../state/index.ts';
import { asObject } from '../state/index.ts';
import { claimsOf, type Desired } from '../tree/index.ts';
import type { ApprovedPlan } from './approved-plan.ts';
import { ObjectDriver } from './objects.ts';
import { type Run, withAddress } from './run.ts';
import { tearDown } from './teardown.ts';

type AnyClaim = Claim<AnyProps>;

/**
 * A replacement is made before the old object goes, but some things only one object can have: an
 * address, a port, a volume. This takes them from holders that the plan changes anyway. A holder
 * that can let go stays alive, so a rollback can give the thing back. Any other is deleted first.
 */
export class ClaimReleaser {
  readonly #run: Run;
  readonly #approved: ApprovedPlan;
  /** By the key of the record that is updated. */
  readonly #updateClaims = new Map<string | undefined, readonly AnyClaim[]>();
  readonly #wanted = new Multimap<string, AnyClaim>();
  /** What the cloud has assigned to objects that the plan deletes first, with the key of each one's record. */
  readonly #assigned = new Multimap<string, { readonly holder: string; readonly claim: AnyClaim }>();

  constructor(run: Run, approved: ApprovedPlan, plan: Plan) {
    this.#run = run;
    this.#approved = approved;
    for (const { action, target, record, updateClaims, assignedClaims = [], givesWay } of plan.steps) {
      if (record && givesWay?.by === 'deletion')
        for (const claim of assignedClaims) this.#assigned.add(claim.key, { holder: record.key, claim });
      if (updateClaims) this.#updateClaims.set(record?.key, updateClaims);
      if (action === 'keep' || !target) continue;
      for (const claim of wantedClaims(withType(target))) this.#wanted.add(claim.key, claim);
    }
  }

  /** @param self The record that is being updated, if any. */
  async releaseFor(desired: Desired, self: ObjectRecord | undefined): Promise<void> {
    const claims = wantedClaims(desired);
    const secured = self?.attempts.length === 0 ? claimsOf(self) : [];
    const needed = [...claims, ...(this.#updateClaims.get(self?.key) ?? [])];
    for (const claim of needed.filter((wanted) => !secured.some((held) => clash(held, wanted)))) {
      for (const holder of this.#run.records.claiming(claim.key)) {
        if (holder.key === self?.key || (await this.#release(holder, claim))) continue;
        await this.#clearAway(holder);
      }
      for (const { holder, claim: held } of this.#assigned.get(claim.key)) {
        if (clash(held, claim)) await this.#clearAway(this.#run.records.get(holder));
      }
    }
    // A port that stops asking for its address would keep it, and another resource is waiting for it.
    for (const held of self ? claimsOf(self) : []) {
      const isHeld = (claim: AnyClaim): boolean => clash(held, claim);
      if (self && !claims.some(isHeld) && [...this.#wanted.get(held.key)].some(isHeld))
        await this.#release(self, held);
    }
  }

  /** Has the holder let go of `wanted`, as far as the plan allows. Answers false if only deleting it can do that. */
  async #release({ key, address }: ObjectRecord, wanted: AnyClaim): Promise<boolean> {
    const { locks, records } = this.#run;
    const letGo = async (): Promise<boolean> => {
      for (;;) {
        const holder = asObject(records.get(key));
        const claim = holder && claimsOf(holder).find((held) => clash(held, wanted));
        if (!holder || !claim || !this.#approved.mayUpdate(holder)) return true;
        if (!claim.release || this.#approved.goesWith(holder)) return false;
        if (await isBeyondUpdate(holder, this.#run.observer)) return false;
        const properties = patched(holder.properties, claim.release);
        if (holder.attempts.length === 0 && identical(properties, holder.properties)) return false;
        await this.#giveUp(holder, claim, properties);
      }
    };
    return locks.hold(key, letGo).catch((error) => {
      throw withAddress(error, address);
    });
  }

  /** The record keeps its status, which may say that it needs more than this. */
  async #giveUp(holder: ObjectRecord, claim: AnyClaim, properties: Dict): Promise<void> {
    const { journal, timer } = this.#run;
    timer.throwIfStopped();
    journal.note(holder, { action: 'UPDATE', status: 'IN_PROGRESS', reason: `Giving up ${claim.key}.` });
    await new ObjectDriver(this.#run, holder, timer).update(properties);
    journal.save(holder, { properties, attempts: [] });
    journal.note(holder, { action: 'UPDATE', status: 'COMPLETE', reason: `Gave up ${claim.key}.` });
  }

  async #clearAway(holder: ResourceRecord | undefined): Promise<void> {
    if (holder && this.#approved.mayDeleteFirst(holder))
      await tearDown(this.#run, this.#withUsers(holder), this.#approved.vanished);
  }

  #withUsers(holder: ResourceRecord): ResourceRecord[] {
    const deletable = this.#run.records.all.filter((record) => this.#approved.mayDeleteFirst(record));
    return withUsers(holder, this.#approved.goesWith(holder), deletable);
  }
}

function patched(properties: Dict, patch: Partial<AnyProps>): Dict {
  const result = new Map(properties);
  for (const [key, value] of Object.entries(patch)) {
    if (value === undefined) result.delete(key);
    else result.set(key, fromPlain(value));
  }
  return result;
}
