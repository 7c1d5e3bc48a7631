import { isDeepStrictEqual } from 'node:util';
import { fail } from '../../document/index.ts';
import { type Cloud, type Query, type Route, unlessMissing } from '../../openstack/index.ts';
import { batched } from './batching.ts';
import { type Context, TOKEN_PREFIX } from './context.ts';
import type { Instance, Lifecycle, Update } from './lifecycle.ts';

export type ServiceName = Exclude<keyof Cloud, 'identity' | 'swift' | 'remotes' | 'service'>;

/** An object's fields in a request. An `undefined` one is not sent. */
export type Fields = Readonly<Record<string, unknown>>;

export interface RestObject {
  readonly id: string;
  readonly name?: string;
  readonly description?: string | null;
  readonly status?: string;
}

/** Objects at `route`, each wrapped in the key `singular`, and listed under the key `plural`. */
export class Collection<Live extends RestObject> {
  readonly #fetch = batched<Live>({
    one: async (cloud, id) => this.#unwrap(await cloud[this.service].get([...this.route, id])),
    // Only Neutron lists by id.
    many: async (cloud, ids) => (this.service === 'network' ? this.list(cloud, { id: ids }) : []),
  });

  constructor(
    readonly service: ServiceName,
    readonly route: Route,
    readonly singular: string,
    readonly plural: string = `${singular}s`,
  ) {}

  /** What a message calls one. */
  get noun(): string {
    return this.singular.replaceAll('_', ' ');
  }

  /** With no token in it. */
  async get(cloud: Cloud, id: string): Promise<Live> {
    return withoutToken(await this.#fetch(cloud, id));
  }

  read(cloud: Cloud, id: string): Promise<Live | undefined> {
    return unlessMissing(this.get(cloud, id));
  }

  list(cloud: Cloud, query: Query = {}): Promise<Live[]> {
    return cloud[this.service].list(this.route, this.plural, { query });
  }

  async create(cloud: Cloud, fields: Fields): Promise<Live> {
    return this.#unwrap(await cloud[this.service].post(this.route, { [this.singular]: fields }));
  }

  async update(cloud: Cloud, id: string, fields: Fields): Promise<void> {
    await cloud[this.service].put([...this.route, id], { [this.singular]: fields });
  }

  async delete(cloud: Cloud, id: string): Promise<void> {
    await unlessMissing(cloud[this.service].delete([...this.route, id]));
  }

  #unwrap(body: Readonly<Record<string, Live>>): Live {
    return body[this.singular] as Live;
  }
}

export function withoutToken<Live extends Pick<RestObject, 'description'>>(live: Live): Live {
  return live.description?.startsWith(TOKEN_PREFIX) ? { ...live, description: '' } : live;
}

/** What is particular to one type whose objects are a `Collection` and have a description. */
export interface RestShape<P, Live> {
  /** The fields that these properties stand for. An update sends those that differ. */
  fields(props: P, context: Context): Fields;
  /** What a create gives to each field that is left out, so that an update can go back to it. */
  readonly defaults?: Fields;
  /**
   * The fields of an update that take more than `defaults` to work out.
   * @param changes Each field that differs, with `undefined` for one that is now left out.
   */
  amend?(context: Context, update: Update<P>, changes: Fields): Fields | Promise<Fields>;
  /** Sets what has routes of its own, such as tags, on a new object or (given `update`) a changed one. */
  complete?(context: Context, self: Instance<P>, update?: Update<P>): Promise<void>;
  /** For an object that takes time to build. */
  ready?(live: Live): boolean;
  fault?(live: Live): string | undefined;
}

type RestHandlers<P, Live> = Required<
  Pick<
    Lifecycle<P, Live, undefined>,
    'read' | 'create' | 'find' | 'finish' | 'update' | 'delete' | 'marked' | 'fault'
  >
>;

/** The token is the object's description until `finish`, and for good unless the user gives one. */
export function restHandlers<P, Live extends RestObject>(
  collection: Collection<Live>,
  shape: RestShape<P, Live>,
): RestHandlers<P, Live> {
  async function untilReady(context: Context, id: string): Promise<void> {
    const { ready } = shape;
    if (!ready) return;
    await context.waitFor(async () => {
      const live = await collection.get(context.cloud, id);
      const fault = shape.fault?.(live);
      return fault
        ? fail('resource-in-error', `The ${collection.noun} ${id} is broken: ${fault}`)
        : ready(live);
    });
  }

  return {
    read: ({ cloud }, { id }) => collection.read(cloud, id),
    fault: (live) => shape.fault?.(live),

    async create(context, props) {
      const fields = { ...shape.fields(props, context), description: context.token };
      return (await collection.create(context.cloud, fields)).id;
    },

    async find({ cloud, token }) {
      const found = await collection.list(cloud, { description: token });
      return found.filter(({ description }) => description === token).map(({ id }) => id);
    },

    async finish(context, self) {
      await untilReady(context, self.id);
      const { description } = shape.fields(self.props, context);
      if (description) await collection.update(context.cloud, self.id, { description });
      await shape.complete?.(context, self);
    },

    async update(context, update) {
      let fields = await fieldsToSend(shape, context, update);
      if (update.forms.length > 1) {
        const asked = shape.fields(update.props, context);
        fields = stillToDo(fields, asked, await collection.get(context.cloud, update.id));
      }
      if (Object.values(fields).some((value) => value !== undefined)) {
        await collection.update(context.cloud, update.id, fields);
        await untilReady(context, update.id);
      }
      await shape.complete?.(context, update, update);
    },

    async delete(context, { id }) {
      await collection.delete(context.cloud, id);
      await context.waitFor(async () => !(await collection.read(context.cloud, id)));
    },

    async marked(cloud, prefix) {
      const all = await collection.list(cloud, { project_id: cloud.identity.projectId });
      return all
        .filter(({ description }) => description?.startsWith(prefix))
        .map(({ id, name }) => ({ id, label: `${collection.noun} ${name || id}` }));
    },
  };
}

async function fieldsToSend<P, Live>(
  shape: RestShape<P, Live>,
  context: Context,
  update: Update<P>,
): Promise<Fields> {
  const describe = (props: P): Fields => {
    const fields = shape.fields(props, context);
    return { ...fields, description: fields.description || context.token };
  };
  const wanted = describe(update.props);
  const forms = update.forms.map(describe);
  const changed = [...new Set([wanted, ...forms].flatMap(Object.keys))].filter((key) =>
    forms.some((form) => !isDeepStrictEqual(form[key], wanted[key])),
  );
  const changes = Object.fromEntries(changed.map((key) => [key, wanted[key]]));
  const restored = changed
    .filter((key) => wanted[key] === undefined)
    .map((key) => [key, shape.defaults?.[key]]);
  return { ...changes, ...Object.fromEntries(restored), ...(await shape.amend?.(context, update, changes)) };
}

/**
 * An unfinished update may have been refused for a field that the user may not set, or that the cloud
 * does not have. Putting that field back would be refused as well, and for ever.
 */
function stillToDo(fields: Fields, asked: Fields, object: object): Fields {
  const live = object as Fields;
  const isDone = (key: string): boolean =>
    Object.hasOwn(live, key) ? isDeepStrictEqual(live[key], fields[key]) : asked[key] === undefined;
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !isDone(key)));
}
