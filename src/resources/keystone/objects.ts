import {
  type Capabilities,
  Collection,
  type Context,
  deviations,
  type Fields,
  type Instance,
  type Lifecycle,
  type OpenObject,
  p,
  propertyOf,
  type Update,
} from '../kit/index.ts';

/** What is particular to one kind of Keystone object. */
export interface KeystoneShape<P> {
  /** Every field that an update can change, with the value that a create gives to one that is left out. */
  fields(props: P, context: Context, update?: Update<P>): Fields;
  /** The fields that only a create can set. */
  fixed?(props: P, context: Context): Fields;
  /** The fields that identify the object. */
  readonly key: readonly string[];
  /** Sets the parts that have routes of their own, such as roles. */
  complete?(context: Context, self: Instance<P>): Promise<void>;
}

type KeystoneHandlers<P> = Required<
  Pick<
    Lifecycle<P, OpenObject, undefined>,
    'read' | 'create' | 'find' | 'naturalKey' | 'finish' | 'update' | 'delete' | 'drift'
  >
>;

/** The fields of keys by which listings can be filtered. Since 2025.1, Keystone refuses others, such as `url`. */
const FILTERS = ['name', 'domain_id', 'type', 'service_id', 'interface'];

export const LONGEST_NAME = 64;

export const common = {
  name: p.string({ onChange: 'update', doc: 'Generated if absent.' }),
  description: p.string({ onChange: 'update' }),
  enabled: p.boolean({ default: true, onChange: 'update' }),
};

/** Keystone's objects have no place for a token that users would not see, so they are found by their key. */
export function keystoneHandlers<P>(noun: string, shape: KeystoneShape<P>): KeystoneHandlers<P> {
  const collection = new Collection<OpenObject>('keystone', [`${noun}s`], noun, `${noun}s`, {
    updatesWith: 'patch',
  });
  const allFields = (props: P, context: Context): Fields => {
    const fields = Object.entries({ ...shape.fields(props, context), ...shape.fixed?.(props, context) });
    return Object.fromEntries(fields.filter(([, value]) => value !== null));
  };
  const keyOf = (props: P, context: Context): Record<string, string> => {
    const fields = allFields(props, context);
    return Object.fromEntries(shape.key.flatMap((key) => (fields[key] ? [[key, String(fields[key])]] : [])));
  };

  return {
    read: ({ cloud }, { id }) => collection.read(cloud, id),
    create: async (context, props) => (await collection.create(context.cloud, allFields(props, context))).id,
    // An id cannot change, and an adopted region has the one that Keystone chose.
    drift: (context, { props }, live) =>
      deviations({ ...allFields(props, context), id: undefined }, live, (field) => propertyOf(props, field)),
    naturalKey: (context, props) => JSON.stringify(keyOf(props, context)),
    async find(context, props) {
      const key = keyOf(props, context);
      if (key.id) return (await collection.read(context.cloud, key.id)) ? [key.id] : [];
      const filters = Object.entries(key).filter(([field]) => FILTERS.includes(field));
      const found = await collection.list(context.cloud, Object.fromEntries(filters));
      return found
        .filter((one) => Object.entries(key).every(([field, value]) => one[field] === value))
        .map(({ id }) => id);
    },
    finish: async (context, self) => shape.complete?.(context, self),
    async update(context, update) {
      await collection.update(context.cloud, update.id, shape.fields(update.props, context, update));
      await shape.complete?.(context, update);
    },
    delete: ({ cloud }, { id }) => collection.delete(cloud, id),
  };
}

/** The fields of an object that has a name and a description. */
export function naming(
  props: { name: string | undefined; description?: string | undefined },
  context: Context,
): Fields {
  return { name: props.name ?? context.physicalName(LONGEST_NAME), description: props.description ?? '' };
}

interface NameProps {
  readonly name: string | undefined;
  readonly domain?: string | undefined;
}

/** For an object whose name is unique in its domain. */
export function uniquelyNamed<P extends NameProps>(
  noun: string,
): Required<Pick<Capabilities<P, OpenObject, undefined>, 'naming' | 'planning'>> {
  return {
    naming: { provides: { kind: `keystone.${noun}`, name: ({ name }) => name } },
    planning: {
      claims: ({ name, domain = 'none' }) =>
        name ? [{ key: `${noun} name "${name}"`, place: { domain } }] : [],
    },
  };
}
