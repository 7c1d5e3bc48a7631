import { randomUUID } from 'node:crypto';
import {
  type Dict,
  EMPTY_DICT,
  Failure,
  fail,
  identical,
  type Plain,
  type PlainObject,
  type Value,
} from '../document/index.ts';
import { CloudError } from '../openstack/index.ts';
import { type AdoptedObject, NAMES_NO_PART, namesRelation, ownName } from '../plan/index.ts';
import { type Context, type Deviation, type ObjectType, PluginFault } from '../resources/index.ts';
import type { ObjectRecord } from '../state/index.ts';
import { formsOf, identified } from '../state/index.ts';
import { instanceOf, objectTypeOf, propsOf } from '../tree/index.ts';
import { refuseReappeared } from './approved-plan.ts';
import { Intents } from './intent.ts';
import { markOf } from './marks.ts';
import { fromResourceData } from './resource-data.ts';
import type { Run } from './run.ts';
import type { Timer } from './timer.ts';

/** Calls one object's handlers, and commits each step to the journal before the cloud sees it. */
export class ObjectDriver {
  readonly #run: Run;
  readonly #type: ObjectType;
  readonly #timer: Timer;
  readonly #context: Context;
  readonly #initial: ObjectRecord;

  constructor(run: Run, record: ObjectRecord, timer: Timer, metadata: Value = null) {
    this.#run = run;
    this.#type = objectTypeOf(record) as ObjectType;
    this.#timer = timer.reportingTo((what) => this.#reportWait(what));
    this.#context = run.contexts.for(record, this.#timer, metadata);
    this.#initial = record;
  }

