import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import {
  asTexts,
  Collection,
  defineResource,
  deviations,
  droppedKeys,
  type Instance,
  type Props,
  p,
  type RestObject,
  reconcile,
} from '../kit/index.ts';

interface VolumeType extends RestObject {
  readonly is_public: boolean;
  readonly extra_specs?: object;
}

const volumeTypes = new Collection<VolumeType>('volume', ['types'], 'volume_type');

const properties = {
  name: p.string({ required: true, onChange: 'update' }),
  metadata: p.map({ onChange: 'update', doc: 'Its extra specs.' }),
  is_public: p.boolean({ default: true, onChange: 'update' }),
  description: p.string({ onChange: 'update' }),
  projects: p.listOf(p.ref('keystone.project'), {
    default: [],
    onChange: 'update',
    unordered: true,
    doc: 'Those that may use a private type.',
  }),
};

type TypeProps = Props<typeof properties>;

export const volumeType = defineResource({
  type: 'OS::Cinder::VolumeType',
  doc: 'A kind of volume that users can ask for.',
  properties,
  check({ is_public, projects }, report) {
    if (is_public && projects.length > 0) {
      report(['projects'], 'Only a private type can list "projects".', 'Set "is_public" to false.');
    }
  },

  read: ({ cloud }, { id }) => volumeTypes.read(cloud, id),
  async create({ cloud }, { name, description, is_public }) {
    return (
      await volumeTypes.create(cloud, { name, description, 'os-volume-type-access:is_public': is_public })
    ).id;
  },
  naturalKey: (_, { name }) => name,
  async find({ cloud }, { name }) {
    const all = await volumeTypes.list(cloud, { is_public: 'None' });
    return all.filter((one) => one.name === name).map(({ id }) => id);
  },
  async finish({ cloud }, self) {
    await setSpecs(cloud, self);
    if (!self.props.is_public) await setProjects(cloud, self);
  },
  drift: (_context, { props: { name, description, is_public, metadata } }, live) =>
    deviations(
      { name, description, is_public, metadata: metadata && asTexts(metadata) },
      { ...live, metadata: live.extra_specs },
    ),

  async update({ cloud }, update) {
    const { name, description = '', is_public } = update.props;
    // Cinder keeps the list of a type that becomes public, and takes no change to it from then on.
    if (is_public && !(await volumeTypes.get(cloud, update.id)).is_public) await setProjects(cloud, update);
    await volumeTypes.update(cloud, update.id, { name, description, is_public });
    await setSpecs(cloud, update);
    if (!is_public) await setProjects(cloud, update);
  },
  delete: ({ cloud }, { id }) => volumeTypes.delete(cloud, id),

  naming: { provides: { kind: 'cinder.vtype', name: ({ name }) => name } },
  planning: { claims: ({ name }) => [{ key: `volume type name "${name}"` }] },
  deletion: { heldByDependents: true },
});

async function setSpecs(
  cloud: Cloud,
  { id, props: { metadata = {} }, forms }: Instance<TypeProps>,
): Promise<void> {
  const route = ['types', id, 'extra_specs'];
  if (Object.keys(metadata).length > 0) await cloud.volume.post(route, { extra_specs: asTexts(metadata) });
  for (const key of droppedKeys(
    metadata,
    forms.map((form) => form.metadata),
  ))
    await unlessMissing(cloud.volume.delete([...route, key]));
}

async function setProjects(cloud: Cloud, { id, props: { projects } }: Instance<TypeProps>): Promise<void> {
  const access = await cloud.volume.list<{ project_id: string }>(
    ['types', id, 'os-volume-type-access'],
    'volume_type_access',
  );
  await reconcile(
    access.map(({ project_id }) => project_id),
    projects,
    {
      add: (project) => cloud.volume.post(['types', id, 'action'], { addProjectAccess: { project } }),
      remove: (project) => cloud.volume.post(['types', id, 'action'], { removeProjectAccess: { project } }),
    },
  );
}
