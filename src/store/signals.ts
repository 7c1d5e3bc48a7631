import type { Plain } from '../document/index.ts';
import type { Signal } from '../resources/index.ts';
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
