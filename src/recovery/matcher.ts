import { randomUUID } from 'node:crypto';
import { fail } from '../document/index.ts';
import { CloudObserver, type Contexts, keyInName, Timer } from '../engine/index.ts';
import { isUuid, type ListedObject, type ObjectType } from '../resources/index.ts';
import type { ObjectRecord } from '../state/index.ts';
import { mentions, objectTypeOf, propsOf } from '../tree/index.ts';
import type { Clues } from './clues.ts';
import type { Survey } from './survey.ts';

/** How an object was told to be a resource's, the surest first. */
export type Evidence = 'import' | 'mark' | 'name' | 'properties';

export interface Match {
  readonly by: Evidence;
  readonly object: ListedObject;
}

/** The resource to find an object for. */
export interface Wanted {
  readonly type: ObjectType;
  /** The start of its generated name: `{stack}-{resource}`. */
  readonly stem: string;
  /** The record that it would have with this object or, given none, with a new one. */
  recordFor(object?: ListedObject): ObjectRecord;
}

/** Finds the object of each resource, and gives no object to two of them. */
export class Matcher {
  /** By address: an object that fits the resource, but that nothing shows to be this stack's. */
  readonly doubts = new Map<string, ListedObject>();
  readonly #claimed = new Set<string>();

  constructor(
    private readonly contexts: Contexts,
    private readonly survey: Survey,
    private readonly clues: Clues,
    private readonly stackId: string,
  ) {}

