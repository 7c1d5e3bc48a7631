import { isDeepStrictEqual } from 'node:util';
import { fail } from '../../document/index.ts';
import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import {
  asTexts,
  Collection,
  type Context,
  defineResource,
  deviations,
  droppedKeys,
  type Fields,
  type Instance,
  isSet,
  type OpenObject,
  reconcile,
  uuidOf,
} from '../kit/index.ts';
import { checkFormats, type WebImageProps, webImageProperties } from './schema.ts';

const images = new Collection<OpenObject>('image', ['images'], 'image', 'images', { bare: true });

export const webImage = defineResource({
  type: 'OS::Glance::WebImage',
  doc: 'An image that Glance downloads from a URL.',
  properties: webImageProperties,

  read: ({ cloud }, { id }) => images.read(cloud, id),
  async create(context, props) {
    return (await images.create(context.cloud, { ...fieldsOf(props), id: idOf(context, props) })).id;
  },
  naturalKey: idOf,
  find: async (context, props) =>
    (await images.read(context.cloud, idOf(context, props))) ? [idOf(context, props)] : [],

  async finish(context, self) {
    await download(context, self);
    await setMembers(context.cloud, self);
    await setActive(context.cloud, self);
  },
  drift: (_context, { props }, live) =>
    deviations(
      { ...fieldsOf(props), active: props.active },
      { ...live, active: live.status !== 'deactivated' },
    ),

  async update({ cloud }, update) {
    // Only a shared image takes a change to its members.
    if (update.props.visibility !== 'shared') await setMembers(cloud, update);
    await setFields(cloud, update);
    await setMembers(cloud, update);
    await setActive(cloud, update);
  },
  delete: ({ cloud }, { id }) => images.delete(cloud, id),

  check(props, report) {
    checkFormats(props, report);
    if (props.members?.length && isSet(props.visibility) && props.visibility !== 'shared') {
      report(['members'], 'Only an image whose "visibility" is shared can have "members".');
    }
  },
  fault: ({ status }) => (status === 'killed' ? 'Glance reports its status as killed.' : undefined),

  naming: { provides: { kind: 'glance.image', name: ({ name }) => name } },
});

function idOf({ token }: Context, { id }: WebImageProps): string {
  return id || uuidOf(token);
}

function fieldsOf({
  id,
  location,
  active,
  members,
  extra_properties,
  tags = [],
  ...rest
}: WebImageProps): Fields {
  return { ...asTexts(extra_properties), ...rest, tags: tags.map(String) };
}

async function download(context: Context, { id, props }: Instance<WebImageProps>): Promise<void> {
  const { cloud } = context;
  const { status, os_glance_import_task } = await images.get(cloud, id);
  if (status === 'queued' && !os_glance_import_task)
    await cloud.image.post(['images', id, 'import'], {
      method: { name: 'web-download', uri: props.location },
    });

  await context.waitFor(`Glance to download the image ${id}`, async () => {
    const live = await images.get(cloud, id);
    // Glance puts an image whose download has failed back in the queue, and lets go of it.
    if (live.status === 'killed' || (live.status === 'queued' && !live.os_glance_import_task)) {
      fail('resource-in-error', `Glance could not download the image ${id}.`, {
        hint: `"openstack image task list --resource-id ${id}" may say why.`,
      });
    }
    return live.status === 'active' || live.status === 'deactivated';
  });
}

async function setFields(cloud: Cloud, { id, props, forms }: Instance<WebImageProps>): Promise<void> {
  const live = await images.get(cloud, id);
  const wanted = fieldsOf(props);
  const pathOf = (key: string): string => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
  const changed = Object.entries(wanted).filter(([key, value]) => !isDeepStrictEqual(live[key], value));
  const dropped = droppedKeys(wanted, forms.map(fieldsOf)).filter((key) => Object.hasOwn(live, key));
  const patch = [
    ...changed.map(([key, value]) => ({
      op: Object.hasOwn(live, key) ? 'replace' : 'add',
      path: pathOf(key),
      value,
    })),
    ...dropped.map((key) =>
      key === 'owner'
        ? { op: 'replace', path: '/owner', value: cloud.identity.projectId }
        : { op: 'remove', path: pathOf(key) },
    ),
  ];
  if (patch.length > 0)
    await cloud.image.patch(['images', id], patch, {
      contentType: 'application/openstack-images-v2.1-json-patch',
    });
}

/** Sets the projects that the image is shared with. Members added outside the stack stay. */
async function setMembers(cloud: Cloud, { id, props, forms }: Instance<WebImageProps>): Promise<void> {
  const ours = [props, ...forms].flatMap(({ members = [] }) => members);
  if (ours.length === 0 || (await images.get(cloud, id)).visibility !== 'shared') return;
  const route = ['images', id, 'members'];
  const present = (await cloud.image.list<{ member_id: string }>(route, 'members')).map(
    ({ member_id }) => member_id,
  );
  await reconcile(
    present.filter((member) => ours.includes(member)),
    props.members ?? [],
    {
      add: (member) => cloud.image.post(route, { member }),
      remove: (member) => unlessMissing(cloud.image.delete([...route, member])),
    },
  );
}

async function setActive(cloud: Cloud, { id, props }: Instance<WebImageProps>): Promise<void> {
  if (((await images.get(cloud, id)).status !== 'deactivated') === props.active) return;
  await cloud.image.post(['images', id, 'actions', props.active ? 'reactivate' : 'deactivate'], undefined);
}
