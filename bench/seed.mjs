// Fills a state with copies of one stack, in bulk. Creating as many through the API would take an hour.
import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { importTypeScript } from './measure.mjs';

const COPIES_PER_COMMIT = 500;

/** Stores `count` copies of the flat stack with this id, and gives their paths in the API. */
export async function copyStack(location, id, count) {
  const { openStorage } = await importTypeScript('src/store/index.ts');
  const storage = await openStorage(location);
  try {
    const original = await rowsOf(storage, id);
    const paths = [];
    for (let start = 0; start < count; start += COPIES_PER_COMMIT) {
      const length = Math.min(COPIES_PER_COMMIT, count - start);
      const copies = Array.from({ length }, (_, index) => copyOf(storage.vault, original, start + index));
      await storage.database.transaction().execute(async (transaction) => {
        for (const table of Object.keys(original)) {
          const rows = copies.flatMap((copy) => copy[table]);
          await transaction.insertInto(table).values(rows).execute();
        }
      });
      paths.push(...copies.map(({ stacks: [stack] }) => `/stacks/${stack.name}/${stack.id}`));
    }
    // PostgreSQL would do this by itself, a minute later.
    await sql`analyze`.execute(storage.database);
    return paths;
  } finally {
    await storage.close();
  }
}

async function rowsOf({ database }, id) {
  const select = (table, column) => database.selectFrom(table).selectAll().where(column, '=', id).execute();
  return {
    stacks: await select('stacks', 'id'),
    listing: await select('listing', 'stack_id'),
    revisions: await select('revisions', 'stack_id'),
    resources: await select('resources', 'stack_id'),
    events: await select('events', 'stack_id'),
  };
}

function copyOf(vault, { stacks: [stack], listing: [listed], revisions, resources, events }, index) {
  const id = randomUUID();
  const name = `copy-${index}`;
  const time = stack.created_at - index - 1;
  const resealed = (row, changes) => vault.seal({ ...vault.open(row.sealed, name), ...changes });
  const sealed = resealed(stack, { id, name, createdAt: time, updatedAt: time });
  return {
    stacks: [{ ...stack, id, name, created_at: time, sealed }],
    listing: [{ ...listed, key: id, stack_id: id, id, name, created_at: time, updated_at: time }],
    revisions: revisions.map((row) => ({ ...row, stack_id: id })),
    resources: resources.map(({ id: _, ...row }) => {
      const key = `${row.key}${index}`;
      return {
        ...row,
        key,
        stack_id: id,
        physical_id: randomUUID(),
        sealed: resealed(row, { key, parentId: id }),
      };
    }),
    events: events.map(({ sealed }) => ({ stack_id: id, sealed })),
  };
}
