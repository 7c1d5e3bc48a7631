import { isDeepStrictEqual } from 'node:util';
import { fail } from '../../document/index.ts';
import { type Cloud, CloudError, type Query, unlessMissing } from '../../openstack/index.ts';
import type { Collection, Fields, RestObject } from './collection.ts';
import type { Context } from './context.ts';
import { deviations, propertyOf } from './drift.ts';
import type { Instance } from './instance.ts';
import type { Lifecycle, Update } from './lifecycle.ts';
import { isMark, type ListedObject } from './marks.ts';

/** What is particular to one type whose objects are a `Collection`. */
export interface RestShape<P, Live> {
  /** The fields that these properties stand for. An update sends those that differ. */
  fields(props: P, context: Context): Fields;
  /** The property that each field stands for, where its name does not tell. */
  readonly propertyNames?: Readonly<Record<string, string>>;
  /** More fields for the create call, which take a request to work out. */
  initial?(context: Context, props: P): Promise<Fields>;
  /** For an object with no description to carry the token: the fields by which it is found again. */
  readonly key?: readonly string[];
  /** The value that a create gives to each field that is left out, so that an update can go back to it. */
  readonly defaults?: Fields;
  /**
   * The fields of an update that take more than `defaults` to work out.
   * @param changes Each field that differs, with `undefined` for one that is now left out.
   */
  amend?(context: Context, update: Update<P>, changes: Fields): Fields | Promise<Fields>;
  /** Waits until the service will take a change. */
  beforeChange?(context: Context, props: P, id: string | undefined): Promise<void>;
  /**
   * Sets the parts that have routes of their own, such as tags, on a new object or (given `update`) a
   * changed one.
   */
  complete?(context: Context, self: Instance<P>, update?: Update<P>): Promise<void>;
  /** More fields to check for drift, besides `fields`. An `undefined` one is not checked. */
  shows?(props: P): Fields;
  /** Whether an object that takes time to build is ready. */
  ready?(live: Live): boolean;
  fault?(live: Live): string | undefined;
}

type RestLifecycle<P, Live> = Lifecycle<P, Live, undefined>;

export type RestHandlers<P, Live> = Pick<
  RestLifecycle<P, Live>,
  'naturalKey' | 'list' | 'listUnder' | 'writeMark'
> &
  Required<
    Pick<
      RestLifecycle<P, Live>,
      'read' | 'create' | 'find' | 'finish' | 'update' | 'delete' | 'fault' | 'drift'
    >
  >;

/**
 * Handlers for a type whose objects are a `Collection`. Unless the shape has a `key`, the mark is stored
 * as the object's description, or as a tag once the user's description has taken its place.
 * @param place The collection, or a function for objects that are under a parent which their properties
 * name.
 */
