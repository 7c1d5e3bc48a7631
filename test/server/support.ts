import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { passwordSettings } from '../../src/openstack/index.ts';
import { createSandbox } from '../../src/sandbox/index.ts';
import { DEFAULT_CONFIG, type ServiceConfig, startServer } from '../../src/server/index.ts';
import { memoryStorage } from '../../src/store/index.ts';
import { type Account, FakeKeystone, TRUSTEE } from './keystone.ts';

/** The real service on a free port, over a new sandbox. It stops when the test ends. */
export async function serveSandbox(overrides: Partial<ServiceConfig> = {}) {
  const sandbox = createSandbox({ pace: 0 });
  const keystone = new FakeKeystone(sandbox);
  const storage = await memoryStorage();
  const faults: object[] = [];
  const log = { info() {}, warn() {}, error: (facts: object) => faults.push(facts) };
  const audited: object[] = [];
  const audit = (entry: object) => audited.push(entry);
  const start = (ports: Partial<ServiceConfig>) => {
    const cloud = passwordSettings(sandbox.login);
    const config = { ...DEFAULT_CONFIG, cloud, trustee: TRUSTEE, settleSeconds: 0, ...ports, ...overrides };
    return startServer({ config, storage, log, audit, transport: keystone.transport });
  };
  let server = await start({ port: 0, cfnPort: 0 });
  onTestFinished(async () => {
    await server.close();
    await storage.close();
    expect(faults).toEqual([]);
  });

  const as = (account: Partial<Account> = {}) => {
    const full = { user: 'alice', project: 'ours', roles: ['member', 'reader'], ...account };
    return new Client(() => `${server.url}/v1/${full.project}`, keystone.issue(full));
  };
  return {
    sandbox,
    keystone,
    storage,
    audited,
    get server() {
      return server;
    },
    /** A member of the project `ours`. */
    member: as(),
    as,
    async restart(whileDown: () => unknown = () => {}) {
      await server.close();
      await whileDown();
      server = await start({ port: 0, cfnPort: 0 });
    },
  };
}

export function hot(sections: object) {
  return { heat_template_version: '2021-04-16', ...sections };
}

export class Client {
  constructor(
    private readonly base: () => string,
    readonly token: string,
  ) {}

  /** @param path Below `/v1/{project}`, or a whole URL. Redirects are not followed. */
  async send(method: string, path: string, body?: unknown) {
    const response = await fetch(path.startsWith('/') ? this.base() + path : path, {
      method,
      redirect: 'manual',
      headers: { 'x-auth-token': this.token, 'content-type': 'application/json', connection: 'close' },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, text, body: isJson && JSON.parse(text) };
  }

  /** The body of an answer that must be a 200. */
  async get(path: string) {
    const { status, body, text } = await this.send('GET', path);
    expect(status, text).toBe(200);
    return body;
  }

  /** Gives the new stack's path at once. */
  async begin(name: string, template: unknown, more: object = {}) {
    const { status, body, text } = await this.send('POST', '/stacks', {
      stack_name: name,
      template,
      ...more,
    });
    expect(status, text).toBe(201);
    return `/stacks/${name}/${body.stack.id}`;
  }

  /** Gives the stack's path once it is complete. */
  async create(name: string, template: unknown, more: object = {}) {
    const path = await this.begin(name, template, more);
    const stack = await this.settled(path);
    expect(stack.stack_status, stack.stack_status_reason).toBe('CREATE_COMPLETE');
    return path;
  }

  /** The stack, once nothing is in progress. */
  async settled(path: string) {
    for (;;) {
      const { stack } = await this.get(path);
      if (!stack.stack_status.endsWith('IN_PROGRESS')) return stack;
      await setTimeout(10);
    }
  }
}
