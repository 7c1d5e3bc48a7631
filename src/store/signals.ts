import type { Plain } from '../document/index.ts';
import type { ResourceRecord, Signal } from '../resources/index.ts';
import { decodeResource, type EncodedResource } from './encoding.ts';
import type { StackRecord } from './model.ts';
import type { Storage } from './sqlite.ts';

/** What guests have sent to objects. Anyone may add to it, and it goes with the object's record. */
export class Signals {
  constructor(private readonly storage: Storage) {}

  async keep(resourceKey: string, time: number, body: Plain): Promise<void> {
    const { database, vault } = this.storage;
    await database
      .insertInto('signals')
      .values({ resource_key: resourceKey, sealed: vault.seal({ time, body }) })
      .execute();
  }

  /** Oldest first. */
  async of(resourceKey: string): Promise<Signal[]> {
    const { database, vault } = this.storage;
    const rows = await database
      .selectFrom('signals')
      .selectAll()
      .where('resource_key', '=', resourceKey)
      .orderBy('id')
      .execute();
    return rows.map(({ id, sealed }) => ({ id, ...vault.open<Omit<Signal, 'id'>>(sealed) }));
  }

  async discard(resourceKey: string, throughId: number): Promise<void> {
    await this.storage.database
      .deleteFrom('signals')
      .where('resource_key', '=', resourceKey)
      .where('id', '<=', throughId)
      .execute();
  }
}

export interface PlacedRecord {
  readonly project: string;
  /** The root stack. */
  readonly stack: StackRecord;
  readonly record: ResourceRecord;
}

/** Searches every project: a guest's credential says whose it is, but not where. */
export async function findRecord(
  { database, vault }: Storage,
  key: string,
): Promise<PlacedRecord | undefined> {
  const row = await database
    .selectFrom('resources')
    .innerJoin('stacks', 'stacks.id', 'resources.stack_id')
    .select(['project', 'stacks.sealed as stack', 'resources.sealed as record'])
    .where('key', '=', key)
    .executeTakeFirst();
  return (
    row && {
      project: row.project,
      stack: vault.open(row.stack),
      record: decodeResource(vault.open<EncodedResource>(row.record)),
    }
  );
}
