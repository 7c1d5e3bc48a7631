import type { Diagnostics } from '../document/index.ts';
import { Multimap } from '../graph/index.ts';
import { type AnyProps, type Claim, LATER } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import type { Desired } from '../tree/index.ts';
import { claimsOf, knownProps, mentions, objectTypeOf, valuesAt } from '../tree/index.ts';
import { removesObject, type Step } from './plan.ts';
import { withType } from './target.ts';

type AnyClaim = Claim<AnyProps>;

export function wantedClaims({
  type,
  properties,
  externalId,
}: Pick<Desired, 'type' | 'properties' | 'externalId'>): AnyClaim[] {
  if (type.kind !== 'object' || !type.planning?.claims || externalId !== null) return [];
  const props = knownProps(type, properties);
  return props
    ? type.planning
        .claims(props)
        .filter(({ key, place = {} }) => !key.includes(LATER) && !Object.values(place).includes(LATER))
    : [];
}

export function clash(left: AnyClaim, right: AnyClaim): boolean {
  if (left.isPartial && right.isPartial) return false;
  if (left.key !== right.key || placesAgree(left, right) === false) return false;
  return !left.range || !right.range || (left.range[0] <= right.range[1] && right.range[0] <= left.range[1]);
}

/**
 * Whether two claims are on the same network or subnet. `undefined` if that cannot be told, as when one names
 * only a network and the other only a subnet.
 */
function placesAgree({ place: left }: AnyClaim, { place: right }: AnyClaim): boolean | undefined {
  if (!left || !right) return true;
  const common = Object.keys(left).filter((part) => left[part] && right[part]);
  return common.length > 0 ? common.every((part) => left[part] === right[part]) : undefined;
}

/** Whether the cloud would refuse to delete `held` while `user` is as it is. */
export function holds(user: ResourceRecord, held: ResourceRecord): boolean {
  const type = objectTypeOf(user);
  if (!type?.create || user.phase.id === undefined || !user.requires.includes(held.key)) return false;
  if (mentions(user.properties, held.phase.id)) return true;
  return (type.planning?.after ?? []).some(({ type: heldType, sharing }) => {
    if (heldType !== held.type || !sharing) return false;
    const theirs = valuesAt(held.properties, sharing.theirs);
    return valuesAt(user.properties, sharing.own).some(
      (value) => value !== undefined && theirs.includes(value),
    );
  });
}

/**
 * The records that must be deleted for `holder` to go: itself, the object that the cloud deletes it with, and
 * their users.
 * @param deletable The objects that the plan deletes in any case.
 */
export function withUsers(
  holder: ResourceRecord,
  goesWith: ResourceRecord | undefined,
  deletable: readonly ResourceRecord[],
): ResourceRecord[] {
  const first = [holder, ...deletable.filter(({ key }) => key === goesWith?.key)];
  if (!first.some((record) => objectTypeOf(record)?.deletion?.heldByDependents)) return first;
  const going = new Map(first.map((record) => [record.key, record]));
  for (const held of going.values()) {
    for (const user of deletable) if (!going.has(user.key) && holds(user, held)) going.set(user.key, user);
  }
  return [...going.values()];
}

/** Refuses a plan in which a resource needs an exclusive claim that can never be freed for it. */
export function checkClaims(steps: readonly Step[], diagnostics: Diagnostics): void {
  const held = new Multimap<string, { readonly record: ResourceRecord; readonly claim: AnyClaim }>();
  for (const { record } of steps.filter(removesObject)) {
    if (!record || !objectTypeOf(record)?.deletion?.heldByDependents) continue;
    for (const claim of claimsOf(record)) if (!claim.release) held.add(claim.key, { record, claim });
  }

  const wanted = new Multimap<string, { readonly step: Step; readonly claim: AnyClaim }>();
  for (const step of steps) {
    const { target, span } = step;
    if (!target || target.isConditional) continue;
    for (const claim of wantedClaims(withType(target))) {
      const rival = [...wanted.get(claim.key)].find(
        (other) => other.step !== step && clash(claim, other.claim) && placesAgree(claim, other.claim),
      );
      if (rival && !claim.sometimesShared) {
        diagnostics.error(
          'claimed-twice',
          `"${rival.step.address}" and "${step.address}" both need ${claim.key}.`,
          { span },
        );
      }
      wanted.add(claim.key, { step, claim });

      if (!step.certain) continue;
      for (const { record } of [...held.get(claim.key)].filter((holder) => clash(claim, holder.claim))) {
        const user = steps.find(
          (other) => other.record && !removesObject(other) && holds(other.record, record),
        );
        if (!user) continue;
        const message = `"${step.address}" needs ${claim.key}, so the old "${record.address}" must go first, but "${user.address}" still uses it.`;
        diagnostics.error('impossible-change', message, {
          span,
          hint: `Move or remove "${user.address}" in one update, and make this change in the next.`,
        });
      }
    }
  }
}
