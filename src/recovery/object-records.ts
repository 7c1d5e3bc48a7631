import { randomUUID } from 'node:crypto';
import { EMPTY_DICT, fail, identical, type Plain, type PlainObject, toText } from '../document/index.ts';
import {
  type CloudObserver,
  type Contexts,
  newObjectRecord,
  type RecordOrigin,
  Timer,
  userOf,
} from '../engine/index.ts';
import { keyOf } from '../operations/index.ts';
import type { Context, ListedObject, ObjectType } from '../resources/index.ts';
import { type Address, asObject, type ObjectRecord } from '../state/index.ts';
import {
  type Desired,
  instanceOf,
  mentions,
  type NameEvidence,
  type Names,
  propsOf,
  type Records,
  traceNames,
} from '../tree/index.ts';
import { type Clues, isNamedAfter } from './clues.ts';
import type { Evidence, Match, Matcher, Wanted } from './matcher.ts';
import type { Survey } from './survey.ts';

/** Where a record comes from: an object that was matched, an earlier record, or the template alone. */
export type Source = Evidence | 'records' | 'template';

export interface RecoveredObject {
  readonly record: ObjectRecord;
  readonly desired: Desired;
  readonly by: Source;
  /** What was generated for the resource and is gone, such as "its value". */
  readonly lost?: string | undefined;
  /** The record holds a made-up secret, so that other resources can be evaluated. It must not be stored. */
  readonly isStandIn?: boolean;
}

export interface RecoveryParts {
  readonly contexts: Contexts;
  readonly survey: Survey;
  readonly clues: Clues;
  readonly matcher: Matcher;
  readonly names: Names;
  readonly observer: CloudObserver;
  /** The records that the state or a backup holds. */
  readonly earlier: Records;
  /** The serial number of the stack's last run, if that was a recovery too. */
  readonly lastRecovery: number | undefined;
  /** By address: the id of an object, or the value of a generated secret. */
  readonly imports: ReadonlyMap<Address, string>;
}

const LOST_CREDENTIALS = 'the credentials with which its guest calls back';

/** Builds the record of one resource that stands for an object. */
export class ObjectRecovery {
  readonly #address: Address;
  readonly #stem: string;
  /** The resource's record in the state or the backup. */
  readonly #before: ObjectRecord | undefined;

