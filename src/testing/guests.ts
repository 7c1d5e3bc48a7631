import { once } from 'node:events';
import { Failure, toJson, type Value } from '../document/index.ts';
import {
  type GuestResource,
  guestResourceAt,
  loadRecords,
  type Preview,
  type Session,
  scaleStack,
  sendSignal,
} from '../operations/index.ts';
import type { Sandbox } from '../sandbox/index.ts';
import { type Address, matchOf, type ResourceRecord, type StackEvent } from '../state/index.ts';
import { objectTypeOf } from '../tree/index.ts';
import type { Signal } from './model.ts';

/** How often a guest looks for work, in simulated time. */
const POLL_MILLISECONDS = 250;
const SWIFT_HANDLE = 'OS::Heat::SwiftSignalHandle';

export interface GuestSettings {
  readonly session: Session;
  readonly sandbox: Sandbox;
  readonly stack: string;
  /** The signals given so far. They go to each new handle, and to a deployment whenever it waits. */
  readonly standing: readonly Signal[];
  /** The signals that this very run names. They also go to a handle that is there already, and to a scaling policy. */
  readonly own: readonly Signal[];
}

/** One action on a resource, which its guest may answer. */
interface Occasion {
  readonly signal: Signal;
  readonly address: Address;
  /** Absent if the run leaves the resource alone. */
  readonly action: StackEvent['action'] | undefined;
  /** Aborted once the action has ended. */
  readonly end: AbortController;
}

/** Sends a case's signals during one run, as the guests of its servers would. */
export class SimulatedGuests {
  readonly #occasions: Occasion[] = [];
  readonly #answers: Promise<void>[] = [];
  readonly #taken = new Set<Signal>();
  readonly #refusals = new Map<Signal, string>();

  constructor(private readonly settings: GuestSettings) {}

  /** Signals the resources that the run will leave alone, and that therefore have no event. */
  async notePlan({ changes }: Preview): Promise<void> {
    if (this.settings.own.length === 0) return;
    for (const { address } of await this.#records()) {
      if (!changes.some(({ resource }) => resource === address)) this.#begin(address, undefined)?.end.abort();
    }
  }

  noteEvent({ address, action, status }: StackEvent): void {
    const begun = this.#occasions.find((one) => one.address === address && one.action === action);
    if (status !== 'IN_PROGRESS') begun?.end.abort();
    else if (!begun) this.#begin(address, action);
  }

  /** Waits until every signal is sent, and each group that an alarm resizes has its new size. */
  async finish(): Promise<void> {
    const { session, stack } = this.settings;
    for (const { end } of this.#occasions) end.abort();
    await Promise.all(this.#answers);
    if (this.#taken.size > 0 && (await session.store.stacks(stack)).length > 0)
      await scaleStack(session, stack, {});
  }

  /** The signals that a resource refused, each with the reason. */
  get refusals(): ReadonlyMap<Signal, string> {
    return this.#refusals;
  }

  /** The run's own signals that no resource took or refused. */
  get unused(): Signal[] {
    return this.settings.own.filter((signal) => !this.#taken.has(signal) && !this.#refusals.has(signal));
  }

  #begin(address: Address, action: Occasion['action']): Occasion | undefined {
    const signal = this.settings.standing.find(({ to }) => matchOf(to, address));
    if (!signal) return undefined;
    const occasion = { signal, address, action, end: new AbortController() };
    this.#occasions.push(occasion);
    this.#answers.push(
      this.#answer(occasion).catch((error) => {
        if (!(error instanceof Failure)) throw error;
        // A resource that is being deleted may be gone by the time its guest answers.
        if (action !== 'DELETE') this.#refusals.set(signal, error.message);
      }),
    );
    return occasion;
  }

  /** A deployment takes its signal while its action lasts, and any other resource once its action has ended. */
  async #answer(occasion: Occasion): Promise<void> {
    const { signal, action, end } = occasion;
    for (let hasEnded = false; !hasEnded; ) {
      await this.settings.session.clock.sleep(POLL_MILLISECONDS);
      hasEnded = end.signal.aborted;
      const record = await this.#recordOf(occasion);
      if (!record) continue;
      const type = objectTypeOf(record);
      if (type?.software) {
        if (await this.#sendAll(signal, record)) return;
      } else if (hasEnded) {
        const isNewHandle = action === 'CREATE' && !type?.scalingPolicy;
        const isNamed = action !== 'DELETE' && this.settings.own.includes(signal);
        if (type && (isNewHandle || isNamed)) await this.#sendAll(signal, record);
      } else if (!end.signal.aborted) await once(end.signal, 'abort');
    }
  }

  /** While a resource is replaced it has two records, and the action tells which of them is meant. */
  async #recordOf({ address, action }: Occasion): Promise<ResourceRecord | undefined> {
    const records = (await this.#records()).filter((one) => one.address === address);
    return records.find(({ role, phase }) =>
      action === 'DELETE' ? phase.is === 'deleting' : role === 'current',
    );
  }

  /** Returns whether the resource took any of the signal's bodies. */
  async #sendAll(signal: Signal, record: ResourceRecord): Promise<boolean> {
    const { session, stack } = this.settings;
    const subject = { ...(await guestResourceAt(session, stack, record.address)), record };
    let isTaken = false;
    for (const body of signal.bodies) isTaken = (await this.#send(subject, body)) || isTaken;
    if (isTaken) this.#taken.add(signal);
    return isTaken;
  }

  async #send(subject: GuestResource, body: Value): Promise<boolean> {
    const { record } = subject;
    if (objectTypeOf(record)?.type !== SWIFT_HANDLE) return sendSignal(subject, body);
    const endpoint = record.kind === 'object' ? record.notes?.endpoint : undefined;
    const request = {
      method: 'PUT',
      url: String(endpoint),
      headers: {},
      body: body === null ? '' : toJson(body),
    };
    return endpoint !== undefined && (await this.settings.sandbox.transport(request)).status === 201;
  }

  async #records(): Promise<readonly ResourceRecord[]> {
    const { session, stack } = this.settings;
    const [stored] = await session.store.stacks(stack);
    return stored ? (await loadRecords(session, stored.record)).all : [];
  }
}
