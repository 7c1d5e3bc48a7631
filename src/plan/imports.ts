import { isDeepStrictEqual } from 'node:util';
import { containsUnknown, type Diagnostics, type Dict, didYouMean, fromPlain } from '../document/index.ts';
import { type Deviation, isUuid } from '../resources/index.ts';
import type { Address, ResourceRecord } from '../state/index.ts';
import type { Observer } from '../tree/index.ts';
import { mentions, objectTypeOf, typeNamed } from '../tree/index.ts';
import { checkHeldSecrets } from './held-secrets.ts';
import type { Step } from './plan.ts';
import { withType } from './target.ts';

/** Refuses each import that the plan has no place for, or whose object is not there. */
export async function checkImports(
  importing: ReadonlyMap<Address, string>,
  steps: readonly Step[],
  observer: Observer,
  found: Diagnostics,
): Promise<void> {
  const wanted = new Map(steps.flatMap((step) => (step.target ? [[step.address, step]] : [])));
  const holders = new Map(steps.map(({ address, record }) => [record?.phase.id, address]));
  for (const [address, id] of importing) {
    const step = wanted.get(address);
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

/** The step that imports `id` in place of the create that was planned. */
export function asImport(create: Step, id: string): Step {
  return { ...create, action: 'import', reason: takesSecret(create) ? 'its value is given' : `it is ${id}` };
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
  const sought = {
    key: `import ${address}`,
    type: typeName,
    kind: 'object',
    phase: { is: 'ready', id },
    physicalName: '',
    properties,
    attempts: [],
  };
  const found = sought as Partial<ResourceRecord> as ResourceRecord;
  const live = await observer.read(found);
  if (live === undefined) return `the cloud has no ${typeName} with that id`;
  if (type.isRelation && !namesRelation(id, properties, live)) return NAMES_NO_PART;
  // An object whose properties are not all known yet is compared during the run.
  if (containsUnknown(properties)) return undefined;
  return mismatch(await observer.deviations({ ...found, physicalName: ownName(live) }));
}

export const NAMES_NO_PART = 'it is the id of neither this link nor anything that it joins';

/** Whether `given` is an id in a relation's properties or in the cloud's view of it, or joins several as Heat does. */
export function namesRelation(given: string, properties: Dict, live: unknown): boolean {
  const isPart = (id: string): boolean => mentions([properties, fromPlain(live)], id);
  const ids = given.split(/[:=]/).filter(isUuid);
  return ids.length > 0 ? ids.every(isPart) : isPart(given);
}

/**
 * The reason to refuse an import that differs from the template. An import changes nothing, and the id may
 * well be the wrong one.
 */
export function mismatch(deviations: readonly Deviation[]): string | undefined {
  const properties = deviations.map(({ property }) => `"${property}"`).join(', ');
  return properties ? `it differs from the template in ${properties}` : undefined;
}

/** The object's name in the cloud, which it keeps if the template gives it none. */
export function ownName(live: unknown): string {
  return String((live as { name?: unknown }).name ?? '');
}