  constructor(
    private readonly parts: RecoveryParts,
    private readonly type: ObjectType,
    private readonly written: Desired,
    private readonly origin: RecordOrigin,
  ) {
    const { scope } = origin;
    const { name } = written.resource;
    this.#address = scope.addressOf(name);
    this.#stem = `${scope.identity.name}-${name}`;
    const records = parts.earlier.named(String(scope.id), name);
    this.#before = asObject(
      records.find(({ type, phase }) => type === written.typeName && phase.id !== undefined),
    );
  }

  /** `undefined` if the cloud has no object for the resource. */
  async recover(): Promise<RecoveredObject | undefined> {
    const desired = await this.#resolve({ text: '' });
    if (desired.externalId !== null)
      return { desired, by: 'template', record: this.#record(desired, toText(desired.externalId)) };
    return this.type.create ? this.#inCloud(desired) : this.#inStateOnly(desired);
  }

  async #inCloud(desired: Desired): Promise<RecoveredObject | undefined> {
    const { matcher, imports } = this.parts;
    const wanted: Wanted = {
      type: this.type,
      stem: this.#stem,
      recordFor: (object) => this.#recordFor(desired, object),
    };
    const imported = imports.get(this.#address);
    const sure = await (imported ? matcher.byImport(wanted, imported) : matcher.byMark(wanted));
    if (sure) return this.#matched(desired, sure);
    const before = this.#before;
    if (before && !this.parts.clues.hasMovedOn(before) && (await matcher.exists(before)))
      return this.#kept(desired, before, 'records');
    const likely = await matcher.byOtherClues(wanted);
    return likely && this.#matched(desired, likely);
  }

  async #matched(guess: Desired, { by, object }: Match): Promise<RecoveredObject> {
    const { type, parts } = this;
    const first = this.#recordFor(guess, object);
    const known =
      asObject(parts.earlier.get(first.key)) ??
      (this.#before?.phase.id === object.id ? this.#before : undefined);
    if (known) {
      const phase = known.phase.id === undefined ? first.phase : known.phase;
      return this.#kept(guess, { ...known, phase, mark: first.mark ?? known.mark }, by);
    }
    const [context, self] = [this.#contextOf(first), instanceOf(type, first)];
    const live = await type.read?.(context, self);
    const attributes = (live ?? {}) as PlainObject;
    const { data, notes, uses } =
      (await type.adoption?.adopt(context, self, { attributes, metadata: EMPTY_DICT })) ?? {};
    const desired = await this.#resolve({ uses, text: JSON.stringify(attributes) });
    const record = {
      ...this.#recordFor(desired, object),
      key: first.key,
      physicalName: first.physicalName,
      data,
      notes,
    };
    const lost = this.#hasGuest(record) ? LOST_CREDENTIALS : await this.#lostSecretOf(record);
    return { desired, by, record: this.#withContainer(record), lost };
  }

  /**
   * Keeps what an earlier record says was applied, so that the next plan shows whatever the template asks beyond it.
   * The template's properties are taken only if the cloud shows that the object has been updated to them.
   */
  async #kept(desired: Desired, before: ObjectRecord, by: Source): Promise<RecoveredObject> {
    const { matcher } = this.parts;
    const { parentId, name, address, requires, properties, secrecy, names } = this.#record(desired, '');
    const record: ObjectRecord = {
      ...before,
      parentId,
      name,
      address,
      role: 'current',
      requires: [...new Set([...before.requires, ...requires])],
    };
    matcher.claim(this.type, record.phase.id ?? '');
    const updated = { ...record, properties, secrecy, names, attempts: [] };
    // What an earlier recovery stored was only its reading of a template, perhaps with a made-up secret.
    if (before.createdInRun === this.parts.lastRecovery && !this.type.prepare)
      return { desired, by, record: { ...updated, createdInRun: this.origin.serial } };
    if (!this.type.drift || identical(properties, record.properties)) return { desired, by, record };
    const isUpdated = !(await matcher.fits(record)) && (await matcher.fits(updated));
    return { desired, by, record: isUpdated ? updated : record };
  }

  async #inStateOnly(desired: Desired): Promise<RecoveredObject> {
    const { type, parts } = this;
    const [container] = parts.clues
      .markedAt(this.#address)
      .filter((one) => parts.survey.guestContainers.includes(one));
    const record = this.#record(desired, randomUUID(), container?.mark?.key);
    const secret = parts.imports.get(this.#address);
    if (secret !== undefined && type.secrets?.importSecret)
      return {
        desired,
        by: 'import',
        record: { ...record, data: type.secrets.importSecret(secret) as Plain },
      };
    if (secret !== undefined) fail('cannot-import', `${type.type} makes no object in the cloud.`);

    const props = propsOf(type, record.properties);
    const isSecret = Boolean(type.secrets?.generatesSecret?.(props));
    const before = this.#before;
    // A value or a config can be made anew from the template. A secret, or work that has been done, cannot.
    if (before && !container && (isSecret || type.finish || identical(before.properties, record.properties)))
      return this.#kept(desired, before, 'records');

    const prepared = { ...record, data: (await type.prepare?.(this.#contextOf(record), props)) as Plain };
    if (isSecret) return { desired, by: 'template', record: prepared, lost: 'its value', isStandIn: true };
    if (!this.#hasGuest(record)) return { desired, by: 'template', record: prepared };
    const unhealthy = this.#withContainer({ ...prepared, isUnhealthy: true });
    return { desired, by: 'template', record: unhealthy, lost: LOST_CREDENTIALS };
  }

  async #lostSecretOf(record: ObjectRecord): Promise<string | undefined> {
    const { type } = this;
    const self = instanceOf(type, record);
    if (!type.secrets?.generatesSecret?.(self.props)) return undefined;
    return type.secrets.savedSecret?.({
      ...self,
      data: await type.prepare?.(this.#contextOf(record), self.props),
    });
  }

  #hasGuest({ properties }: ObjectRecord): boolean {
    return (this.type.guest?.channels?.(propsOf(this.type, properties)) ?? []).length > 0;
  }

  /** Notes the container of the record's guest, if there is one, so that it is deleted with the resource. */
  #withContainer(record: ObjectRecord): ObjectRecord {
    const container = this.parts.survey.guestContainers.find(({ id }) => id.endsWith(record.key));
    if (!container) return record;
    return {
      ...record,
      mark: record.mark ?? container.mark?.text,
      notes: { ...record.notes, hasContainer: true },
    };
  }

  #recordFor(desired: Desired, object: ListedObject | undefined): ObjectRecord {
    if (!object) return this.#record(desired, '');
    const { id, name, mark } = object;
    const isOwn = mark?.stackId === this.parts.clues.stackId || this.parts.clues.mayBeOwn(object);
    const record = this.#record(desired, id, isOwn ? keyOf(object) : undefined);
    // An object that was moved or imported keeps the name that it came with.
    const isUsual =
      !name ||
      mentions(desired.properties, name) ||
      (isNamedAfter(this.#stem, name) && name.endsWith(record.key));
    return {
      ...record,
      physicalName: isUsual ? record.physicalName : name,
      recoveredToken: isOwn ? mark?.token : undefined,
      mark: mark?.path && isOwn ? mark.text : undefined,
    };
  }

  #record(desired: Desired, id: string, key?: string): ObjectRecord {
    const user = userOf(this.parts.contexts.runtime.cloud.identity);
    const record = newObjectRecord(desired, { ...this.origin, key }, user);
    return { ...record, phase: { is: 'ready', id }, lastEvent: { ...record.lastEvent, action: 'ADOPT' } };
  }

  async #resolve(evidence: NameEvidence): Promise<Desired> {
    const { names, observer } = this.parts;
    const traced = { names: await traceNames(this.written, observer, evidence) };
    return names.resolve(this.written, this.#before && !evidence.uses ? [this.#before, traced] : [traced]);
  }

  #contextOf(record: ObjectRecord): Context {
    const { contexts } = this.parts;
    return contexts.for(record, new Timer(contexts.runtime.clock));
  }
}
