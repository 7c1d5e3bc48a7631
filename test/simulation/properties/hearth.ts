// The only file of the properties that imports Hearth's modules. What it gives them is what a user would get.
import { CommanderError } from 'commander';
import { reportError } from '../../../src/cli/output/errors.ts';
import { buildProgram } from '../../../src/cli/program.ts';
import { Failure, fromPlain, isError } from '../../../src/document/index.ts';
import { type Clock, passwordSettings, systemClock } from '../../../src/openstack/index.ts';
import { listStacks, signalResource } from '../../../src/operations/index.ts';
import { createSandbox, type SandboxOptions } from '../../../src/sandbox/index.ts';
import { DEFAULT_CONFIG, startServer } from '../../../src/server/index.ts';
import { memoryStorage } from '../../../src/store/index.ts';
import { gatherInputs } from '../../../src/template/index.ts';
import { FakeKeystone, TRUSTEE } from '../../server/keystone.ts';
import { destroyStack, setProtection } from '../../support/requests.ts';
import { createWorld, type World } from '../../support/world.ts';
import type { Stack } from '../generator.ts';
import { withGuest } from '../guest.ts';

/** A change of the JSON plan, as `docs/commands.md` describes it. */
export interface Change {
  readonly resource: string;
  readonly type: string;
  readonly action: string;
  readonly certain: boolean;
  readonly reason?: string;
  readonly losses: readonly { kind: 'data' | 'root-disk'; id: string }[];
  readonly properties: readonly { name: string; before: unknown; after: unknown; certain: boolean }[];
}

export interface Outcome {
  /** Absent if the command was refused before it asked for approval. */
  readonly plan?: readonly Change[];
  readonly errors: readonly { code: string; message: string }[];
}

const CFN_SUCCESS = { Status: 'SUCCESS', Reason: 'up', UniqueId: 'guest', Data: 'ready' };

/** The stack `s` on a sandbox in memory. It skips the flags and the disk, which cost more than the run itself. */
export class SandboxStack {
  /** The guests' signals, which must be over before the state closes. */
  readonly #answers: Promise<void>[] = [];

  constructor(readonly world: World) {}

  static async during(sandbox: SandboxOptions, work: (stack: SandboxStack) => Promise<unknown>) {
    const world = withGuest(await createWorld({ sandbox, manual: true }));
    const stack = new SandboxStack(world);
    await work(stack).finally(() => Promise.all(stack.#answers).then(() => world.close()));
  }

  up({ template, options }: Stack, allowDataLoss = true) {
    return this.#up(template, { ...options, allowDataLoss });
  }

  /** A remote file is refused, not fetched. */
  upFromFiles(template: string, environments: string[], parameters: object) {
    const inputs = () => gatherInputs({ template, environments, parameters: fromPlain(parameters) });
    return this.#up('', { inputs });
  }

  #up(template, options) {
    return outcomeOf((approve) =>
      this.world.up('s', template, { ...options, approve: ({ preview }) => approve(preview) }),
    );
  }

  down() {
    return outcomeOf((approve) =>
      this.world.command((session) => destroyStack(session, { name: 's', approve })),
    );
  }

  protect(address: string, isOn: boolean) {
    return this.world.command((session) => setProtection(session, 's', address, isOn));
  }

  async exists() {
    return (await listStacks(await this.world.session())).length > 0;
  }

  /** Reports success for each deployment, and to every handle whenever a wait begins. */
  answerEveryGuest() {
    const { world } = this;
    const handles = new Map<string, object>();
    const signal = (address: string, body: object) =>
      outcomeOf(async () => signalResource(await world.session(), 's', address, body));
    const answer = async ({ type, address, status, reason }) => {
      if (type.endsWith('WaitConditionHandle'))
        handles.set(address, type.startsWith('AWS') ? CFN_SUCCESS : {});
      if (status !== 'IN_PROGRESS' || reason.startsWith('Signal')) return;
      await world.clock.sleep(5000);
      if (type.endsWith('Deployment')) await signal(address, { deploy_status_code: 0 });
      if (type.endsWith('WaitCondition')) for (const [handle, body] of handles) await signal(handle, body);
    };
    world.onEvent = (event) => this.#answers.push(answer(event));
  }

  asColleague<T>(work: () => Promise<T>) {
    return this.world.as(passwordSettings(this.world.sandbox.colleague), work);
  }
}

/** A crash of Hearth itself is thrown on. */
async function outcomeOf(run: (approve: (preview) => void) => Promise<unknown>): Promise<Outcome> {
  let plan: Outcome['plan'];
  try {
    await run(({ changes }) => {
      plan = changes;
    });
    return { plan, errors: [] };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { plan, errors: error.diagnostics.filter(isError) };
  }
}

/** The real service on free ports, over a new sandbox. */
export async function startService(seed: number, write: (facts: object, message: string) => void) {
  const sandbox = createSandbox({ seed, pace: 0 });
  const keystone = new FakeKeystone(sandbox);
  const storage = await memoryStorage();
  const cloud = passwordSettings(sandbox.login);
  const config = { ...DEFAULT_CONFIG, cloud, trustee: TRUSTEE, settleSeconds: 0, port: 0, cfnPort: 0 };
  const log = { info: write, warn: write, error: write };
  const { url, cfnUrl, close } = await startServer({ config, storage, log, transport: keystone.transport });
  return { url, cfnUrl, keystone, close: () => close().then(() => storage.close()) };
}

/**
 * Runs a real command inside this process, in simulated time: starting a process takes longer than a whole seed.
 * Only one may run at a time, since it borrows the process's streams, environment and clock.
 */
export async function runCommand(
  args: readonly string[],
  env: Record<string, string>,
  clock: Clock,
  onOutput?: (text: string) => void,
) {
  const printed = { stdout: '', stderr: '' };
  const capture = (stream: keyof typeof printed) => (text: string, done?: unknown) => {
    printed[stream] += text;
    if (stream === 'stdout') onOutput?.(text);
    if (typeof done === 'function') done();
    return true;
  };
  const restorers = [
    borrow(process.stdout, { write: capture('stdout') }),
    borrow(process.stderr, { write: capture('stderr') }),
    borrow(process, { env, exitCode: 0 }),
    borrow(systemClock, { now: () => clock.now(), sleep: (time, signal) => clock.sleep(time, signal) }),
  ];
  try {
    await buildProgram().parseAsync(args, { from: 'user' });
    return { failed: process.exitCode === 1, ...printed };
  } catch (error) {
    if (error instanceof CommanderError) throw new Error(`hearth ${args.join(' ')}: ${printed.stderr}`);
    reportError(error, args.includes('--json'));
    return { failed: true, ...printed };
  } finally {
    for (const restore of restorers) restore();
  }
}

function borrow(owner: object, replacements: object) {
  const originals = Object.fromEntries(Object.keys(replacements).map((key) => [key, owner[key]]));
  Object.assign(owner, replacements);
  return () => Object.assign(owner, originals);
}

export { VirtualClock } from '../../../src/sandbox/index.ts';
