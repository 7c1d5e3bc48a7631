import { Failure } from '../document/index.ts';
import { Multimap } from '../graph/index.ts';
import { type Cloud, CloudError } from '../openstack/index.ts';
import {
  allTypes,
  type Fields,
  listKind,
  lookUp,
  type Mark,
  type ObjectType,
  type OpenObject,
  type Survey,
  serviceFor,
  withoutToken,
} from '../resources/index.ts';

/** An object of the project, with its mark taken out of what it shows. */
export interface FoundObject {
  readonly type: ObjectType;
  readonly live: OpenObject;
  readonly mark?: Mark | undefined;
}

export function capturedTypes(): ObjectType[] {
  return allTypes().filter(
    (type): type is ObjectType => type.kind === 'object' && type.capture !== undefined,
  );
}

/** Reads a project, and never writes to it. */
export class ProjectSurvey implements Survey {
  /** The types that the cloud's policy does not let this login list. */
  readonly forbidden: string[] = [];
  /** The ids that the template owns. Until that is settled, every object counts. */
  captured: ReadonlySet<string> | undefined;
  readonly #types = new Map(capturedTypes().map((type) => [type.type, type]));
  readonly #answers = new Map<unknown, Promise<unknown>>();

  constructor(readonly cloud: Cloud) {}

  async everything(): Promise<FoundObject[]> {
    return (await Promise.all([...this.#types.keys()].map((type) => this.#found(type)))).flat();
  }

  all<Live>(type: string): Promise<readonly Live[]> {
    return this.#remember(`all ${type}`, async () =>
      (await this.#found(type)).map(({ live }) => live as Live),
    );
  }

  async where<Live>(type: string, field: string, value: unknown): Promise<readonly Live[]> {
    const index = await this.#remember(`index ${type} ${field}`, async () => {
      const byValue = new Multimap<unknown, Fields>();
      for (const live of await this.all<Fields>(type))
        for (const item of [live[field]].flat()) byValue.add(item, live);
      return byValue;
    });
    return [...index.get(value)] as Live[];
  }

  async get<Live>(type: string, id: unknown): Promise<Live | undefined> {
    return (await this.where<Live>(type, 'id', id))[0];
  }

  /** The objects of a look-up's kind that the project can use, by their ids. */
  usable(kind: string): Promise<ReadonlyMap<string, OpenObject>> {
    return this.#remember(`usable ${kind}`, async () => {
      const listed = (await listKind(this.cloud, kind)) as OpenObject[];
      return new Map(listed.map((live) => [live.id, live]));
    });
  }

  async exists(kind: string, id: string): Promise<boolean> {
    if ((await this.usable(kind)).has(id)) return true;
    // Hidden and community images are in no listing.
    return this.#remember(`exists ${kind} ${id}`, () =>
      lookUp(this.cloud, kind, id).then(
        () => true,
        (error: unknown) => {
          if (error instanceof Failure && error.diagnostics[0]?.code === 'not-found') return false;
          throw error;
        },
      ),
    );
  }

  isCaptured(id: string): boolean {
    return this.captured?.has(id) ?? true;
  }

  once<T>(read: (cloud: Cloud) => Promise<T>): Promise<T> {
    return this.#remember(read, () => read(this.cloud));
  }

  #found(name: string): Promise<FoundObject[]> {
    return this.#remember(`found ${name}`, async () => {
      const type = this.#types.get(name);
      if (!type) throw new Error(`${name} cannot be captured.`);
      if (!this.#hasService(type)) return [];
      try {
        return await this.#list(type);
      } catch (error) {
        const status = error instanceof CloudError && error.facts.status;
        if (status === 403) this.forbidden.push(name);
        // A cloud without the extension has no such route.
        if (status === 403 || status === 404) return [];
        throw error;
      }
    });
  }

  async #list(type: ObjectType): Promise<FoundObject[]> {
    if (type.capture?.list)
      return (await type.capture.list(this)).map((live) => ({ type, live: live as OpenObject }));
    const listed = (await type.list?.(this.cloud)) ?? [];
    return listed.map(({ live, mark }) => ({ type, live: withoutToken(live as OpenObject), mark }));
  }

  #hasService({ type }: ObjectType): boolean {
    const service = serviceFor(type);
    try {
      if (service) this.cloud[service].require();
      return true;
    } catch (error) {
      if (error instanceof Failure) return false;
      throw error;
    }
  }

  #remember<T>(key: unknown, work: () => Promise<T>): Promise<T> {
    if (!this.#answers.has(key)) this.#answers.set(key, work());
    return this.#answers.get(key) as Promise<T>;
  }
}
