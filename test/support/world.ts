import { hostname } from 'node:os';
import { onTestFinished } from 'vitest';
import { type Dict, Failure, fromPlain, toPlain } from '../../src/document/index.ts';
import {
  type Clock,
  type Cloud,
  type CloudSettings,
  connect,
  type HttpRequest,
  passwordSettings,
  readCloudSettings,
  systemClock,
  type Transport,
} from '../../src/openstack/index.ts';
import { networkTransport } from '../../src/openstack/network-transport.ts';
import {
  listResources,
  listStacks,
  readOutputs,
  redactingErrors,
  type Session,
} from '../../src/operations/index.ts';
import {
  createSandbox,
  type Fault,
  type Sandbox,
  type SandboxOptions,
  VirtualClock,
  withFaults,
} from '../../src/sandbox/index.ts';
import type { StackEvent } from '../../src/state/index.ts';
import { memoryStorage, type Storage, Store } from '../../src/store/index.ts';
import type { StackInputs } from '../../src/template/index.ts';
import { Secrets } from '../../src/tree/index.ts';
import { deployStack, destroyStack, previewStack } from './requests.ts';

export const onLab = process.env.HEARTH_TEST_CLOUD === 'lab';

/** Text as it is, or data. A template given as data is the newest HOT unless it says otherwise. */
export type Document = string | object;

export interface RunOptions {
  /** Any of a request's fields, its guards' settings or its run's controls. */
  readonly [setting: string]: unknown;
  readonly parameters?: object;
  readonly environments?: readonly Document[];
  /** By the name that the template uses. */
  readonly files?: Readonly<Record<string, Document>>;
}

export interface WorldOptions {
  readonly sandbox?: SandboxOptions;
  /** On the lab: another login than the environment's. */
  readonly settings?: CloudSettings;
  /** By default, a virtual one on the sandbox. */
  readonly clock?: Clock;
  /** Leave the stacks to `close`. Without it, call `createWorld` inside a test, which cleans up after itself. */
  readonly manual?: boolean;
}

/** The real engine with an empty state, on a new sandbox or on the lab. */
export async function createWorld(options: WorldOptions = {}) {
  let world: World | undefined;
  if (!options.manual) onTestFinished(() => world?.close(), 300_000);
  const clock = options.clock ?? (onLab ? systemClock : new VirtualClock());
  const sandbox = onLab ? undefined : createSandbox({ clock, ...options.sandbox });
  const settings = sandbox
    ? passwordSettings(sandbox.login)
    : (options.settings ?? readCloudSettings({ env: process.env }));
  const transport = sandbox?.transport ?? (await networkTransport(settings.connection));
  const cloud = await connect(settings, { transport, clock });
  world = new World(clock, settings, transport, cloud, await memoryStorage(), sandbox);
  return world;
}

export class World {
  /** What the last command sent. */
  requests: HttpRequest[] = [];
  /** What the last command reported. */
  events: StackEvent[] = [];
  /** Set it to inject faults into the engine's requests. */
  fault: ((request: HttpRequest) => Fault | undefined) | undefined;
  onEvent: ((event: StackEvent) => void) | undefined;
  /** How guests can call the engine back. By default, they cannot. */
  guests: Session['guests'];
  #engineCloud: Promise<Cloud> | undefined;
  #login: CloudSettings | undefined;

  constructor(
    readonly clock: Clock,
    readonly settings: CloudSettings,
    readonly transport: Transport,
    /** For the test's own requests, which are neither logged nor disturbed. */
    readonly cloud: Cloud,
    readonly storage: Storage,
    /** Absent on the lab. */
    readonly sandbox: Sandbox | undefined,
  ) {}

  /** The last command's requests that could change something, as `METHOD url`. */
  get writes() {
    const writes = this.requests.filter(
      ({ method, url }) => !/^(GET|HEAD)$/.test(method) && !url.includes('/auth/tokens'),
    );
    return writes.map(({ method, url }) => `${method} ${url}`);
  }

