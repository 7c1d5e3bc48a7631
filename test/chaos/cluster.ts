import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createSandbox } from '../../src/sandbox/index.ts';
import { Postgres } from '../support/postgres.ts';

/** Real processes of Hearth, on a real PostgreSQL, over a sandbox that this process serves on loopback. */
export class Cluster {
  readonly folder = mkdtempSync(join(tmpdir(), 'hearth-cluster-'));
  readonly postgres = new Postgres();
  readonly sandbox = createSandbox({
    // Slow enough for many stacks to be under way at once.
    pace: 3,
    tokenLifetime: 24 * 3_600_000,
  });
  readonly apis: string[] = [];
  readonly workers = new Set<ChildProcess>();
  database = '';
  login = { token: '', projectId: '' };
  readonly #children: ChildProcess[] = [];
  readonly #cloud = createServer(async (request, response) => {
    const { method = '', headers } = request;
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const url = `http://${headers.host}${request.url}`;
    const answer = await this.sandbox.transport({ method, url, headers, body: body || undefined });
    response.writeHead(answer.status, answer.headers).end(answer.body);
  });

  constructor(private readonly hearth: string) {}

  /** @param settings For the service's configuration file. */
  async start(apis: number, workers: number, settings: object) {
    await this.postgres.start();
    this.database = await this.postgres.newDatabase();
    await once(this.#cloud.listen(0, '127.0.0.1'), 'listening');
    const auth_url = `http://127.0.0.1:${(this.#cloud.address() as AddressInfo).port}/identity/v3`;
    this.login = await logIn(auth_url, this.sandbox.login);
    const config = { database: this.database, cloud: { auth_url }, ...settings };
    writeFileSync(join(this.folder, 'service.yaml'), JSON.stringify(config));
    // All at once, as they race for the key and the migrations.
    const startApi = async () =>
      this.apis.push((await this.#spawn('serve', '--port', '0', '--no-worker')).url);
    await Promise.all([
      ...Array.from({ length: apis }, startApi),
      ...Array.from({ length: workers }, () => this.addWorker()),
    ]);
  }

  async addWorker() {
    const { child } = await this.#spawn('worker');
    this.workers.add(child.once('exit', () => this.workers.delete(child)));
  }

  /** @param path Below `/v1/{project}`. */
  async send(api: number, method: string, path: string, body?: object) {
    const { token, projectId } = this.login;
    const response = await fetch(`${this.apis[api]}/v1/${projectId}${path}`, {
      method,
      headers: { 'x-auth-token': token, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: await (isJson ? response.json() : response.text()) };
  }

  async stop({ keepLog = false } = {}) {
    const running = this.#children.filter((child) => child.kill('SIGKILL'));
    await Promise.all(running.map((child) => once(child, 'exit')));
    this.#cloud.close();
    await this.postgres.stop();
    if (!keepLog) rmSync(this.folder, { recursive: true });
  }

  async #spawn(...args: string[]) {
    const child = spawn(process.execPath, [this.hearth, ...args, '--json', '--config', 'service.yaml'], {
      cwd: this.folder,
      env: { HEARTH_HOME: this.folder },
      stdio: ['ignore', 'pipe', openSync(join(this.folder, 'log'), 'a')],
    });
    this.#children.push(child);
    const [printed] = await once(child.stdout, 'data');
    const { url, diagnostics } = JSON.parse(printed);
    if (diagnostics) throw new Error(`hearth ${args[0]} did not start: ${printed}`);
    return { child, url };
  }
}

async function logIn(authUrl: string, { username, password, project }) {
  const domain = { id: 'default' };
  const identity = { methods: ['password'], password: { user: { name: username, domain, password } } };
  const body = JSON.stringify({ auth: { identity, scope: { project: { name: project, domain } } } });
  const answer = await fetch(`${authUrl}/auth/tokens`, { method: 'POST', body });
  return { token: answer.headers.get('x-subject-token'), projectId: (await answer.json()).token.project.id };
}
