import pLimit from 'p-limit';
import { fail } from '../../document/index.ts';
import { type Swift, unlessMissing } from '../../openstack/index.ts';
import { deleteIfEmpty, listObjects } from '../guest/transport/containers.ts';
import {
  type Attribute,
  type Context,
  defineResource,
  deviations,
  droppedKeys,
  type Instance,
  isSet,
  type Props,
  p,
  SECRET_SHOW,
} from '../kit/index.ts';
import { encoded, type Headers, prefixed, whyUnsendable } from './headers.ts';

// Heat replaces the container for any change, and so loses its objects.
const properties = {
  name: p.string({ doc: 'Generated if absent. A container that exists already is never taken over.' }),
  'X-Container-Read': p.string({
    doc: 'Who else may read it, as a Swift ACL.',
    whenChanged: { effect: 'update' },
  }),
  'X-Container-Write': p.string({
    doc: 'Who else may write to it, as a Swift ACL.',
    whenChanged: { effect: 'update' },
  }),
  'X-Container-Meta': p.map({ default: {}, doc: 'Its metadata.', whenChanged: { effect: 'update' } }),
  'X-Account-Meta': p.map({
    default: {},
    history: 'The account keeps these keys, even once the container is gone.',
    doc: 'Metadata for the whole account.',
    whenChanged: { effect: 'update' },
  }),
  PurgeOnDelete: p.boolean({
    default: false,
    doc: 'Whether to delete its objects with it. Otherwise it must be empty.',
    whenChanged: { effect: 'update' },
  }),
};

type ContainerProps = Props<typeof properties>;

const DELETES_AT_ONCE = 8;

export const addressAttributes = {
  DomainName: {
    type: 'string',
    doc: "Swift's host name.",
    changesWith: [],
    live: (_live, { cloud }) => new URL(cloud.swift.publicUrl).hostname,
  },
  WebsiteURL: {
    type: 'string',
    doc: "The container's URL.",
    changesWith: [],
    live: (_live, { cloud }, { id }) => `${cloud.swift.publicUrl}/${id}`,
  },
} satisfies Record<string, Attribute<object, unknown, unknown>>;

export const container = defineResource<typeof properties, Headers>({
  type: 'OS::Swift::Container',
  doc: 'A container for objects, with its access rules.',
  properties,

  read: ({ cloud }, { id }) => headersOf(cloud.swift, id),

  async create(context, props) {
    const name = nameOf(context, props);
    if (await headersOf(context.cloud.swift, name)) {
      fail('name-taken', `There is a container "${name}" already.`, {
        hint: 'Choose another name, or refer to that one with external_id.',
      });
    }
    await context.cloud.swift.send('PUT', [name], { headers: encoded(settingsOf(props)) });
    return name;
  },
  async list({ swift }) {
    return (await swift.names([])).map((name) => ({ id: name, name, label: `container ${name}` }));
  },
  naturalKey: nameOf,
  async find(context, props) {
    const name = nameOf(context, props);
    return (await headersOf(context.cloud.swift, name)) ? [name] : [];
  },
  finish: setAccountMetadata,

  drift(_context, { props }, live) {
    const wanted = encoded(settingsOf(props));
    // Swift shows no header that is empty, and respells an access list.
    const tidy = (text = ''): string => text.replace(/\s+/g, '').replace(/\.r(ef(err?er)?)?:/g, '.r:');
    const isSame = (name: string): boolean =>
      /-(read|write)$/.test(name) && tidy(live[name]) === tidy(wanted[name]);
    const shown = Object.keys(wanted).map((name) => [name, isSame(name) ? wanted[name] : (live[name] ?? '')]);
    return deviations(wanted, Object.fromEntries(shown));
  },

  async update(context, update) {
    const wanted = settingsOf(update.props);
    // An empty header takes its setting away.
    const cleared = droppedKeys(wanted, update.forms.map(settingsOf)).map((name) => [name, '']);
    const headers = { ...Object.fromEntries(cleared), ...encoded(wanted) };
    await context.cloud.swift.send('POST', [update.id], { headers });
    await setAccountMetadata(context, update);
  },

  async delete(context, { id, props }) {
    const { swift } = context.cloud;
    await context.waitFor(`the container "${id}" to be empty`, async () => {
      const objects = await listObjects(swift, id);
      if (objects.length > 0 && !props.PurgeOnDelete) {
        fail('not-empty', `The container "${id}" is not empty.`, {
          hint: 'Delete its objects, and try again.',
        });
      }
      await pLimit(DELETES_AT_ONCE).map(objects, ({ name }) =>
        unlessMissing(swift.send('DELETE', [id, name])),
      );
      return deleteIfEmpty(swift, id);
    });
  },

  attributes: {
    ...addressAttributes,
    RootURL: {
      type: 'string',
      doc: "The account's URL.",
      changesWith: [],
      live: (_live, { cloud }) => cloud.swift.publicUrl,
    },
    ObjectCount: {
      type: 'integer',
      doc: 'How many objects it holds.',
      isVolatile: true,
      live: (live) => live['x-container-object-count'],
    },
    BytesUsed: {
      type: 'integer',
      doc: 'Their total size.',
      isVolatile: true,
      live: (live) => live['x-container-bytes-used'],
    },
    // The headers hold the keys of its temporary URLs.
    HeadContainer: { isVolatile: true, type: 'map', doc: 'Its headers.', secret: true, live: (live) => live },
    show: SECRET_SHOW,
  },

  undeployable(props) {
    if (props.name?.includes('/'))
      return { key: 'name', reason: 'The name of a container cannot have a slash.' };
    const refusals = (
      ['X-Container-Read', 'X-Container-Write', 'X-Container-Meta', 'X-Account-Meta'] as const
    ).map((key) => {
      const value = props[key] ?? {};
      return {
        key,
        reason: whyUnsendable(prefixed('x-', typeof value === 'string' ? { acl: value } : value)) ?? '',
      };
    });
    return refusals.find(({ reason }) => reason);
  },

  planning: {
    claims: ({ name }) => (isSet(name) && name ? [{ key: `container name "${name}"` }] : []),
  },
  deletion: {
    holdsData: ({ PurgeOnDelete }) => PurgeOnDelete,
    async blockers({ cloud }, { id, props }) {
      const objects = props.PurgeOnDelete ? [] : await listObjects(cloud.swift, id);
      return objects.map(({ name }) => ({ id: `${id}/${name}`, label: `object ${name}` }));
    },
  },
});

function nameOf(context: Context, { name }: ContainerProps): string {
  return name || context.physicalName();
}

async function headersOf(swift: Swift, name: string): Promise<Headers | undefined> {
  return (await unlessMissing(swift.send('HEAD', [name])))?.headers as Headers | undefined;
}

function settingsOf(props: ContainerProps): Headers {
  const { 'X-Container-Read': read, 'X-Container-Write': write } = props;
  return {
    ...(read && { 'x-container-read': read }),
    ...(write && { 'x-container-write': write }),
    ...prefixed('x-container-meta-', props['X-Container-Meta']),
  };
}

async function setAccountMetadata({ cloud }: Context, { props }: Instance<ContainerProps>): Promise<void> {
  const headers = encoded(prefixed('x-account-meta-', props['X-Account-Meta']));
  if (Object.keys(headers).length > 0) await cloud.swift.send('POST', [], { headers });
}
