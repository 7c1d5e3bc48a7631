import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient, sql } from 'kysely';
import pg from 'pg';
import { type Failure, fail } from '../document/index.ts';
import { databaseFailure, type Fault } from './faults.ts';
import type { Database, Tables } from './schema.ts';
import type { Backend } from './storage.ts';

const CONNECTIONS = 10;
const LONGEST_NAME = 63;
/** How long to wait for a connection. It is long enough for PostgreSQL to restart. */
const RECONNECT_MILLISECONDS = 15_000;
const RETRY_MILLISECONDS = 250;

/** The classes of SQLSTATE that say nothing about the statement: connection, transaction, resources, shutdown. */
const PASSING_STATES = /^(08|25|40|53|57)/;
const TOO_LARGE = '54000';
const LOGIN_REFUSED = '28';

/** The diagnostic code for each SQLSTATE that is no fault of Hearth's. */
const FAULTS: Readonly<Record<string, Fault>> = {
  '25006': 'read-only-state', // read_only_sql_transaction
  '42501': 'read-only-state', // insufficient_privilege
  '53100': 'unwritable-state', // disk_full
  '58030': 'unwritable-state', // io_error
  XX001: 'damaged-state', // data_corrupted
  XX002: 'damaged-state', // index_corrupted
};

/** A frozen process must not keep a stack's row locked for longer than its lease lasts. */
const IDLE_TRANSACTION_MILLISECONDS = 8000;

/**
 * A pool with the settings that every connection has, the job queue's too.
 * @param config Its `onConnect` runs on each new connection, after these settings are made.
 */
export function createPool(url: string, config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: 'hearth',
    keepAlive: true,
    connectionTimeoutMillis: RECONNECT_MILLISECONDS,
    query_timeout: 60_000,
    ...config,
    // Session settings are statements, because PgBouncer refuses a connection that has them as startup parameters.
    async onConnect(client) {
      client.on('error', ignore);
      await client.query(`set idle_in_transaction_session_timeout = ${IDLE_TRANSACTION_MILLISECONDS}`);
      await config.onConnect?.(client);
    },
  });
  return pool.on('error', ignore);
}

/** Ignores a connection's error event. The next statement on that connection reports the error. */
function ignore(): void {}

export async function openPostgres(url: string): Promise<Backend> {
  const pool = new Pool(url);
  const database = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  const skew = await clockSkew(database);
  return {
    database,
    label: pool.label,
    url,
    bytewiseText: 'text collate "C"',
    numbered: (table) =>
      table.addColumn('id', 'bigint', (column) => column.primaryKey().generatedByDefaultAsIdentity()),
    async continueNumbering(transaction, table) {
      await sql`select setval(pg_get_serial_sequence(${table}, 'id'), max(id)) from ${sql.table(table)}`.execute(
        transaction,
      );
    },
    async hasTable(name) {
      const found = database.selectNoFrom(sql<string | null>`to_regclass(${name})`.as('table'));
      return (await found.executeTakeFirstOrThrow()).table !== null;
    },
    async lockTables(transaction, names) {
      const tables = sql.join(names.map((name) => sql.table(name)));
      await sql`lock table ${tables} in share row exclusive mode`.execute(transaction);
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
    lastOutage: () => pool.lastOutage,
  };
}

async function clockSkew(database: Database): Promise<number> {
  const { time } = await database
    .selectNoFrom(sql<Date>`clock_timestamp()`.as('time'))
    .executeTakeFirstOrThrow();
  return time.getTime() - Date.now();
}

/** A pool that waits for a restarting database, and tells a lost connection from an error in a statement. */
class Pool implements PostgresPool {
  readonly label: string;
  lastOutage: Failure | undefined;
  readonly #user: string | undefined;
  readonly #pool: pg.Pool;
  /**
   * How long to retry a connection. It is zero until the database has answered once, since the address may be
   * wrong.
   */
  #lockWait = 0;

  constructor(url: string) {
    const { host, port, user, database = '' } = new pg.Client(url);
    // PostgreSQL's errors quote a user's name only up to its limit of length.
    this.#user = user?.slice(0, LONGEST_NAME);
    this.label = `the database "${database}" at ${host}:${port}`;
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    this.#pool = createPool(url, { max: CONNECTIONS, types });
  }

  async connect(): Promise<PostgresPoolClient> {
    const client = await this.#patientlyConnect();
    let isBroken = false;
    const query = (text: string, parameters: readonly unknown[]): Promise<unknown> =>
      client.query(text, parameters.map(withoutNul)).catch((error) => {
        if (error.code === TOO_LARGE) fail('over-limit', 'A name or an id is too long for the database.');
        const isOutage = PASSING_STATES.test(error.code) || error.code in FAULTS;
        if (error instanceof pg.DatabaseError && !isOutage) throw error;
        isBroken = true;
        this.#reportOutage(error);
      });
    return { query, release: () => client.release(isBroken) } as PostgresPoolClient;
  }

  end(): Promise<void> {
    return this.#pool.end();
  }

  async #patientlyConnect(): Promise<pg.PoolClient> {
    const deadline = Date.now() + this.#lockWait;
    for (;;) {
      try {
        const client = await this.#pool.connect();
        this.#lockWait = RECONNECT_MILLISECONDS;
        return client;
      } catch (error) {
        if (Date.now() >= deadline || this.#pool.ending) this.#reportOutage(error as Error);
      }
      await sleep(RETRY_MILLISECONDS);
    }
  }

  #reportOutage({ message, code = '' }: NodeJS.ErrnoException): never {
    // If the colon before the password was mistyped, the password is part of the user's name.
    const cause =
      this.#user && code.startsWith(LOGIN_REFUSED) ? message.replaceAll(this.#user, 'USER') : message;
    this.lastOutage = databaseFailure(FAULTS[code] ?? 'state-unreachable', this.label, cause || code);
    throw this.lastOutage;
  }
}

/**
 * Replaces NUL, which PostgreSQL's text cannot hold. Nothing is lost: the columns in clear are only searched.
 */
function withoutNul(parameter: unknown): unknown {
  return typeof parameter === 'string' ? parameter.replaceAll('\0', '\ufffd') : parameter;
}