  async byImport(wanted: Wanted, id: string): Promise<Match> {
    const { type } = wanted;
    const object = (await this.#objectsOf(wanted)).find((one) => one.id === id) ?? { id, label: id };
    const markedFor = object.mark?.stackId ?? this.stackId;
    if (markedFor !== this.stackId)
      fail('cannot-import', `${id} bears the mark of another stack, ${markedFor}.`);
    if (!type.create || !(await this.exists(wanted.recordFor(object))))
      fail('not-found', `There is no ${type.type} with the id "${id}".`);
    return (
      (await this.#choose(wanted, 'import', [object])) ??
      fail('cannot-import', `${id} belongs to another resource.`)
    );
  }

  async byMark(wanted: Wanted): Promise<Match | undefined> {
    const { type } = wanted;
    const { address } = wanted.recordFor();
    const marked = type.listUnder
      ? (await this.#objectsOf(wanted)).filter((object) => this.clues.isNewsAt(address, object))
      : this.clues.markedAt(address).filter((object) => this.survey.ofType(type).has(object));
    return this.#choose(wanted, 'mark', marked);
  }

  /** For an object whose mark gives no address, or that has none. */
  async byOtherClues(wanted: Wanted): Promise<Match | undefined> {
    const objects = await this.#objectsOf(wanted);
    const named = await this.#choose(wanted, 'name', this.clues.namedAfter(wanted.stem, objects));
    return named ?? (wanted.type.writeMark ? this.#byToken(wanted, objects) : this.#byNaturalKey(wanted));
  }

  /** Whether the object is as the record's properties say, as far as the cloud shows. */
  async fits(record: ObjectRecord): Promise<boolean> {
    const observer = this.#observer;
    return (await this.exists(record, observer)) && (await observer.deviations(record)).length === 0;
  }

  /** What cannot be read, such as a VPC's gateway attachment, is taken to exist along with what it joins. */
  async exists(record: ObjectRecord, observer: CloudObserver = this.#observer): Promise<boolean> {
    return !objectTypeOf(record)?.read || (await observer.read(record)) !== undefined;
  }

  /** Readings are cached by a record's key, which several candidates share, so each gets a new observer. */
  get #observer(): CloudObserver {
    return new CloudObserver(this.contexts);
  }

  async #byToken(wanted: Wanted, objects: readonly ListedObject[]): Promise<Match | undefined> {
    const { address, properties, key } = wanted.recordFor();
    const resourceName = `-${address.split('/').at(-1)}-`;
    // A generated name that ends with another resource's name rules the object out.
    const mayFit = ({ name = '', mark }: ListedObject): boolean =>
      keyInName(name) !== mark?.key || name.slice(0, -key.length).endsWith(resourceName);
    const candidates = objects.filter((one) => one.mark && this.clues.mayBeOwn(one) && mayFit(one));
    const match = await this.#choose(wanted, 'properties', await this.#fitting(wanted, candidates));
    const lookalike = objects.find(({ mark, name }) => !mark && name && name === properties.get('name'));
    if (!match && lookalike) this.doubts.set(address, lookalike);
    return match;
  }

  async #byNaturalKey(wanted: Wanted): Promise<Match | undefined> {
    const { type } = wanted;
    const blank = wanted.recordFor();
    const context = this.contexts.for(blank, new Timer(this.contexts.runtime.clock));
    const found = (await type.find?.(context, propsOf(type, blank.properties))) ?? [];
    const ids = type.isRelation && found.length === 0 ? [randomUUID()] : found;
    const candidates = await this.#fitting(
      wanted,
      ids.map((id) => ({ id, label: id })),
    );
    // What hangs on one of the stack's own objects is its own. Anything else may be its namesake's.
    const isAnchored = (): boolean =>
      [...this.#claimed].some((id) => isUuid(id) && mentions(blank.properties, id));
    const [first] = candidates;
    if (!first || !this.clues.hasNamesake || isAnchored())
      return this.#choose(wanted, 'properties', candidates);
    if (candidates.length > 1) refuseAmbiguous(blank, candidates);
    this.doubts.set(blank.address, first);
    return undefined;
  }

  async #choose(wanted: Wanted, by: Evidence, objects: readonly ListedObject[]): Promise<Match | undefined> {
    const foreign = await Promise.all(objects.map((object) => this.#isForeign(object)));
    const free = objects.filter((object, index) => !foreign[index] && !this.#isClaimed(wanted, object));
    const best = free.length > 1 ? await this.#fitting(wanted, free) : free;
    if (free.length > 1 && best.length !== 1)
      refuseAmbiguous(wanted.recordFor(), best.length > 1 ? best : free);
    const [object] = best;
    if (!object || this.#isClaimed(wanted, object)) return undefined;
    this.claim(wanted.type, object.id);
    return { by, object };
  }

  claim(type: ObjectType, id: string): void {
    this.#claimed.add(claimOf(type, id));
  }

  #isClaimed({ type }: Wanted, { id }: ListedObject): boolean {
    return this.#claimed.has(claimOf(type, id));
  }

  async #isForeign({ id }: ListedObject): Promise<boolean> {
    return (await this.contexts.runtime.store.ownersOf(id)).some(({ stack }) => stack.id !== this.stackId);
  }

  async #fitting(wanted: Wanted, objects: readonly ListedObject[]): Promise<ListedObject[]> {
    const fits = await Promise.all(objects.map((object) => this.fits(wanted.recordFor(object))));
    return objects.filter((_, index) => fits[index]);
  }

  async #objectsOf({ type, recordFor }: Wanted): Promise<readonly ListedObject[]> {
    const listed = [...this.survey.ofType(type)];
    return (
      (await type.listUnder?.(this.contexts.runtime.cloud, propsOf(type, recordFor().properties))) ?? listed
    );
  }
}

/** Users choose some ids, so only a UUID stands for the same object whatever the type. */
function claimOf({ type }: ObjectType, id: string): string {
  return isUuid(id) ? id : `${type} ${id}`;
}

function refuseAmbiguous({ address }: ObjectRecord, objects: readonly ListedObject[]): never {
  return fail('ambiguous-recovery', `Any of ${objects.map(({ id }) => id).join(', ')} may be its object.`, {
    hint: `Choose one with --import ${address}=ID.`,
  });
}
