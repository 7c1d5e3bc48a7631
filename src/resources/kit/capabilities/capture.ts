import type { Cloud } from '../../../openstack/index.ts';
import type { Fields, RestObject } from '../collection.ts';

/** What a capture has read of a project. Each listing is requested once, however often it is asked for. */
export interface Survey {
  readonly cloud: Cloud;
  /** The project's objects of a type that has `capture`. */
  all<Live>(type: string): Promise<readonly Live[]>;
  /** Those of them whose field has this value. */
  where<Live>(type: string, field: string, value: unknown): Promise<readonly Live[]>;
  get<Live>(type: string, id: unknown): Promise<Live | undefined>;
  /** Whether a look-up of this kind, such as `glance.image`, would find the id. */
  exists(kind: string, id: string): Promise<boolean>;
  /** Whether the template owns the object, so that a copy built from it would have one of its own. */
  isCaptured(id: string): boolean;
  /** Calls `read` the first time that this function is given, and remembers its answer. */
  once<T>(read: (cloud: Cloud) => Promise<T>): Promise<T>;
}

/** What is particular to one object, beyond what the schema says of it. */
export interface Sketch {
  /**
   * The properties that the object does not show in a field of the same name, or of that name and `_id`.
   * `undefined` leaves a property out. An id that the schema does not mark as one goes in a `Reference`.
   */
  readonly properties?: Fields;
  /** The object is left out with no remark, since another resource describes it or the cloud makes it unasked. */
  readonly isImplied?: boolean;
  /** The name by which the object is known in every project. */
  readonly wellKnownAs?: string;
  /** The object is not the project's alone, so it is captured only if it is asked for. */
  readonly isShared?: boolean;
  /** The service that made the object, and that will delete it. */
  readonly managedBy?: string | undefined;
  /** Why no resource can stand for the object, as a clause. */
  readonly whyNot?: string | undefined;
  /** What the resource cannot say of the object, as noun phrases. */
  readonly omissions?: readonly string[];
  /** The id of the object that this one serves. It is captured along with that one and, if nameless, named after it. */
  readonly belongsTo?: string | undefined;
  /** The object is captured whenever the one that it belongs to is. */
  readonly isIntegral?: boolean;
  /** Another id by which other tools know the object. */
  readonly alsoKnownAs?: string | undefined;
  /** The id of an object that must be made first, though no property names it. */
  readonly dependsOn?: string | undefined;
  /** The ids of the objects that the cloud makes along with this one, each with the attribute that gives it. */
  readonly comesWith?: Readonly<Record<string, string>>;
  /** The id to import it by, for a relation. */
  readonly importId?: string;
}

/** For a type that `hearth capture` writes. The schema gives the properties, so this holds only the exceptions. */
export interface Capture<Live = never> {
  /** The project's objects, for a type that has no `list` of its own. */
  list?(survey: Survey): Promise<readonly RestObject[]>;
  /** The values that the cloud gives to fields unasked. Such a value is not written, and is not missed if no property can hold it. */
  readonly usual?: Fields;
  sketch?(live: Live, survey: Survey): Sketch | Promise<Sketch>;
}

/** An object's id in a captured property. */
export class Reference {
  /** @param kind The kind of look-up that finds the object, such as `neutron.network`. */
  constructor(
    readonly kind: string,
    readonly id: string,
  ) {}
}

/** The objects under each of `parents`, with the parent's id in the field `key`. */
export async function listUnderEach<Parent extends RestObject>(
  parents: readonly Parent[],
  key: string,
  list: (parent: Parent) => Promise<readonly RestObject[]> | readonly RestObject[],
): Promise<RestObject[]> {
  const lists = parents.map(async (parent) =>
    (await list(parent)).map((live) => ({ ...live, [key]: parent.id })),
  );
  return (await Promise.all(lists)).flat();
}