  /** Runs commands on the same state as another user, such as `colleagueOf(world)`. */
  async as<T>(login: CloudSettings, work: () => Promise<T>): Promise<T> {
    const usual = this.#engineCloud;
    [this.#login, this.#engineCloud] = [login, undefined];
    try {
      return await work();
    } finally {
      [this.#login, this.#engineCloud] = [undefined, usual];
    }
  }

  async session(): Promise<Session> {
    const { clock } = this;
    const decide = (request: HttpRequest) => {
      this.requests.push(request);
      return this.fault?.(request);
    };
    this.#engineCloud ??= connect(this.#login ?? this.settings, {
      clock,
      transport: withFaults(this.transport, { clock, decide }),
    });
    return {
      cloud: await this.#engineCloud,
      store: new Store(this.storage, 'test'),
      clock,
      secrets: new Secrets(),
      settleSeconds: 20,
      guests: this.guests,
      holder: { host: hostname(), pid: process.pid, user: 'demo' },
      onEvent: (event) => {
        this.events.push(event);
        this.onEvent?.(event);
      },
    };
  }

  /** Runs any use case of `src/stacks` as a new command. */
  async command<T>(work: (session: Session) => Promise<T>) {
    this.requests = [];
    this.events = [];
    return redactingErrors(await this.session(), work);
  }

  /** `actions` gives each changed resource's action, with a `?` if it is not certain. */
  async plan(name: string, template: Document, options: RunOptions = {}) {
    const { preview } = await this.command((session) =>
      previewStack(session, deployRequest(name, template, options)),
    );
    return { ...preview, actions: actionsOf(preview) };
  }

  /** Approves any plan, data loss included unless told otherwise. Rejects with a `Failure`. */
  async up(name: string, template: Document, options: RunOptions = {}) {
    const preview = await this.command((session) =>
      deployStack(session, deployRequest(name, template, options)),
    );
    return { ...preview, actions: actionsOf(preview), outputs: await this.outputs(name) };
  }

  down(name: string) {
    return this.command((session) => destroyStack(session, { name, approve() {} }));
  }

  // biome-ignore lint/suspicious/noExplicitAny: tests reach into outputs of every shape.
  async outputs(name: string): Promise<Record<string, any>> {
    const outputs = await readOutputs(await this.session(), name);
    return Object.fromEntries(outputs.map((output) => [output.name, toPlain(output.value)]));
  }

  async resources(name: string) {
    return listResources(await this.session(), name);
  }

  /** @param address Such as `server`, or `group/0/server`. */
  async idOf(name: string, address: string) {
    const resources = await this.resources(name);
    const id = resources.find(({ resource, retired, id }) => resource === address && !retired && id)?.id;
    if (!id) throw new Error(`${name} has no object for ${address}`);
    return id;
  }

  /** On the lab, deletes the stacks that are left. */
  async close() {
    this.fault = undefined;
    this.onEvent = undefined;
    for (const { name } of this.sandbox ? [] : (await listStacks(await this.session())).reverse())
      await this.down(name);
    await this.storage.close();
  }
}

export function inputsOf(
  template: Document,
  { parameters = {}, environments = [], files = {} }: RunOptions = {},
): StackInputs {
  const text = (document: Document) =>
    typeof document === 'string' ? document : JSON.stringify(document, null, 1);
  const templateText = (document: Document) =>
    text(typeof document === 'string' ? document : { heat_template_version: '2021-04-16', ...document });
  const named = environments.map(
    (environment, index) => [`environment-${index}.yaml`, text(environment)] as const,
  );
  return {
    template: 'template.yaml',
    environments: named.map(([name]) => name),
    files: new Map([
      ['template.yaml', templateText(template)],
      ...named,
      ...Object.entries(files).map(([name, file]) => [name, templateText(file)] as const),
    ]),
    parameters: fromPlain(parameters) as Dict,
  };
}

export function deployRequest(name: string, template: Document, options: RunOptions = {}) {
  const defaults = { approve() {}, allowDataLoss: true, ignoreExisting: true };
  return { name, inputs: () => inputsOf(template, options), ...defaults, ...options };
}

/** The errors that `work` fails with. */
export async function errorsOf(work: Promise<unknown>) {
  const error = await work.then(
    () => new Error('It should have failed'),
    (thrown) => thrown,
  );
  if (!(error instanceof Failure)) throw error;
  return error.diagnostics.filter(({ severity }) => severity === 'error');
}

export async function errorCodesOf(work: Promise<unknown>) {
  return (await errorsOf(work)).map(({ code }) => code);
}

function actionsOf({ changes }: Awaited<ReturnType<typeof deployStack>>) {
  return Object.fromEntries(
    changes.map(({ resource, action, certain }) => [resource, action + (certain ? '' : '?')]),
  );
}
