import { type Diagnostics, identical } from '../../document/index.ts';
import type { Plan } from '../../plan/index.ts';
import { importsOf, importsRelation } from '../../plan/index.ts';
import { isExternal } from '../../state/index.ts';
import type { GuardContext } from './guard.ts';
import { neighboursOf } from './other-stacks.ts';

/** Refuses to import an object that another stack has. */
export async function refuseForeignImports(
  { purpose, steps }: Plan,
  context: GuardContext,
  found: Diagnostics,
): Promise<void> {
  const imports = steps.filter(({ action }) => action === 'import');
  const neighbours = imports.some(importsRelation) ? await neighboursOf(context) : [];
  for (const step of imports) {
    const { address, target } = step;
    const id = importsOf(purpose)?.get(address) ?? '';
    const candidates = importsRelation(step)
      ? neighbours.filter(({ record }) => identical(record.properties, target?.properties ?? null))
      : await context.session.store.ownersOf(id);
    const owner = candidates.find(({ record }) => record.type === target?.typeName);
    if (!owner) continue;
    const reason = `the stack "${owner.stack.name}" has it as "${owner.record.address}"`;
    found.error('cannot-import', `${id} cannot be imported as "${address}": ${reason}.`);
  }
}

/**
 * Refuses to give an `external_id` to a resource that the stack owns. Heat refuses that, and its clients
 * count on it.
 */
export function refuseNewExternalIds({ steps }: Plan, _context: GuardContext, found: Diagnostics): void {
  for (const { address, record, target } of steps) {
    if (record && !isExternal(record) && target?.externalId)
      found.error('impossible-change', `"${address}" belongs to the stack, so it cannot get an external_id.`);
  }
}
