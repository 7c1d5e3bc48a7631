import { isDeepStrictEqual } from 'node:util';
import { containsUnknown, type Diagnostics, didYouMean } from '../document/index.ts';
import type { Deviation } from '../resources/index.ts';
import type { Address, ResourceRecord } from '../state/index.ts';
import type { Observer } from '../tree/index.ts';
import { objectTypeOf, typeNamed } from '../tree/index.ts';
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
    const holder = holders.get(id) ?? address;
    const reason =
      (step ? await whyNot(step, id, observer) : 'the template has no such resource') ??
      (holder === address ? undefined : `the stack has it as "${holder}"`);
    if (!reason) {
      holders.set(id, address);
      continue;
    }
    // With a mistyped address, what was given may be a secret.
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

/** A command that was interrupted can be run again, though it has imported the secret. */
function hasSecret({ action, record }: Step, secret: string): boolean {
  if (!record || action === 'replace') return false;
  return isDeepStrictEqual(record.data, objectTypeOf(record)?.secrets?.importSecret?.(secret));
}

async function whyNot(
  { address, action, record, target }: Step,
  id: string,
  observer: Observer,
): Promise<string | undefined> {
  if (action !== 'import' || !target)
    return record?.phase.id === id && action !== 'replace'
      ? undefined
      : 'the stack has an object for it already';
  const { type, typeName, properties, externalId } = withType(target);
  if (type.kind !== 'object' || !type.create || !type.read) return `${typeName} makes no object in the cloud`;
  if (externalId !== null) return 'it has an external_id';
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
  // The run compares it, once all is known.
  if (containsUnknown(properties)) return undefined;
  return mismatch(await observer.deviations({ ...found, physicalName: ownName(live) }));
}

/** An import changes no object, so one that differs is refused. It may well be the wrong one. */
export function mismatch(deviations: readonly Deviation[]): string | undefined {
  const properties = deviations.map(({ property }) => `"${property}"`).join(', ');
  return properties ? `it differs from the template in ${properties}` : undefined;
}

/** Where the template gives an imported object no name, it keeps this one. */
export function ownName(live: unknown): string {
  return String((live as { name?: unknown }).name ?? '');
}
