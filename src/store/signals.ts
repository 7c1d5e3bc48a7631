import { fail, fromPlain, type Plain, parseJsonValue, toJson, type Value } from '../document/index.ts';
import type { Signal } from '../resources/index.ts';
import type { Database } from './schema.ts';
import { writeUnlessMoved } from './sharing.ts';
import type { Storage } from './storage.ts';

/** The limits on the stored signals of one object. `docs/limits.md` lists them for users. */
const MAX_SIGNALS = 10_000;
const MAX_STORED_BYTES = 16 * 2 ** 20;

/** The body is kept as text, so that its numbers keep their types and digits. Format 4 may have it as `body`. */
interface StoredSignal {
  readonly time: number;
  readonly json?: string;
  readonly body?: Plain;
}

/**
 * The signals that guests have sent to objects. Adding one needs no lease. They are deleted with the object's
 * record.
 */
export class Signals {
  constructor(private readonly storage: Storage) {}

  keep(resourceKey: string, time: number, body: Value): Promise<void> {
    const { database, lock } = this.storage;
    const sealed = this.#seal(time, body);
    return writeUnlessMoved(database, async (transaction) => {
      // Signals to one object are stored in turn. Otherwise one could commit after a later one, and be
      // discarded unread.
      await lock(transaction, resourceKey);
      const { count, bytes } = await transaction
        .selectFrom('signals')
        .select(({ fn }) => [fn.countAll().as('count'), fn.sum(fn('length', ['sealed'])).as('bytes')])
        .where('resource_key', '=', resourceKey)
        .executeTakeFirstOrThrow();
      if (Number(count) >= MAX_SIGNALS || Number(bytes) + sealed.length > MAX_STORED_BYTES) {
        fail(
          'bad-signal',
          `A resource keeps at most ${MAX_SIGNALS} signals, of ${MAX_STORED_BYTES} bytes in all.`,
        );
      }
      await transaction.insertInto('signals').values({ resource_key: resourceKey, sealed }).execute();
    });
  }

  /** The object's stored signals, oldest first. */
  async of(resourceKey: string): Promise<Signal[]> {
    const { database, vault } = this.storage;
    const rows = await database
      .selectFrom('signals')
      .selectAll()
      .where('resource_key', '=', resourceKey)
      .orderBy('id')
      .execute();
    return rows.map(({ id, sealed }) => {
      const { time, json, body } = vault.open<StoredSignal>(sealed, `the signal ${id}`);
      return { id, time, body: json === undefined ? fromPlain(body) : parseJsonValue(json) };
    });
  }

  /** Gives the object these signals in place of its own. */
  async replace(transaction: Database, resource_key: string, signals: readonly Signal[]): Promise<void> {
    await transaction.deleteFrom('signals').where('resource_key', '=', resource_key).execute();
    for (const { time, body } of signals)
      await transaction
        .insertInto('signals')
        .values({ resource_key, sealed: this.#seal(time, body) })
        .execute();
  }

  #seal(time: number, body: Value): string {
    return this.storage.vault.seal({ time, json: toJson(body, { unicode: true }) } satisfies StoredSignal);
  }

  async discard(resourceKey: string, throughId: number): Promise<void> {
    await this.storage.database
      .deleteFrom('signals')
      .where('resource_key', '=', resourceKey)
      .where('id', '<=', throughId)
      .execute();
  }
}