export function restHandlers<P, Live extends RestObject>(
  place: Collection<Live> | ((props: P) => Collection<Live>),
  shape: RestShape<P, Live>,
): RestHandlers<P, Live> {
  const collectionOf = typeof place === 'function' ? place : () => place;

  async function untilReady(context: Context, { id, props }: Instance<P>): Promise<void> {
    const { ready } = shape;
    if (!ready) return;
    const collection = collectionOf(props);
    await context.waitFor(`the ${collection.noun} ${id} to become ready`, async () => {
      const live = await collection.get(context.cloud, id);
      const fault = shape.fault?.(live);
      return fault
        ? fail('resource-in-error', `The ${collection.noun} ${id} is broken: ${fault}`)
        : ready(live);
    });
  }

  async function change(context: Context, self: Instance<P>, fields: Fields): Promise<void> {
    if (Object.values(fields).every((value) => value === undefined)) return;
    await shape.beforeChange?.(context, self.props, self.id);
    await collectionOf(self.props).update(context.cloud, self.id, fields);
    await untilReady(context, self);
  }

  /** Gives the object this mark as a tag, or with `undefined` takes that tag away. */
  async function tagWith(context: Context, self: Instance<P>, mark: string | undefined): Promise<void> {
    const collection = collectionOf(self.props);
    const before = await collection.tags(context.cloud, self.id);
    if (!before || before.filter(isMark).join() === (mark ?? '')) return;
    const tags = [...before.filter((tag) => !isMark(tag)), ...(mark ? [mark] : [])];
    if (collection.service !== 'network') return change(context, self, { tags });
    // The tags of `qos/policies` are at `policies`.
    await context.cloud.network
      .put([...collection.route.slice(-1), self.id, 'tags'], { tags })
      .catch((error) => {
        // The template asked for no tag, so a cloud that refuses one must not fail the resource.
        if (!(error instanceof CloudError) || ![400, 403, 404].includes(error.facts.status ?? 0)) throw error;
      });
  }

  /** Sends an update. The mark moves between the description and a tag so that the object is never without it. */
  async function changeKeepingMark(
    context: Context,
    self: Instance<P>,
    fields: Fields,
    mark: string,
  ): Promise<void> {
    if (shape.key || fields.description === undefined) return change(context, self, fields);
    if (fields.description) {
      await tagWith(context, self, mark);
      return change(context, self, fields);
    }
    await change(context, self, { ...fields, description: collectionOf(self.props).asDescription(mark) });
    await tagWith(context, self, undefined);
  }

  async function writeMark(context: Context, self: Instance<P>, mark: string): Promise<void> {
    const { description } = await collectionOf(self.props).get(context.cloud, self.id);
    await (description
      ? tagWith(context, self, mark)
      : changeKeepingMark(context, self, { description: '' }, mark));
  }

  async function listUnder(cloud: Cloud, props: P): Promise<ListedObject[]> {
    const collection = collectionOf(props);
    return collection.asListed((await unlessMissing(collection.list(cloud))) ?? []);
  }

  function soughtBy(context: Context, props: P): Query {
    if (!shape.key) return { description: collectionOf(props).asDescription(context.mark()) };
    const fields = shape.fields(props, context);
    return Object.fromEntries(shape.key.map((key) => [key, fields[key]?.toString()]));
  }

  return {
    read: ({ cloud }, { id, props }) => collectionOf(props).read(cloud, id),
    fault: (live) => shape.fault?.(live),
    drift: (context, { props }, live) =>
      deviations(
        { ...shape.fields(props, context), ...shape.shows?.(props) },
        live,
        (field) => shape.propertyNames?.[field] ?? propertyOf(props, field),
      ),

    async create(context, props) {
      const fields = { ...shape.fields(props, context), ...(await shape.initial?.(context, props)) };
      const mark = shape.key ? {} : soughtBy(context, props);
      await shape.beforeChange?.(context, props, undefined);
      return String((await collectionOf(props).create(context.cloud, { ...fields, ...mark })).id);
    },

    async find(context, props) {
      const sought = soughtBy(context, props);
      // One parent's objects are few, and not all of their fields can be filtered by.
      const query = typeof place === 'function' && shape.key ? {} : sought;
      const found = (await unlessMissing(collectionOf(props).list(context.cloud, query))) ?? [];
      return found.filter((live) => hasFields(live, sought)).map(({ id }) => String(id));
    },

    async finish(context, self) {
      await untilReady(context, self);
      await shape.complete?.(context, self);
      const { description } = shape.fields(self.props, context);
      if (description && !shape.key) await changeKeepingMark(context, self, { description }, context.mark());
    },

    async update(context, update) {
      let fields = await fieldsToSend(shape, context, update);
      if (update.forms.length > 1) {
        const live = await collectionOf(update.props).get(context.cloud, update.id);
        const unapplied = unappliedFields(fields, shape.fields(update.props, context), live);
        // The description may have been applied without the mark's tag, so both are written again.
        fields = shape.key ? unapplied : { ...unapplied, description: fields.description };
      }
      await changeKeepingMark(context, update, fields, context.mark());
      await shape.complete?.(context, update, update);
    },

    async delete(context, { id, props }) {
      const collection = collectionOf(props);
      await shape.beforeChange?.(context, props, id);
      await collection.delete(context.cloud, id);
      await context.waitFor(
        `the ${collection.noun} ${id} to be deleted`,
        async () => !(await collection.read(context.cloud, id)),
      );
    },

    ...(shape.key
      ? {
          naturalKey: (context, props) =>
            JSON.stringify([collectionOf(props).route, soughtBy(context, props)]),
          ...(shape.key.includes('name') && { listUnder }),
        }
      : { writeMark, ...(typeof place === 'function' ? { listUnder } : { list: place.listOwn }) }),
  };
}

function hasFields(live: object, sought: Query): boolean {
  return Object.entries(sought).every(
    ([key, text]) => text === undefined || String((live as Fields)[key]) === text,
  );
}

async function fieldsToSend<P, Live>(
  shape: RestShape<P, Live>,
  context: Context,
  update: Update<P>,
): Promise<Fields> {
  const describe = (props: P): Fields => {
    const fields = shape.fields(props, context);
    return shape.key ? fields : { ...fields, description: fields.description || '' };
  };
  const wanted = describe(update.props);
  const forms = update.forms.map(describe);
  const hasDrifted = (key: string): boolean =>
    update.drift.some(
      ({ property }) => property === (shape.propertyNames?.[key] ?? propertyOf(update.props, key)),
    );
  const changed = [...new Set([wanted, ...forms].flatMap(Object.keys))].filter(
    (key) => hasDrifted(key) || forms.some((form) => !isDeepStrictEqual(form[key], wanted[key])),
  );
  const changes = Object.fromEntries(changed.map((key) => [key, wanted[key]]));
  const restored = changed
    .filter((key) => wanted[key] === undefined)
    .map((key) => [key, shape.defaults?.[key]]);
  return { ...changes, ...Object.fromEntries(restored), ...(await shape.amend?.(context, update, changes)) };
}

/**
 * Drops the fields that need no change. An unfinished update may have been refused for a field that the user
 * may not set or the cloud lacks, and resetting that field would be refused too, in every run.
 */
function unappliedFields(fields: Fields, asked: Fields, object: object): Fields {
  const live = object as Fields;
  const isDone = (key: string): boolean =>
    Object.hasOwn(live, key) ? isDeepStrictEqual(live[key], fields[key]) : asked[key] === undefined;
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !isDone(key)));
}
