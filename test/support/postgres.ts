import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = '/usr/lib/postgresql';

const programs = [
  ...(process.env.PATH ?? '').split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
].find((folder) => ['initdb', 'pg_dump'].every((name) => existsSync(join(folder, name))));

/** In CI, a missing program fails the tests that need it. */
export const hasPostgres = programs !== undefined || Boolean(process.env.CI);

const pgBouncer = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find((path) => existsSync(path));

export const hasPgBouncer = pgBouncer !== undefined || Boolean(process.env.CI);

/** A real PostgreSQL server in a folder of its own, on a free port of loopback. */
export class Postgres {
  readonly #folder = mkdtempSync(join(tmpdir(), 'hearth-postgres-'));
  /** It refuses to run as root. */
  readonly #user = process.getuid?.() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined;
  #port = 0;
  #databases = 0;

  async start() {
    if (this.#user) chownSync(this.#folder, this.#user.uid, this.#user.gid);
    await this.run('initdb', '-D', 'data', '-U', 'hearth', '-A', 'trust', '-E', 'UTF8', '--no-sync');
    this.#port = await freePort();
    await this.resume();
    return this;
  }

  /** As if its machine had lost power. */
  crash() {
    return this.run('pg_ctl', 'stop', '-D', 'data', '-m', 'immediate');
  }

  resume() {
    const options = `-p ${this.#port} -h 127.0.0.1 -k ${this.#folder} -N 200`;
    return this.run('pg_ctl', 'start', '-D', 'data', '-l', 'log', '-o', options);
  }

  async stop() {
    await this.crash().catch(() => {});
    rmSync(this.#folder, { recursive: true });
  }

  /** Gives the URL of an empty one. */
  async newDatabase() {
    const name = `state_${++this.#databases}`;
    await query(this.#url('postgres'), `create database ${name}`);
    return this.#url(name);
  }

  /** Starts PgBouncer with its default settings, and gives the database's URL through it. */
  async behindPgBouncer(url: string) {
    const port = await freePort();
    const settings = `[databases]
* = host=127.0.0.1 port=${this.#port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = trust
auth_file = users.txt
`;
    writeFileSync(join(this.#folder, 'pgbouncer.ini'), settings);
    writeFileSync(join(this.#folder, 'users.txt'), '"hearth" ""\n');
    const options = { cwd: this.#folder, stdio: 'ignore', ...this.#user } as const;
    const pooler = spawn(pgBouncer ?? 'pgbouncer', ['pgbouncer.ini'], options);
    return { url: url.replace(`:${this.#port}/`, `:${port}/`), stop: () => void pooler.kill() };
  }

  /** Runs one of its programs, in its folder. */
  run(program: string, ...args: string[]) {
    if (!programs) throw new Error("PostgreSQL's server is not installed.");
    const options = { cwd: this.#folder, env: { LC_ALL: 'C' }, ...this.#user };
    return promisify(execFile)(join(programs, program), args, options);
  }

  #url(database: string) {
    return `postgresql://hearth@127.0.0.1:${this.#port}/${database}`;
  }
}

export async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

function idOfNobody(flag: string) {
  return Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
