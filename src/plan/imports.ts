import { isDeepStrictEqual } from 'node:util';
import { containsUnknown, type Diagnostics, type Dict, didYouMean, fromPlain } from '../document/index.ts';
import { isUuid } from '../resources/index.ts';
import type { Address, ResourceRecord } from '../state/index.ts';
import type { Desired, Observer } from '../tree/index.ts';
import { mentions, objectTypeOf, typeNamed } from '../tree/index.ts';
import { type Difference, repairs } from './decide.ts';
import { checkHeldSecrets } from './held-secrets.ts';
import type { Step } from './plan.ts';
import type { Purpose } from './purpose.ts';
import { withType } from './target.ts';

/** Refuses each import that the plan has no place for, or whose object is not there. */
export async function checkImports(
  purpose: Purpose,
  steps: readonly Step[],
  observer: Observer,
  found: Diagnostics,
): Promise<void> {
  if (purpose.is !== 'update' || !purpose.imports) return;
  const wanted = new Map(steps.flatMap((step) => (step.target ? [[step.address, step]] : [])));
  const holders = new Map(steps.map(({ address, record }) => [record?.phase.id, address]));
  for (const [address, id] of purpose.imports) {
    const step = wanted.get(address);
    if (!step && purpose.standingImports?.has(address)) continue;
    if (step && takesSecret(step)) {
      if (step.action !== 'import' && !hasSecret(step, id))
        found.error(
          'cannot-import',
          `Nothing can be imported as "${address}": it has another value already.`,
          {
            span: step.span,
          },
        );
      continue;
    }
    // A relation's id is that of an object that it joins, so another resource may rightly have the same id.
    const isOwnId = !step || !importsRelation(step);
    const holder = (isOwnId && holders.get(id)) || address;
    const reason =
      (step ? await whyNot(step, id, observer) : 'the template has no such resource') ??
      (holder === address ? undefined : `the stack has it as "${holder}"`);
    if (!reason) {
      if (isOwnId) holders.set(id, address);
      continue;
    }
    // If the address was mistyped, the given value may be a secret, so it is not shown.
    const what = step ? `${id} cannot` : 'Nothing can';
    found.error('cannot-import', `${what} be imported as "${address}": ${reason}.`, {
      span: step?.span,
      hint: step ? undefined : didYouMean(address, wanted.keys()),
    });
  }
  checkHeldSecrets(steps, found);
}

/** The step that imports `id` in place of the create that was planned. It updates an object that differs. */
export async function asImport(
  create: Step,
  desired: Desired,
  id: string,
  observer: Observer,
): Promise<Step> {
  if (takesSecret(create)) return { ...create, action: 'import', reason: 'its value is given' };
  const differences = await differencesOf(create.address, desired, id, observer);
  const reason = differences.length > 0 ? `it is ${id}, and is then updated in place` : `it is ${id}`;
  return { ...create, action: 'import', reason, differences };
}

async function differencesOf(
  address: Address,
  desired: Desired,
  id: string,
  observer: Observer,
): Promise<Difference[]> {
  const { type, properties, externalId } = desired;
  // The run compares what is not known yet, and refuses a difference that the plan did not show.
  if (type.kind !== 'object' || !type.read || externalId !== null || containsUnknown(properties)) return [];
  const sought = soughtRecord(address, desired, id);
  const live = await observer.read(sought);
  if (live === undefined) return [];
  const record = { ...sought, physicalName: ownName(live) };
  const drift = await observer.deviations(record);
  return repairs(desired, { record, live, vanished: false, drift }, []).map((difference) => ({
    ...difference,
    note: undefined,
  }));
}

/** As much of a record as it takes to read and compare an object that the stack does not have yet. */
function soughtRecord(
  address: Address,
  { typeName, properties, secrecy }: Pick<Desired, 'typeName' | 'properties' | 'secrecy'>,
  id: string,
): ResourceRecord {
  const sought: Partial<ResourceRecord> = {
    key: `import ${address}`,
    type: typeName,
    kind: 'object',
    phase: { is: 'ready', id },
    physicalName: '',
    properties,
    secrecy,
    attempts: [],
  };
  return sought as ResourceRecord;
}

/** Whether an import gives the resource its secret value, where others are given an object's id. */
function takesSecret({ target }: Step): boolean {
  const type = target && typeNamed(target.typeName);
  return type?.kind === 'object' && type.secrets?.importSecret !== undefined;
}

export function importsRelation({ target }: Step): boolean {
  const type = target && typeNamed(target.typeName);
  return type?.kind === 'object' && Boolean(type.isRelation);
}

/** Whether the record has this secret already, as when an interrupted command is run again. */
function hasSecret({ action, record }: Step, secret: string): boolean {
  if (!record || action === 'replace') return false;
  return isDeepStrictEqual(record.data, objectTypeOf(record)?.secrets?.importSecret?.(secret));
}

async function whyNot(step: Step, id: string, observer: Observer): Promise<string | undefined> {
  const { address, action, record, target } = step;
  if (action !== 'import' || !target) {
    const isRelation = record && importsRelation(step);
    const isSame =
      record?.phase.id === id ||
      (isRelation && namesRelation(id, record.properties, await observer.read(record)));
    return isSame && action !== 'replace' ? undefined : 'the stack has an object for it already';
  }
  const { type, typeName, properties, externalId } = withType(target);
  if (type.kind !== 'object' || !type.create || !type.read) return `${typeName} makes no object in the cloud`;
  if (externalId !== null) return 'it has an external_id';
  // A relation whose ends are not known yet is looked for during the run.
  if (type.isRelation && containsUnknown(properties)) return undefined;
  const live = await observer.read(soughtRecord(address, target, id));
  if (live === undefined) return `the cloud has no ${typeName} with that id`;
  if (type.isRelation && !namesRelation(id, properties, live)) return NAMES_NO_PART;
  // An object that would have to be replaced or erased may well be the wrong one.
  const lasting = step.differences.filter(({ effect, erases }) => effect !== 'update' || erases);
  const keys = lasting.map(({ key }) => `"${key}"`).join(', ');
  return keys ? `it differs from the template in ${keys}, which no harmless update can change` : undefined;
}

export const NAMES_NO_PART = 'it is the id of neither this link nor anything that it joins';

/** Whether `given` is an id in a relation's properties or in the cloud's view of it, or joins several as Heat does. */
export function namesRelation(given: string, properties: Dict, live: unknown): boolean {
  const isPart = (id: string): boolean => mentions([properties, fromPlain(live)], id);
  const ids = given.split(/[:=]/).filter(isUuid);
  return ids.length > 0 ? ids.every(isPart) : isPart(given);
}

/** Where the template gives an imported object no name, it keeps this one. */
export function ownName(live: unknown): string {
  return String((live as { name?: unknown }).name ?? '');
}
