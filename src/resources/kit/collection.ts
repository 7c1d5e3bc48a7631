import { type Cloud, type Query, type Route, unlessMissing } from '../../openstack/index.ts';
import { batched, listByIds } from './batching.ts';
import { isMark, type ListedObject, LONGEST_LABEL, readMark, withMark } from './marks.ts';

export type ServiceName = Exclude<keyof Cloud, 'identity' | 'swift' | 'remotes' | 'service' | 'behind'>;

/** An object's fields in a request. An `undefined` one is not sent. */
export type Fields = Readonly<Record<string, unknown>>;

export interface RestObject {
  readonly id: string;
  readonly name?: string;
  readonly description?: string | null;
  readonly status?: string;
  readonly tags?: unknown;
}

/** An object whose other fields can be read by name, as attributes do. */
export interface OpenObject extends RestObject {
  readonly [field: string]: unknown;
}

/** How a service's API differs from Neutron's. */
export interface ApiStyle {
  /** Request and response bodies do not wrap the object in a key. */
  readonly bare?: boolean;
  readonly updatesWith?: 'put' | 'patch' | 'json-patch';
  /** The names that an update gives to fields, where they are not the usual ones. */
  readonly updateNames?: Readonly<Record<string, string>>;
  /** The field that routes take in place of `id`. */
  readonly idField?: 'name' | 'uuid';
  /** Only the listing at `detail` shows whole objects. */
  readonly listsInDetail?: boolean;
  /** The listing refuses filters, so it gives every object whatever the query. */
  readonly unfiltered?: boolean;
  readonly longestDescription?: number;
}

/** Objects at `route`, each wrapped in the key `singular`, and listed under the key `plural`. */
export class Collection<Live extends RestObject> {
  readonly #fetchTogether = batched<Live>({
    one: (cloud, id) => this.#fetchAlone(cloud, id),
    many: (cloud, ids) => listByIds(ids, (id) => this.list(cloud, { id })),
  });

  constructor(
    readonly service: ServiceName,
    readonly route: Route,
    readonly singular: string,
    readonly plural: string = `${singular}s`,
    private readonly style: ApiStyle = {},
  ) {}

  /** The word for one of these objects in a message. */
  get noun(): string {
    return this.singular.replaceAll('_', ' ');
  }

  /** Fetches the object, with the mark taken out of its description and tags. */
  async get(cloud: Cloud, id: string): Promise<Live> {
    return withoutToken(await this.#fetch(cloud, id));
  }

  read(cloud: Cloud, id: string): Promise<Live | undefined> {
    return unlessMissing(this.get(cloud, id));
  }

  async list(cloud: Cloud, query: Query = {}): Promise<Live[]> {
    const route = this.style.listsInDetail ? [...this.route, 'detail'] : this.route;
    const listed = await cloud[this.service].list<Live>(
      route,
      this.plural,
      this.style.unfiltered ? {} : { query },
    );
    return listed.map((live) => this.#withId(live));
  }

  /** The project's objects, with their marks. */
  readonly listOwn = async (cloud: Cloud): Promise<ListedObject[]> => {
    // Designate has no filter by project, and lists only the project's own objects even to an administrator.
    const query = this.service === 'dns' ? {} : { project_id: cloud.identity.projectId };
    return this.asListed(await this.list(cloud, query));
  };

  asListed(objects: readonly Live[]): ListedObject[] {
    return objects.map((live) => ({
      id: String(live.id),
      name: live.name,
      label: `${this.noun} ${live.name || live.id}`,
      partOf: (live as { device_id?: string }).device_id || undefined,
      live,
      mark: [live.description, ...tagsOf(live)].map(readMark).find(Boolean),
    }));
  }

  /** As much of the mark as fits in a description. */
  asDescription(mark: string): string {
    return withMark('', mark, this.style.longestDescription ?? LONGEST_LABEL);
  }

  /** The object's tags, with its mark among them. `undefined` if such objects have no tags. */
  async tags(cloud: Cloud, id: string): Promise<string[] | undefined> {
    const { tags } = await this.#fetch(cloud, id);
    return Array.isArray(tags) ? tags : undefined;
  }

  async create(cloud: Cloud, fields: Fields): Promise<Live> {
    return this.#unwrap(await cloud[this.service].post(this.route, this.#wrap(fields)));
  }

  async update(cloud: Cloud, id: string, fields: Fields): Promise<void> {
    const { updatesWith = 'put', updateNames } = this.style;
    const [service, route] = [cloud[this.service], [...this.route, id]];
    const given = Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      .map(([field, value]) => [updateNames?.[field] ?? field, value] as const);
    if (updatesWith === 'json-patch') {
      await service.patch(
        route,
        given.map(([field, value]) => ({ op: 'replace', path: `/${field}`, value })),
      );
    } else {
      await service[updatesWith](route, this.#wrap(Object.fromEntries(given)));
    }
  }

  async delete(cloud: Cloud, id: string): Promise<void> {
    await unlessMissing(cloud[this.service].delete([...this.route, id]));
  }

  #fetch(cloud: Cloud, id: string): Promise<Live> {
    // Only Neutron lists by id.
    return this.service === 'network' ? this.#fetchTogether(cloud, id) : this.#fetchAlone(cloud, id);
  }

  async #fetchAlone(cloud: Cloud, id: string): Promise<Live> {
    return this.#unwrap(await cloud[this.service].get([...this.route, id]));
  }

  #wrap(fields: Fields): Fields {
    return this.style.bare ? fields : { [this.singular]: fields };
  }

  #unwrap(body: Readonly<Record<string, unknown>>): Live {
    return this.#withId((this.style.bare ? body : body[this.singular]) as Live);
  }

  #withId(live: Live): Live {
    const { idField } = this.style;
    return idField ? { ...live, id: (live as Fields)[idField] } : live;
  }
}

export function withoutToken<Live extends Pick<RestObject, 'description' | 'tags'>>(live: Live): Live {
  const tags = tagsOf(live);
  return {
    ...live,
    ...(isMark(live.description) && { description: '' }),
    ...(tags.some(isMark) && { tags: tags.filter((tag) => !isMark(tag)) }),
  };
}

function tagsOf({ tags }: Pick<RestObject, 'tags'>): string[] {
  return Array.isArray(tags) ? tags : [];
}
