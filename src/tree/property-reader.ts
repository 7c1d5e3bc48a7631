import { createHash } from 'node:crypto';
import {
  containsUnknown,
  type Dict,
  fromPlain,
  isDict,
  isList,
  isUnknown,
  parseJsonValue,
  toJson,
  UNKNOWN,
  type Value,
} from '../document/index.ts';
import type { Attribute, Contribution, Contributor } from '../resources/index.ts';
import type { Address, ResourceRecord } from '../state/index.ts';
import { objectTypeOf, propsOf } from './instance.ts';
import type { AttributeReader } from './observer.ts';
import { mentions } from './properties.ts';
import type { Records } from './records.ts';
import type { Resolved, Scope } from './scope.ts';
import { Upstream } from './upstream.ts';

/** The reader of attributes: a resource of the stack, or another stack that takes its outputs. */
export interface Consumer {
  /** The reading resource. Absent if the reader is another stack. */
  readonly resource?: { readonly name: string; readonly typeName: string };
  /** What earlier runs applied to the consumer. */
  readonly applied: readonly Pick<ResourceRecord, 'properties' | 'requires' | 'readings'>[];
  /** The id of each object that this run imports. Such an object has no record to be known by. */
  readonly imports?: ReadonlyMap<Address, string> | undefined;
}

/**
 * Gives one consumer the same attributes in every run, so that a second run changes nothing.
 * Metadata, and outputs that only people see, have no reader, and show the cloud as it is.
 */
export class PropertyReader implements AttributeReader {
  readonly #scope: Scope;
  readonly #consumer: Consumer;
  readonly #records: Records;
  readonly #readings = new Map<string, string>();
  #foundUpstream: Upstream | undefined;

  constructor(scope: Scope, consumer: Consumer, records: Records) {
    this.#scope = scope;
    this.#consumer = consumer;
    this.#records = records;
  }

  /** The volatile attributes that were read, for the consumer to keep. */
  get readings(): ResourceRecord['readings'] {
    return this.#readings.size > 0 ? Object.fromEntries(this.#readings) : undefined;
  }

  read(owner: ResourceRecord, name: string, attribute: Attribute): Value {
    if (attribute.isVolatile) return this.#firstReading(owner, name);
    const value = attribute.contributions
      ? this.#withUpstreamContributions(owner, name, attribute)
      : this.#scope.context.evaluator.liveAttribute(owner, name);
    const type = objectTypeOf(owner);
    if (!attribute.afterUpdates || !type) return value;
    return attribute.afterUpdates(value, propsOf(type, owner.properties), (id) => this.#plannedChanges(id));
  }

  get #upstream(): Upstream {
    this.#foundUpstream ??= new Upstream(this.#scope, this.#consumer.resource?.name);
    return this.#foundUpstream;
  }

