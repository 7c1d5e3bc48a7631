import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient, sql } from 'kysely';
import pg from 'pg';
import { fail } from '../document/index.ts';
import type { Database, Tables } from './schema.ts';
import type { Backend } from './storage.ts';

const CONNECTIONS = 10;
/** Long enough to ride out a restart. */
const PATIENCE_MILLISECONDS = 15_000;
const RETRY_MILLISECONDS = 250;

/** The classes of SQLSTATE that say nothing about the statement: connection, transaction, resources, shutdown. */
const PASSING_STATES = /^(08|25|40|53|57)/;
const TOO_LARGE = '54000';

/** What every connection is made with, the job queue's too. */
export function connectionSettings(url: string): pg.PoolConfig {
  return {
    connectionString: url,
    fallback_application_name: 'hearth',
    keepAlive: true,
    connectionTimeoutMillis: PATIENCE_MILLISECONDS,
    query_timeout: 60_000,
    // A frozen process must not keep a stack's row locked for longer than its lease lasts.
    idle_in_transaction_session_timeout: 8000,
  };
}

export async function openPostgres(url: string): Promise<Backend> {
  const pool = new Pool(url);
  const database = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  const skew = await clockSkew(database);
  return {
    database,
    label: pool.label,
    url,
    numbered: (table) =>
      table.addColumn('id', 'bigint', (column) => column.primaryKey().generatedByDefaultAsIdentity()),
    async continueNumbering(transaction, table) {
      await sql`select setval(pg_get_serial_sequence(${table}, 'id'), max(id)) from ${sql.table(table)}`.execute(
        transaction,
      );
    },
    async lock(transaction, name) {
      await sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`.execute(transaction);
    },
    atOneMoment: (work) =>
      database
        .transaction()
        .setIsolationLevel('repeatable read')
        .execute(async (transaction) => {
          await sql`set local idle_in_transaction_session_timeout = 0`.execute(transaction);
          return work(transaction);
        }),
    now: () => Date.now() + skew,
    outages: () => pool.outages,
  };
}

async function clockSkew(database: Database): Promise<number> {
  const { time } = await database
    .selectNoFrom(sql<Date>`clock_timestamp()`.as('time'))
    .executeTakeFirstOrThrow();
  return time.getTime() - Date.now();
}

/** Waits for a database that is restarting, and tells a lost connection from a fault. */
class Pool implements PostgresPool {
  readonly label: string;
  outages = 0;
  readonly #pool: pg.Pool;
  /** A database that has never answered is more likely a wrong address than a restart. */
  #patience = 0;

  constructor(url: string) {
    const { host, port, database = '' } = new pg.Client(url);
    this.label = `the database "${database}" at ${host}:${port}`;
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    this.#pool = new pg.Pool({ ...connectionSettings(url), max: CONNECTIONS, types });
    // The statement that meets a broken connection reports it.
    const ignore = (): void => {};
    this.#pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  }

  async connect(): Promise<PostgresPoolClient> {
    const client = await this.#patientlyConnect();
    let isBroken = false;
    const query = (text: string, parameters: readonly unknown[]): Promise<unknown> =>
      client.query(text, parameters.map(withoutNul)).catch((error) => {
        if (error.code === TOO_LARGE) fail('over-limit', 'A name or an id is too long for the database.');
        if (error instanceof pg.DatabaseError && !PASSING_STATES.test(error.code ?? '')) throw error;
        isBroken = true;
        this.#reportOutage(error);
      });
    return { query, release: () => client.release(isBroken) } as PostgresPoolClient;
  }

  end(): Promise<void> {
    return this.#pool.end();
  }

  async #patientlyConnect(): Promise<pg.PoolClient> {
    const deadline = Date.now() + this.#patience;
    for (;;) {
      try {
        const client = await this.#pool.connect();
        this.#patience = PATIENCE_MILLISECONDS;
        return client;
      } catch (error) {
        if (Date.now() >= deadline || this.#pool.ending) this.#reportOutage(error as Error);
      }
      await sleep(RETRY_MILLISECONDS);
    }
  }

  #reportOutage({ message, code }: NodeJS.ErrnoException): never {
    this.outages++;
    return fail('state-unreachable', `Cannot use ${this.label}: ${message || code}.`);
  }
}

/** PostgreSQL's text cannot hold NUL. Text in clear is there only to be searched, so a stand-in serves. */
function withoutNul(parameter: unknown): unknown {
  return typeof parameter === 'string' ? parameter.replaceAll('\0', '\ufffd') : parameter;
}
