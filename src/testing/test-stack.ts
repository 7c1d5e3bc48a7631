import { hostname } from 'node:os';
import { type Diagnostic, Diagnostics, isError } from '../document/index.ts';
import { connect, passwordSettings } from '../openstack/index.ts';
import {
  applyStacks,
  commandPolicy,
  execute,
  type Preview,
  projectKey,
  type Session,
} from '../operations/index.ts';
import { createSandbox, type Sandbox, type Settings, VirtualClock } from '../sandbox/index.ts';
import { memoryStorage, Store } from '../store/index.ts';
import { gatherInputs, type RemoteFiles } from '../template/index.ts';
import { Secrets } from '../tree/index.ts';
import { SimulatedGuests } from './guests.ts';
import type { Inputs, Signal } from './model.ts';

export const STACK_NAME = 'test';

/** A reserved host name that cannot resolve. Signals are handed to their resources, and never sent there. */
const LISTENER = 'http://hearth.invalid';

/** The simulated time between two runs, so that a scaling policy's cooldown is over. */
const PAUSE_MILLISECONDS = 3_600_000;

/** How one command on the stack ended. */
export interface Outcome {
  /** The session that it ran in, which knows the secrets that it met. */
  readonly session: Session;
  /** The plan, whether it was carried out or a guard refused it. */
  readonly preview: Preview | undefined;
  readonly errors: readonly Diagnostic[];
  readonly guests: SimulatedGuests;
}

export interface UpOptions {
  readonly allowsDataLoss?: boolean;
  readonly ownSignals?: readonly Signal[];
}

/** Gives `work` a stack that does not exist yet, on a new sandbox and an empty state, both in memory. */
export async function withTestStack(
  settings: Settings,
  remoteFiles: RemoteFiles | undefined,
  work: (stack: TestStack) => Promise<void>,
): Promise<void> {
  const clock = new VirtualClock();
  const sandbox = createSandbox({ ...settings, clock });
  const cloud = await connect(passwordSettings(sandbox.login), { transport: sandbox.transport, clock });
  const storage = await memoryStorage();
  const base = {
    cloud,
    cloudName: 'sandbox',
    clock,
    store: new Store(storage, projectKey(cloud)),
    settleSeconds: 0,
    holder: { host: hostname(), pid: process.pid, user: cloud.identity.userName },
    guests: { urls: { api: LISTENER, cfn: LISTENER } },
  };
  await work(new TestStack(sandbox, base, remoteFiles)).finally(() => storage.close());
}

/** Runs `up` and `down` as the command line does, with its guards, and approves every plan. */
export class TestStack {
  constructor(
    readonly sandbox: Sandbox,
    private readonly base: Omit<Session, 'secrets'>,
    private readonly remoteFiles: RemoteFiles | undefined,
  ) {}

  up(
    { template = '', environments, parameters, signals }: Inputs,
    { allowsDataLoss, ownSignals = [] }: UpOptions = {},
  ): Promise<Outcome> {
    return this.#command(signals, ownSignals, async (session, approve) => {
      const inputs = await gatherInputs({
        template,
        environments,
        parameters,
        remoteFiles: this.remoteFiles,
      });
      const stack = {
        key: STACK_NAME,
        name: STACK_NAME,
        session,
        needs: [],
        links: [],
        request: { kind: 'apply', inputs } as const,
        guardSettings: { allowDataLoss: allowsDataLoss },
      };
      await applyStacks([stack], ([planned]) => planned && approve(planned.proposal.preview));
    });
  }

  down(signals: readonly Signal[]): Promise<Outcome> {
    return this.#command(signals, [], async (session) => {
      if ((await session.store.stacks(STACK_NAME)).length === 0) return;
      await execute(session, STACK_NAME, { kind: 'destroy' }, commandPolicy({ allowDataLoss: true }));
    });
  }

  async #command(
    standing: readonly Signal[],
    own: readonly Signal[],
    work: (session: Session, approve: (preview: Preview) => Promise<void>) => Promise<void>,
  ): Promise<Outcome> {
    await this.base.clock.sleep(PAUSE_MILLISECONDS);
    let preview: Preview | undefined;
    const session: Session = {
      ...this.base,
      secrets: new Secrets(),
      onEvent: (event) => guests.noteEvent(event),
      onRefusal(refused) {
        preview = refused;
      },
    };
    const guests = new SimulatedGuests({ session, sandbox: this.sandbox, stack: STACK_NAME, standing, own });
    const found = new Diagnostics();
    await work(session, (approved) => {
      preview = approved;
      return guests.notePlan(approved);
    }).catch((error) => found.absorb(error));
    await guests.finish().catch((error) => found.absorb(error));
    const errors = found.all.filter(isError).map((error) => session.secrets.redactDiagnostic(error));
    return { session, preview, errors, guests };
  }
}
