import {
  containsUnknown,
  type Dict,
  fromPlain,
  identical,
  isDict,
  isList,
  type Value,
} from '../document/index.ts';
import {
  type AnyProps,
  type Deviation,
  hasKnownShape,
  propertyAt,
  type Verdict,
} from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { isTemplateName, type Secrecy } from '../template/index.ts';
import type { Desired } from '../tree/index.ts';
import { type DeployableType, FRESH_ID, formsOf, holdsData, knownProps, propsOf } from '../tree/index.ts';
import { secrecyOfDeviation } from './drift.ts';

/** An object that might serve for a resource, with the cloud's view of it. */
export interface Candidate {
  readonly record: ResourceRecord;
  readonly live: unknown;
  readonly vanished: boolean;
  readonly drift?: readonly Deviation[] | undefined;
  readonly displacement?: Displacement | undefined;
}

/** Why an object that matches its resource must be replaced all the same: another step takes it away. */
export interface Displacement {
  readonly reason: string;
  readonly certain: boolean;
}

export interface Difference extends Verdict {
  readonly key: string;
  readonly before: Value;
  readonly after: Value;
  /** False if `after` is not known yet, and may turn out to equal `before`. */
  readonly certain: boolean;
  /** Set where `before` is what the cloud shows, to which the marks on the properties do not apply. */
  readonly secrecyInCloud?: Secrecy;
}

export interface Decision {
  readonly action: 'create' | 'keep' | 'update' | 'replace';
  /** False if it hangs on an unknown. The run may then do less, but never more. */
  readonly certain: boolean;
  /** The object that is kept, updated or replaced. */
  readonly candidate?: Candidate | undefined;
  readonly differences: readonly Difference[];
  /** Why, where the differences do not say. */
  readonly reason?: string | undefined;
}

/**
 * The one decision that the plan and the run share: what it takes to make a resource what it should be.
 * The first candidate that can stay is used, so going back after a failed replacement revives the original.
 * @param restoring The stack is going back to what it was, so nothing is replaced just for being updated.
 */
export function decide(desired: Desired, candidates: readonly Candidate[], restoring: boolean): Decision {
  const decisions = candidates.map((candidate) => decideFor(desired, candidate, restoring));
  const staying = decisions.find(({ action, certain }) => action !== 'replace' || !certain);
  return staying ?? decisions[0] ?? { action: 'create', certain: true, differences: [] };
}

function decideFor(desired: Desired, candidate: Candidate, restoring: boolean): Decision {
  const { record } = candidate;
  const replace = (reason: string, differences: readonly Difference[] = []): Decision => ({
    action: 'replace',
    certain: true,
    candidate,
    differences: differences.filter(({ effect }) => effect !== 'refuse'),
    reason,
  });
  if (record.isPlaceholder && desired.type.kind === 'nested')
    return {
      action: 'update',
      certain: true,
      candidate,
      differences: [],
      reason: 'it takes in what was moved',
    };
  if (record.type !== desired.typeName) return replace(`its type changes from ${record.declaredType}`);
  if (desired.externalId !== null) return decideExternal(desired.externalId, candidate);
  // Only an object that the stack once owned has properties.
  const returnsToStack = restoring && record.properties.size > 0;
  if (record.external && !returnsToStack) return replace('it no longer has an external_id');

  const changes = compare(desired, candidate);
  const differences = [...changes, ...repairs(desired, candidate, changes)];
  const beyondRepair = whyBeyondRepair(desired.type, candidate);
  if (beyondRepair) return replace(beyondRepair, differences);
  // Finishing it first would mean waiting for what the template no longer asks for.
  if (isHalfMade(desired.type, record) && differences.length > 0) {
    const certain = differences.some((difference) => difference.certain);
    return { ...replace('its creation was interrupted', differences), certain };
  }
  const always = restoring ? undefined : whyAlwaysReplaced(desired);
  if (always) return replace(always, differences);

  const { displacement } = candidate;
  if (displacement?.certain) return replace(displacement.reason, differences);

  const replacing = differences.filter(({ effect }) => effect === 'replace');
  if (replacing.length > 0) {
    return { action: 'replace', certain: replacing.some(({ certain }) => certain), candidate, differences };
  }
  if (displacement) return { ...replace(displacement.reason, differences), certain: false };
  const reason = whyUnfinished(desired.type, record);
  if (differences.length === 0 && !reason) return { action: 'keep', certain: true, candidate, differences };
  const certain = reason !== undefined || differences.some((difference) => difference.certain);
  return { action: 'update', certain, candidate, differences, reason };
}

function decideExternal(id: Value, candidate: Candidate): Decision {
  const { physicalId, external } = candidate.record;
  const decision = { certain: !containsUnknown(id), candidate, differences: [] };
  if (physicalId !== id)
    return { ...decision, action: 'replace', reason: 'its external_id names another object' };
  if (external) return { ...decision, action: 'keep' };
  return { ...decision, action: 'update', reason: 'it has an external_id, so the stack no longer owns it' };
}

function isHalfMade(type: DeployableType, record: ResourceRecord): boolean {
  return (
    type.kind === 'object' && record.action === 'CREATE' && record.status !== 'COMPLETE' && !holdsData(record)
  );
}