  get #record(): ObjectRecord {
    return this.#run.records.latest(this.#initial);
  }

  async create(): Promise<void> {
    const { journal, records, contexts } = this.#run;
    const data = (await this.#type.prepare?.(
      this.#context,
      propsOf(this.#type, this.#record.properties),
    )) as Plain;
    const isMarked = this.#type.writeMark ?? this.#type.guest?.channels;
    journal.save(this.#record, { data, mark: isMarked && markOf(this.#record, records, contexts.stackName) });
    if (this.#type.create) await this.#start();
    else this.#identify(randomUUID());
    await this.finish();
  }

  /** Takes over an existing object from Heat's export. */
  async adopt({ id, data }: AdoptedObject): Promise<void> {
    const fresh = await this.#type.prepare?.(this.#context, propsOf(this.#type, this.#record.properties));
    this.#run.journal.save(this.#record, { data: fromResourceData(data, fresh as Plain | undefined) });
    await this.refer(id);
  }

  /**
   * Takes over what was made outside the stack: an object by its id, or a generated secret by its value.
   * @param shown The properties in which the plan showed the object to differ.
   * @returns How the object differs, for an update to put right.
   */
  async import(given: string, shown: readonly string[]): Promise<readonly Deviation[]> {
    if (!this.#type.secrets?.importSecret) return this.#importObject(given, shown);
    const data = this.#type.secrets?.importSecret(given) as Plain;
    this.#run.journal.save(this.#record, { data });
    this.#identify(randomUUID());
    return [];
  }

  async #importObject(physicalId: string, shown: readonly string[]): Promise<readonly Deviation[]> {
    const self = instanceOf(this.#type, {
      ...this.#record,
      phase: identified(this.#record.phase, physicalId),
    });
    const live = await this.#type.read?.(this.#context, self);
    if (live === undefined) fail('not-found', `There is no ${this.#type.type} with the id "${physicalId}".`);
    const attributes = live as PlainObject;
    const { data, notes } =
      (await this.#type.adoption?.adopt?.(this.#context, self, { attributes, metadata: EMPTY_DICT })) ?? {};
    const taken = {
      ...(await this.#identityOfImport(physicalId, live)),
      data,
      notes,
      ownership: 'imported',
    } as const;
    const record = { ...this.#record, ...taken };
    const context = this.#run.contexts.for(record, this.#timer);
    const deviations = (await this.#type.drift?.(context, instanceOf(this.#type, record), live)) ?? [];
    const surprise = deviations.find(({ property }) => !shown.includes(property));
    if (surprise) {
      const reason = `it differs from the template in "${surprise.property}", which the plan did not show`;
      fail('cannot-import', `${physicalId} cannot be imported: ${reason}.`);
    }
    this.#run.journal.save(this.#record, {
      ...taken,
      differsFromProperties: deviations.length > 0 || undefined,
    });
    return deviations;
  }

  /** The id and name of an imported object. A relation gets those that a create would have given it. */
  async #identityOfImport(
    given: string,
    live: unknown,
  ): Promise<Pick<ObjectRecord, 'phase' | 'physicalName'>> {
    const { phase, physicalName, properties } = this.#record;
    if (!this.#type.isRelation) return { phase: identified(phase, given), physicalName: ownName(live) };
    if (!namesRelation(given, properties, live))
      fail('cannot-import', `${given} cannot be imported: ${NAMES_NO_PART}.`);
    const [id = randomUUID()] =
      (await this.#type.find?.(this.#context, propsOf(this.#type, properties))) ?? [];
    return { phase: identified(phase, id), physicalName };
  }

  /** Points the record at the existing object that an `external_id` names. */
  async refer(physicalId: string): Promise<void> {
    const self = instanceOf(this.#type, {
      ...this.#record,
      phase: identified(this.#record.phase, physicalId),
    });
    if (this.#type.read && (await this.#type.read(this.#context, self)) === undefined) {
      fail('not-found', `There is no ${this.#type.type} with the external_id "${physicalId}".`);
    }
    this.#identify(physicalId);
  }

  async finish(): Promise<void> {
    const { finish } = this.#type;
    if (finish) await this.#call(() => finish(this.#context, instanceOf(this.#type, this.#record)));
  }

  /**
   * Updates the object. `properties` are stored as an attempt first, and the caller then records them as
   * applied.
   */
  async update(properties: Dict, drift: readonly Deviation[] = []): Promise<void> {
    const before = this.#record;
    const forms = formsOf(before);
    if (!forms.some((form) => identical(form, properties))) {
      this.#run.journal.save(before, { attempts: [...before.attempts, properties] });
    }
    const { update } = this.#type;
    if (!update) return;
    const changed = (...keys: string[]): boolean =>
      drift.some(({ property }) => keys.includes(property)) ||
      keys.some((key) =>
        forms.some((form) => !identical(form.get(key) ?? null, properties.get(key) ?? null)),
      );
    await this.#call((isRepeat) => {
      const self = instanceOf(this.#type, isRepeat ? this.#record : before, properties);
      return update(this.#context, { ...self, drift, changed });
    }, properties);
  }

  delete(): Promise<void> {
    const label = this.#record.deletionPolicy === 'Snapshot' ? this.#journalCopyLabel() : undefined;
    return this.#call(async () => {
      const { snapshots, read, sweep } = this.#type;
      const self = instanceOf(this.#type, this.#record);
      if (label && snapshots) {
        const live = await read?.(this.#context, self);
        if (live !== undefined && !this.#type.fault?.(live)) await snapshots.take(this.#context, self, label);
      }
      await this.#type.delete?.(this.#context, self);
      await sweep?.(this.#context, self.forms);
    });
  }

  /**
   * Deletes what is left of an object that the plan found vanished. If the object has turned up again, this
   * refuses, because no guard has checked its loss.
   */
  deleteRemains(): Promise<void> {
    return this.#call(async () => {
      const self = instanceOf(this.#type, this.#record);
      if ((await this.#type.read?.(this.#context, self)) !== undefined) refuseReappeared();
      await this.#type.deleteRemains?.(this.#context, self);
      await this.#type.sweep?.(this.#context, self.forms);
    });
  }

  /** Runs any other handler. */
  handle<T>(
    handler: (
      type: ObjectType,
      context: Context,
      self: ReturnType<typeof instanceOf>,
    ) => Promise<T> | undefined,
  ): Promise<T | undefined> {
    return this.#call(async () => handler(this.#type, this.#context, instanceOf(this.#type, this.#record)));
  }

  #reportWait(what: string): void {
    if (this.#record.lastEvent.status !== 'IN_PROGRESS') return;
    this.#run.journal.remark(this.#record, `Waiting for ${what}.`);
  }

  #identify(id: string): void {
    this.#run.journal.advance(this.#record, (phase) => identified(phase, id));
  }

  /**
   * Stores and returns the label for the copy that the deletion policy Snapshot makes. An interrupted delete
   * reuses its copy. A failed one needs a new copy, since the object may have been used again.
   */
  #journalCopyLabel(): string {
    const { journal } = this.#run;
    const { phase, copyLabel } = this.#initial;
    if (phase.is === 'deleting' && phase.progress === 'interrupted' && copyLabel) return copyLabel;
    const label = `${this.#context.token}:${journal.stack.serial}`;
    journal.save(this.#record, { copyLabel: label });
    return label;
  }

  async #start(): Promise<void> {
    const type = this.#type;
    const props = propsOf(type, this.#record.properties);
    const { contexts, journal, locks, observer } = this.#run;
    const intents = new Intents(contexts, journal);
    const naturalKey = type.naturalKey && `${type.type} ${type.naturalKey(this.#context, props)}`;

    const attempt = async (): Promise<void> => {
      this.#timer.throwIfStopped();
      await intents.declare(type, this.#record);
      let id: string;
      try {
        id = (await type.create?.(this.#context, props, this.#record.data)) as string;
      } catch (error) {
        // After a bug in Hearth or a plug-in nothing is certain, so the intent stays for the next run to
        // settle.
        if (!(error instanceof Failure) || error instanceof PluginFault) throw error;
        if (error instanceof CloudError && error.facts.uncertain) {
          if (await intents.settle(type, this.#record, contexts.runtime.settleSeconds * 1000)) return;
        } else await intents.withdraw(type, this.#record);
        throw error;
      }
      await intents.fulfil(this.#record, id);
    };
    await this.#timer.retry(async () =>
      locks.hold(await type.lock?.(props, undefined, this.#context.cloud), () =>
        locks.hold(naturalKey, attempt),
      ),
    );
    observer.forgetReadings();
  }

  async #call<T>(
    handler: (isRepeat: boolean) => Promise<T>,
    properties: Dict = this.#record.properties,
  ): Promise<T> {
    const { journal, locks, observer } = this.#run;
    if (!this.#type.create && !this.#type.guest?.channels) return handler(false);
    const lock = () =>
      this.#type.lock?.(propsOf(this.#type, properties), this.#record.phase.id, this.#context.cloud);
    await journal.commit();
    try {
      return await this.#timer.retry(async (isRepeat) =>
        locks.hold(await lock(), () => handler(isRepeat).catch((error) => this.#outwait(error))),
      );
    } finally {
      observer.forgetReadings();
    }
  }

  /**
   * Waits for an unanswered request to settle, and then rethrows. Otherwise it could land after its retry,
   * and undo or double it.
   */
  async #outwait(error: unknown): Promise<never> {
    const { clock, settleSeconds } = this.#run.contexts.runtime;
    if (mayStillLand(error)) await clock.sleep(settleSeconds * 1000);
    throw error;
  }
}

/**
 * Whether a failed request may still take effect. A service that answers is done with it, but a proxy's
 * answer proves nothing.
 */
function mayStillLand(error: unknown): boolean {
  if (!(error instanceof CloudError) || !error.facts.uncertain) return false;
  return [undefined, 502, 504].includes(error.facts.status);
}
