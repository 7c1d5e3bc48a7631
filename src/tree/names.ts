import { type Diagnostic, Diagnostics, Failure, type Span, type Value } from '../document/index.ts';
import { isUuid, LATER, type Schema } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import type { Desired } from './desired.ts';
import { knownProps, objectTypeOf } from './instance.ts';
import type { Observer } from './observer.ts';
import { findProperties, mapProperties } from './properties.ts';
import type { Records } from './records.ts';
import { carrySecrecy } from './secret-properties.ts';

/** A cloud object's name or id, where a template gives one. */
export interface Mention {
  readonly kind: string;
  readonly name: string;
  readonly span: Span | undefined;
}

export function mentionKey({ kind, name }: Pick<Mention, 'kind' | 'name'>): string {
  return `${kind} ${name}`;
}

/** The name and kind by which other resources can look this one up, if its properties give it a name. */
export function providedName({
  type,
  properties,
}: Pick<Desired, 'type' | 'properties'>): Omit<Mention, 'span'> | undefined {
  if (type.kind !== 'object' || !type.naming?.provides?.name) return undefined;
  const props = knownProps(type, properties);
  const name = props && type.naming.provides.name(props);
  return name && name !== LATER ? { kind: type.naming.provides.kind, name } : undefined;
}

export function mentionsIn(
  { type, properties, resource }: Pick<Desired, 'type' | 'properties' | 'resource'>,
  marker: 'lookup' | 'expects' = 'lookup',
): Mention[] {
  return findProperties(type.properties, properties, (property) => property[marker]).flatMap(
    ({ property: { [marker]: kind }, value, path }) =>
      kind && typeof value === 'string' ? { kind, name: value, span: resource.spanOf(path) } : [],
  );
}

/**
 * A property's value with a name in place of each id that was looked up: people know a flavor as `m1.tiny`,
 * not as `1`. Only the places where the schema has a look-up change, and only by a name of that kind.
 */
export function withNames(schema: Schema, key: string, value: Value, names: ResourceRecord['names']): Value {
  const nameOf = (kind: string, id: string): string | undefined => {
    const prefix = mentionKey({ kind, name: '' });
    const mention = Object.keys(names).find((one) => one.startsWith(prefix) && names[one] === id);
    return mention?.slice(prefix.length);
  };
  const named = mapProperties(schema, new Map([[key, value]]), ({ lookup }, item) =>
    lookup && typeof item === 'string' ? (nameOf(lookup, item) ?? item) : item,
  );
  return named.get(key) ?? null;
}

/** Turns names into ids. The stack's own objects come first, since they may not exist yet. */
export class Names {
  readonly #provided = new Map<string, Value>();
  readonly #observer: Observer;
  readonly #records: Records;

  constructor(observer: Observer, records: Records) {
    this.#observer = observer;
    this.#records = records;
  }

  /** Makes later look-ups of the resource's name give `id`. */
  provide(desired: Desired, id: Value): void {
    const provided = providedName(desired);
    if (provided) this.#provided.set(mentionKey(provided), id);
  }

  /**
   * Returns `desired` with ids in place of names.
   * @param pinned Earlier records. A name that one of them resolved keeps the id that it had there.
   */
  async resolve(desired: Desired, pinned: readonly Pick<ResourceRecord, 'names'>[]): Promise<Desired> {
    const mentions = mentionsIn(desired);
    if (mentions.length === 0) return desired;

    const ids = new Map<string, Value>();
    const diagnostics = new Diagnostics();
    const resolving = mentions.map(async (mention) => {
      const key = mentionKey(mention);
      const pin = pinned.find(({ names }) => Object.hasOwn(names, key))?.names[key];
      ids.set(key, await this.idOf(mention, pin));
    });
    for (const result of await Promise.allSettled(resolving)) {
      if (result.status === 'rejected') diagnostics.absorb(result.reason);
    }
    diagnostics.throwIfErrors();

    const properties = mapProperties(desired.type.properties, desired.properties, ({ lookup }, value) =>
      lookup && typeof value === 'string'
        ? (ids.get(mentionKey({ kind: lookup, name: value })) ?? value)
        : value,
    );
    const settled = [...ids].filter((entry): entry is [string, string] => typeof entry[1] === 'string');
    const secrecy = carrySecrecy(desired.type.properties, desired.properties, desired.secrecy, properties);
    return { ...desired, properties, secrecy, names: Object.fromEntries(settled) };
  }

  async idOf(mention: Mention, pin?: string): Promise<Value> {
    const own = this.#own(mention) ?? pin ?? this.#observer.plannedId?.(mentionKey(mention));
    if (own !== undefined) return own;
    try {
      return await this.#observer.lookUp(mention.kind, mention.name);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(error.diagnostics.map((diagnostic) => ({ span: mention.span, ...diagnostic })));
    }
  }

  /** The mentions whose name now belongs to another object than the one that the resource uses. */
  async moved(written: Desired, resolved: Desired): Promise<Mention[]> {
    const checks = mentionsIn(written).map(async (mention) => {
      const used = resolved.names[mentionKey(mention)];
      if (used === undefined || used === mention.name) return [];
      // If the name no longer finds anything, a resource that already exists is not affected.
      const now = await this.idOf(mention).catch(() => used);
      return now === used ? [] : [mention];
    });
    return (await Promise.all(checks)).flat();
  }

  /** A warning for each object that the resource `expects`, and that cannot be found. */
  async unmet(desired: Desired): Promise<Diagnostic[]> {
    const found = new Diagnostics();
    for (const mention of mentionsIn(desired, 'expects')) {
      if (mention.name !== '') await this.idOf(mention).catch((error) => found.absorb(error));
    }
    return found.all.map((diagnostic) => ({ ...diagnostic, severity: 'warning' }));
  }

  #own(mention: Mention): Value | undefined {
    const provided = this.#provided.get(mentionKey(mention));
    if (provided !== undefined) return provided;
    // The kind must match too: a key pair's id is its name, and a network may have the same name.
    const isOfKind = (record: ResourceRecord): boolean => {
      const { provides } = objectTypeOf(record)?.naming ?? {};
      return provides ? provides.kind === mention.kind : isUuid(mention.name);
    };
    return this.#records.withId(mention.name).some(isOfKind) ? mention.name : undefined;
  }
}
