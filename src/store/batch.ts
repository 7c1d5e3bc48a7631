import type { Insertable, Updateable } from 'kysely';
import type { ResourceRecord, StackEvent, StackRecord } from '../state/index.ts';
import { encodeInputs, isExternal } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { listNested, listRoot } from './listing-rows.ts';
import { RecordSealer, removeUnusedTexts } from './resource-rows.ts';
import type { Database, Tables } from './schema.ts';
import type { Vault } from './vault.ts';

/** Changes that are stored together or not at all. */
export interface Batch {
  stack?: StackRecord;
  readonly revisions: Map<number, StackInputs>;
  /** The changed records, by key. `undefined` removes a record. */
  readonly resources: Map<string, ResourceRecord | undefined>;
  readonly events: StackEvent[];
}

/** Keeps a statement under the databases' limits on bound parameters. */
const ROWS_PER_STATEMENT = 500;

export async function writeBatch(
  transaction: Database,
  vault: Vault,
  stack_id: string,
  { stack, revisions, resources, events }: Batch,
): Promise<void> {
  if (stack) {
    await transaction
      .updateTable('stacks')
      .set({
        name: stack.name,
        sealed: vault.seal(stack),
        ...(stack.deletedAt !== undefined && tombstone(stack)),
      })
      .where('id', '=', stack_id)
      .execute();
    await listRoot(transaction, stack);
  }
  for (const [revision, inputs] of revisions) {
    const sealed = vault.seal(encodeInputs(inputs));
    await transaction.insertInto('revisions').values({ stack_id, revision, sealed }).execute();
  }
  await writeResources(transaction, vault, stack_id, resources);
  await listNested(transaction, stack_id, resources.values());
  if (stack && stack.status !== 'IN_PROGRESS') await removeUnusedTexts(transaction, stack_id);
  if (events.length > 0) {
    await transaction
      .insertInto('events')
      .values({ stack_id, sealed: vault.seal(events) })
      .execute();
  }
}

async function writeResources(
  transaction: Database,
  vault: Vault,
  stackId: string,
  resources: Batch['resources'],
): Promise<void> {
  const sealer = new RecordSealer(vault);
  const changes = [...resources];
  for (let start = 0; start < changes.length; start += ROWS_PER_STATEMENT) {
    const some = changes.slice(start, start + ROWS_PER_STATEMENT);
    const removed = some.flatMap(([key, record]) => (record ? [] : [key]));
    const rows = some.flatMap(([, record]) => (record ? [rowOf(sealer, stackId, record)] : []));
    if (removed.length > 0) await transaction.deleteFrom('resources').where('key', 'in', removed).execute();
    if (rows.length === 0) continue;
    await transaction
      .insertInto('resources')
      .values(rows)
      .onConflict((conflict) =>
        conflict.column('key').doUpdateSet(({ ref }) => ({
          stack_id: ref('excluded.stack_id'),
          address: ref('excluded.address'),
          type: ref('excluded.type'),
          physical_id: ref('excluded.physical_id'),
          sealed: ref('excluded.sealed'),
          large_texts: ref('excluded.large_texts'),
        })),
      )
      .execute();
  }
  await sealer.storeTexts(transaction, stackId);
}

function rowOf(
  sealer: RecordSealer,
  stack_id: string,
  record: ResourceRecord,
): Insertable<Tables['resources']> {
  const { key, address, type } = record;
  const { id: physicalId } = record.phase;
  // Only an id that looks like a UUID is stored in clear. Any other may be made from a hidden parameter.
  const physical_id =
    physicalId && /^[\da-f-]{32,36}$/.test(physicalId) && !isExternal(record) ? physicalId : null;
  return { key, stack_id, address, type, physical_id, ...sealer.seal(record) };
}

/** Renames a deleted stack's row, to free its name. No live stack can clash, since names have no slash. */
function tombstone({ id, name, deletedAt }: StackRecord): Updateable<Tables['stacks']> {
  return { name: `${name}/${id}`, deleted_at: deletedAt };
}
