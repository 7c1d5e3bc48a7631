import { hostname } from 'node:os';
import { Failure } from '../../src/document/index.ts';
import { type Clock, connect, type HttpRequest, type Transport } from '../../src/openstack/index.ts';
import type { Session } from '../../src/operations/index.ts';
import { type Fault, withFaults } from '../../src/sandbox/index.ts';
import { type Lease, Store } from '../../src/store/index.ts';
import { Secrets } from '../../src/tree/index.ts';
import type { World } from '../support/world.ts';
import { chance } from './seeded-random.ts';

/** Above the largest id that Linux or macOS gives a process. */
const DEAD_PID = 2 ** 22 + 1;
const SETTLE_SECONDS = 20;

const never = () => new Promise<never>(() => {});

export type Ending = 'done' | 'failed' | 'crashed';

/**
 * Runs commands as processes that meet bad luck, all of it decided by one seed. A crash stops a process
 * dead at a request or a commit: it hears nothing more and writes nothing more, but what it sent may land.
 */
export class Schedule {
  /** What happened, for the message of a failing test. */
  readonly log: string[] = [];
  readonly faults = new Map<string, number>();
  #draws = 0;

  /** @param recovers False makes each process blind to the intents of those before it. */
  constructor(
    readonly world: World,
    readonly seed: number,
    readonly recovers = true,
  ) {}

  random() {
    return chance(this.seed, 'schedule', this.#draws++);
  }

  pick<const T>(options: readonly T[]) {
    return options[Math.floor(this.random() * options.length)] as T;
  }

  async unlucky(label: string, command: (session: Session) => Promise<unknown>) {
    const faultRate = this.pick([0, 0.03, 0.1, 0.25]);
    const lifetime =
      this.random() < 0.7 ? Math.floor(this.random() * this.pick([15, 40, 100])) : Number.POSITIVE_INFINITY;
    const ending = await this.#run(command, faultRate, lifetime).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      this.log.push(`  ${error.message}`);
      return 'failed' as const;
    });
    this.log.push(`${label}: ${ending}`);
    this.#count(`${label} ${ending}`);
    return ending;
  }

  async lucky(label: string, command: (session: Session) => Promise<unknown>) {
    this.log.push(`${label}, undisturbed`);
    await this.#run(command, 0, Number.POSITIVE_INFINITY);
  }

  #run(command: (session: Session) => Promise<unknown>, faultRate: number, lifetime: number) {
    return new Promise<Ending>((resolve, reject) => {
      const life = new Life(lifetime, () => resolve('crashed'));
      this.#session(life, faultRate)
        .then(command)
        .then(() => resolve('done'), reject);
    });
  }

  async #session(life: Life, faultRate: number): Promise<Session> {
    const { world } = this;
    const clock: Clock = {
      now: () => world.clock.now(),
      sleep: (milliseconds, signal) => life.unlessDead(world.clock.sleep(milliseconds, signal)),
    };
    const decide = (request: HttpRequest) => (this.random() < faultRate ? this.#fault(request) : undefined);
    const faulty = withFaults(world.transport, { clock: world.clock, decide });
    const transport: Transport = (request) =>
      request.method === 'GET' ? life.step(() => faulty(request), 0.3) : life.step(() => faulty(request));
    return {
      cloud: await connect(world.settings, { clock, transport }),
      store: new MortalStore(world, life, this.recovers),
      clock,
      secrets: new Secrets(),
      settleSeconds: SETTLE_SECONDS,
      holder: { host: hostname(), pid: DEAD_PID, user: 'demo' },
      guests: world.guests,
      onEvent: (event) => {
        const { action, status, address, physicalId = '', reason } = event;
        if (process.env.TRACE) this.log.push(`    ${action}_${status} ${address} ${physicalId} ${reason}`);
        world.onEvent?.(event);
      },
    };
  }

  #fault({ method }: HttpRequest): Fault {
    const kinds = [
      'error-before',
      'error-after',
      'request-lost',
      'reply-lost',
      'slow-request',
      'slow-reply',
    ] as const;
    const kind = this.pick(method === 'GET' ? kinds : [...kinds, 'conflict', 'late-effect']);
    this.#count(kind);
    return {
      kind,
      status: this.pick([500, 502, 503, 504]),
      milliseconds: this.random() * SETTLE_SECONDS * 900,
    };
  }

  #count(what: string) {
    this.faults.set(what, (this.faults.get(what) ?? 0) + 1);
  }
}

/** A process that dies after so many steps, either before one takes effect or before it hears the result. */
class Life {
  #dead = false;

  constructor(
    private stepsLeft: number,
    private readonly onDeath: () => void,
  ) {}

  async step<T>(work: () => Promise<T>, weight = 1) {
    if (this.#spend(weight / 2)) return never();
    const result = work();
    this.#spend(weight / 2);
    return this.unlessDead(result);
  }

  unlessDead<T>(work: Promise<T>) {
    return work.finally(() => (this.#dead ? never() : undefined));
  }

  #spend(steps: number) {
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0 && !this.#dead) {
      this.#dead = true;
      this.onDeath();
    }
    return this.#dead;
  }
}

class MortalStore extends Store {
  constructor(
    world: World,
    private readonly life: Life,
    private readonly recovers: boolean,
  ) {
    super(world.storage, 'test');
  }

  override async acquire(...request: Parameters<Store['acquire']>) {
    const lease = await this.life.step(() => super.acquire(...request));
    const mortal: Pick<Lease, keyof Lease> = {
      stack: lease.stack,
      // Simulated time does not pass between processes, whatever real time does.
      idleMilliseconds: 0,
      write: (batch) => this.life.step(() => lease.write(batch)),
      fenced: (work) => this.life.step(() => lease.fenced(work)),
      erase: () => this.life.step(() => lease.erase()),
      release: () => this.life.step(() => lease.release()),
      open: async () => {},
      isOpen: () => true,
      renew: async () => {},
      receive: async () => [],
    };
    return mortal as Lease;
  }

  override async resources(stackId: string) {
    const records = await super.resources(stackId);
    return this.recovers
      ? records
      : records.map((record) => ({ ...record, phase: { ...record.phase, intent: undefined } }));
  }
}
