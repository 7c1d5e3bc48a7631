import { fail } from '../document/index.ts';
import { settleAll } from '../graph/index.ts';
import type { ObjectType } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { abortWork, formsOf, identified, intentOf, progressOf, withIntent } from '../state/index.ts';
import { objectTypeOf, propsOf, usesChannel } from '../tree/index.ts';
import type { Contexts } from './context.ts';
import type { Journal } from './journal.ts';
import { withAddress } from './run.ts';
import { Timer } from './timer.ts';

/**
 * Finds out whether unanswered create calls made an object. A cancel does not stop this, or the object would
 * leak.
 */
export class Intents {
  readonly #contexts: Contexts;
  readonly #journal: Journal;
  readonly #timer: Timer;

  constructor(contexts: Contexts, journal: Journal) {
    this.#contexts = contexts;
    this.#journal = journal;
    this.#timer = new Timer(contexts.runtime.clock);
  }

  /** Stores the intent to create, and waits until it is committed. */
  async declare(type: ObjectType, record: ResourceRecord): Promise<void> {
    const preexisting = type.naturalKey ? await this.#find(type, record) : [];
    this.#journal.advance(record, (phase) => withIntent(phase, { preexisting }));
    await this.#journal.commit();
  }

  async fulfil(record: ResourceRecord, physicalId: string): Promise<void> {
    this.#journal.advance(record, (phase) => identified(phase, physicalId));
    // Commit the id at once. Later calls may remove the token from the object, and then only the id finds it.
    await this.#journal.commit();
  }

  /** Removes the intent, once it is certain that the create call made no object. */
  async withdraw(type: ObjectType, record: ResourceRecord): Promise<void> {
    const forms = formsOf(record).map((form) => propsOf(type, form));
    await this.#timer.retry(async () => type.sweep?.(this.#contexts.for(record, this.#timer), forms));
    this.#journal.advance(record, (phase) => withIntent(phase));
  }

  /** Looks for the object of an unanswered call for up to `milliseconds`, and says whether there is one. */
  async settle(type: ObjectType, record: ResourceRecord, milliseconds: number): Promise<boolean> {
    const { clock } = this.#timer;
    const until = clock.now() + milliseconds;
    const { id } = await this.#timer.waitFor(
      `the outcome of an unanswered request to create ${record.address}`,
      async () => {
        // Only a search that began after the settling time proves that there is nothing.
        const settled = clock.now() >= until;
        const id = await this.#search(type, record);
        return (id !== undefined || settled) && { id };
      },
    );
    await (id === undefined ? this.withdraw(type, record) : this.fulfil(record, id));
    return id !== undefined;
  }

  /**
   * Settles the requests that a dead run left unanswered.
   * @param idleMilliseconds How long ago that run last did anything.
   */
  async recover(idleMilliseconds: number): Promise<void> {
    const milliseconds = this.#contexts.runtime.settleSeconds * 1000 - idleMilliseconds;
    const open = this.#journal.records.all.filter(wasLeftOpen);
    await settleAll(
      open.map((record) =>
        this.#recoverOne(record, milliseconds).catch((error) => {
          throw withAddress(error, record.address);
        }),
      ),
    );
  }

  async #recoverOne(record: ResourceRecord, milliseconds: number): Promise<void> {
    const { phase } = record;
    const { action } = record.lastEvent;
    const type = objectTypeOf(record);
    const announce = (reason: string): void =>
      this.#journal.note(record, { action, status: 'IN_PROGRESS', reason });
    let reason = 'Its run ended without finishing.';
    if (type && intentOf(phase)) {
      announce('Looking for what an earlier run may have made.');
      reason += (await this.settle(type, record, milliseconds))
        ? ' Its object has been found.'
        : ' No object was made.';
    } else if (
      type &&
      (type.create || usesChannel(record, 'swift', 'domain')) &&
      phase.id !== undefined &&
      milliseconds > 0 &&
      (phase.is !== 'deleting' || type.naturalKey)
    ) {
      // A delete that lands late is harmless, unless it could hit a new object with the same name.
      announce("Letting an earlier run's last requests land.");
      await this.#timer.waitOut("an earlier run's last requests to land", milliseconds);
    }
    if (progressOf(phase) === undefined) return;
    this.#journal.advance(record, (now) => abortWork(now, 'interrupted'));
    this.#journal.report(record, { action, status: 'FAILED', reason });
  }

  async #search(type: ObjectType, record: ResourceRecord): Promise<string | undefined> {
    const { records } = this.#journal;
    const preexisting = new Set(intentOf(records.latest(record).phase)?.preexisting);
    const ids = (await this.#find(type, record)).filter((id) => !preexisting.has(id));
    if (ids.length > 1) {
      fail(
        'ambiguous-recovery',
        `Any of ${ids.join(', ')} may be the ${type.type} that an unanswered request made.`,
        {
          hint: 'Delete those that you do not want, and run the command again.',
        },
      );
    }
    return ids[0];
  }

  async #find(type: ObjectType, record: ResourceRecord): Promise<readonly string[]> {
    const context = this.#contexts.for(record, this.#timer);
    return this.#timer.retry(
      async () => (await type.find?.(context, propsOf(type, record.properties))) ?? [],
    );
  }
}

/** Whether a request for the object may still be on its way. */
function wasLeftOpen(record: ResourceRecord): boolean {
  const progress = progressOf(record.phase);
  // Releasing a claim is an update that does not change the phase, so only the record's attempts show it.
  if (progress === undefined) return formsOf(record).length > 1;
  return progress === 'running' || intentOf(record.phase) !== undefined;
}