function whyBeyondRepair(type: DeployableType, candidate: Candidate): string | undefined {
  const { record, live, vanished } = candidate;
  const { action, status, interrupted } = record;
  if (vanished) return 'it has vanished from the cloud';
  if (status === 'COMPLETE') return undefined;
  // A nested stack fails only because a member did, and each member answers for itself.
  if (type.kind === 'nested') return action === 'CHECK' ? 'it is marked unhealthy' : undefined;

  const fault = type.read && type.fault?.(live);
  if (fault) return fault;
  const cutShort = interrupted || status === 'IN_PROGRESS';
  if (action === 'DELETE' && cutShort) return 'its deletion was begun';
  if (holdsData(record)) return undefined;
  if (action === 'DELETE') return 'its deletion was begun';
  if (action === 'CHECK') return 'it is marked unhealthy';
  return action === 'CREATE' && !cutShort ? 'its creation failed' : undefined;
}

function whyUnfinished(
  type: DeployableType,
  { action, status, retired, external }: ResourceRecord,
): string | undefined {
  if (external) return 'the stack owns it again';
  if (retired) return 'it returns to service in place of its replacement';
  if (status === 'COMPLETE' || type.kind === 'nested') return undefined;
  return action === 'CREATE'
    ? 'its creation did not finish'
    : `its last ${action.toLowerCase()} did not succeed`;
}

function whyAlwaysReplaced({ type, properties }: Desired): string | undefined {
  if (type.kind !== 'object') return undefined;
  const props = type.planning?.alwaysReplacedBy && knownProps(type, properties);
  const key = props && type.planning?.alwaysReplacedBy?.(props);
  return key ? `its ${key} replaces it on every update` : type.planning?.alwaysReplaced;
}

function compare({ type, properties }: Desired, { record, live, vanished }: Candidate): Difference[] {
  const forms = formsOf(record);
  const keys = new Set([properties, ...forms].flatMap((form) => [...form.keys()]));
  return [...keys].flatMap((key) => {
    const after = properties.get(key) ?? null;
    const isSame = type.kind === 'nested' ? isSameDefinition : identical;
    const form = forms.find((one) => !isSame(one.get(key) ?? null, after));
    if (!form) return [];
    const before = form.get(key) ?? null;
    const property = propertyAt(type.properties, key);
    const judged =
      type.kind === 'object' && !vanished
        ? type.planning?.judge?.(
            String(key),
            propsOf(type, form),
            withKnownShape(type, properties, form),
            live,
          )
        : undefined;
    const effect = judged?.effect ?? (property ? (property.onChange ?? 'replace') : 'update');
    const note = judged?.note ?? property?.history;
    return {
      ...judged,
      key: String(key),
      before,
      after,
      effect,
      note,
      certain: surelyDiffers(before, after),
    };
  });
}

/** From what the cloud shows back to what was applied. The type judges that as it would any other change. */
function repairs(
  { type, properties }: Desired,
  { record, live, drift = [] }: Candidate,
  changes: readonly Difference[],
): Difference[] {
  const props = drift.length > 0 ? propsOf(type, record.properties) : {};
  const isNowWanted = ({ property, actual }: Deviation): boolean =>
    identical(fromPlain(actual), properties.get(property) ?? null);
  return drift
    .filter((one) => !isNowWanted(one))
    .map((deviation) => {
      const { property: key, actual, expected } = deviation;
      const isChangedToo = changes.some((change) => change.key === key);
      const judged =
        type.kind === 'object' && !isChangedToo ? type.planning?.judge?.(key, props, props, live) : undefined;
      const property = propertyAt(type.properties, key);
      return {
        key,
        before: fromPlain(actual),
        after: fromPlain(expected),
        effect: judged?.effect ?? (property ? (property.onChange ?? 'replace') : 'update'),
        note:
          judged?.effect === 'refuse'
            ? `${judged.note} Write that into the template.`
            : ['it was changed in the cloud', judged?.note].filter(Boolean).join('; '),
        erases: judged?.erases,
        certain: true,
        secrecyInCloud: secrecyOfDeviation(record, deviation),
      };
    });
}

/**
 * Heat's client turns the name of a group's template into a URL before Heat sees it. The members answer
 * for the file's content themselves, so the name that it came from is no change.
 */
function isSameDefinition(before: Value, after: Value): boolean {
  if (isDict(before) && isDict(after))
    return (
      before.size === after.size &&
      [...after].every(([key, item]) => before.has(key) && isSameDefinition(before.get(key) ?? null, item))
    );
  if (isList(before) && isList(after))
    return (
      before.length === after.length &&
      after.every((item, index) => isSameDefinition(before[index] ?? null, item))
    );
  const isUrl = typeof before === 'string' && before.startsWith('file:') && isTemplateName(before);
  return (
    identical(before, after) ||
    (isUrl && typeof after === 'string' && before.endsWith(`/${after.replace(/^(\.+\/)+/, '')}`))
  );
}

/** Where a whole list or map is unknown, its old value stands in. */
function withKnownShape(type: DeployableType, after: Dict, before: Dict): AnyProps {
  const values = new Map(after);
  for (const [key, value] of after) {
    const property = propertyAt(type.properties, key);
    if (!property || hasKnownShape(property, value)) continue;
    const old = before.get(key);
    if (old === undefined) values.delete(key);
    else values.set(key, old);
  }
  return propsOf(type, values);
}

function surelyDiffers(before: Value, after: Value): boolean {
  if (!containsUnknown(after)) return !identical(before, after);
  if (isDict(after)) {
    if (!isDict(before) || before.size !== after.size) return true;
    return [...after].some(([key, item]) => surelyDiffers(before.get(key) ?? null, item));
  }
  // Once its unknowns are known, an unordered list may sort differently, so items are not paired up.
  if (isList(after)) return !isList(before) || before.length !== after.length || holdsFreshId(after);
  return after === FRESH_ID;
}

function holdsFreshId(value: Value): boolean {
  return isList(value) || isDict(value) ? [...value.values()].some(holdsFreshId) : value === FRESH_ID;
}