  #plannedChanges(id: string): Map<string, Value> {
    const changes = this.#records.withId(id).flatMap(({ key, address }) => {
      const resolved = this.#upstream.resolvedAt(address);
      if (resolved?.kind !== 'object' || resolved.record.key !== key || !resolved.update) return [];
      const { changing, properties } = resolved.update;
      return changing.map((name) => [name, properties.get(name) ?? null] as const);
    });
    return new Map(changes);
  }

  /** A volatile attribute is read again only once its own object has been given other properties. */
  #firstReading(owner: ResourceRecord, name: string): Value {
    const digest = createHash('sha256').update(toJson(owner.properties)).digest('hex').slice(0, 16);
    const key = `${owner.key} ${name} ${digest}`;
    const kept = this.#consumer.applied.map(({ readings }) => readings?.[key]).find(Boolean);
    const value =
      kept === undefined ? this.#scope.context.evaluator.liveAttribute(owner, name) : parseJsonValue(kept);
    if (!isUnknown(value)) this.#readings.set(key, toJson(value));
    return value;
  }

  /**
   * Reads an attribute with only the contributions of resources that the reader depends on. A later
   * contribution, or one that is being deleted, would be there in one run and not in the next.
   */
  #withUpstreamContributions(owner: ResourceRecord, name: string, attribute: Attribute): Value {
    const { by = [], otherwise = null } = attribute.contributions ?? {};
    const { evaluator } = this.#scope.context;
    const upstream = this.#upstream;
    if (upstream.allResolved().some((resolved) => by.some((one) => mayContributeAnew(resolved, one, owner))))
      return UNKNOWN;
    const isShaped =
      attribute.afterUpdates ||
      this.#consumer.imports ||
      by.some(({ type }) => this.#records.hasAnyOfType(type));
    if (!isShaped) return evaluator.liveAttribute(owner, name);

    const reading = evaluator.contributions(owner, name);
    if (!reading) return UNKNOWN;
    const { value, contributions } = reading;
    const isSingle = !isList(value) && !isDict(value);
    const hidden = contributions
      .map((one) => ({ ...one, text: isSingle ? String(value) : (one.text ?? one.id) }))
      .filter((one) => this.#isYetToBeImported(one, by) || !this.#sees(one, upstream));
    if (hidden.length === 0) return value;
    return isSingle
      ? fromPlain(otherwise)
      : without(
          value,
          hidden.map(({ text }) => text),
        );
  }

  /**
   * Whether this run is still to import the contribution. Once it has, the reader would no longer see it, so
   * it is left out already.
   */
  #isYetToBeImported({ id, claim }: Contribution, by: readonly Contributor[]): boolean {
    const { imports, resource } = this.#consumer;
    if (!imports || !resource || this.#records.claiming(claim ?? '').length > 0) return false;
    const isImportedContributor =
      imports.has(this.#scope.addressOf(resource.name)) && by.some(({ type }) => type === resource.typeName);
    // A link, such as an association, has no id that the contribution could show.
    if (isImportedContributor && claim !== undefined) return true;
    return [...imports].some(([address, given]) => given === id && !this.#upstream.resolvedAt(address));
  }

  #sees({ id, claim, text }: Contribution & { text: string }, upstream: Upstream): boolean {
    const claimants = this.#records
      .claiming(claim ?? '')
      .filter((record) => record.phase.id === id || mentions(record.properties, id));
    const sources = claimants.length > 0 ? claimants : this.#records.withId(id);
    const isSeen = ({ key, address, role }: ResourceRecord): boolean => {
      const resolved = upstream.resolvedAt(address);
      if (resolved) return resolved.kind === 'object' && resolved.record.key === key;
      // Heat shows a property every contribution, so an adopted or older stack may already use this one. It
      // is then kept, unless the reader saw it only through a dependency that is now gone.
      const isUsed = this.#consumer.applied.some(
        ({ properties, requires }) => toJson(properties).includes(text) && !requires.includes(key),
      );
      return isUsed && role === 'current' && upstream.isIndependentOf(address);
    };
    return sources.length === 0 || sources.some(isSeen);
  }
}

/** Whether a resource that is planned, and not yet made or changed, may alter what the attribute shows. */
function mayContributeAnew(
  resolved: Resolved,
  { type, through, via }: Contributor,
  owner: ResourceRecord,
): boolean {
  const names = (properties: Dict): boolean => {
    const value = properties.get(through ?? '') ?? null;
    if (!through || containsUnknown(value)) return true;
    return via ? value !== null : mentions(value, owner.phase.id);
  };
  if (resolved.kind === 'pending')
    return resolved.desired?.typeName === type && names(resolved.desired.properties);
  if (resolved.kind !== 'object' || resolved.record.type !== type || !resolved.update) return false;
  const { changing, properties } = resolved.update;
  // The attribute shows a link's other end too, as a volume's attachments show the server.
  const isMoving =
    through && !via && !resolved.type.deletion?.isLink ? changing.includes(through) : changing.length > 0;
  return isMoving && (names(properties) || names(resolved.record.properties));
}

/** Drops the items that show any of `texts` from a list, or from each list of a map. */
function without(value: Value, texts: readonly string[]): Value {
  if (isDict(value)) return new Map([...value].map(([key, part]) => [key, without(part, texts)]));
  return isList(value) ? value.filter((item) => !texts.some((text) => mentions(item, text))) : value;
}
