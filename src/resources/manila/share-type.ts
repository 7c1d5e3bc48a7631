import { unlessMissing } from '../../openstack/index.ts';
import { asTexts, defineResource, deviations, droppedKeys, type Props, p } from '../kit/index.ts';
import { shareTypes } from './api.ts';

const properties = {
  name: p.string({ required: true }),
  is_public: p.boolean({ default: true }),
  driver_handles_share_servers: p.boolean({
    doc: 'Whether its shares are served on a share network.',
    required: true,
  }),
  extra_specs: p.map({ doc: 'What a back end must offer.', onChange: 'update' }),
  snapshot_support: p.boolean({ default: true }),
};

const IS_PUBLIC = 'share_type_access:is_public';

export const shareType = defineResource({
  type: 'OS::Manila::ShareType',
  doc: 'A kind of share that users can ask for.',
  properties,

  read: ({ cloud }, { id }) => shareTypes.read(cloud, id),
  async create({ cloud }, props) {
    const fields = { name: props.name, [IS_PUBLIC]: props.is_public, extra_specs: specsOf(props) };
    return (await shareTypes.create(cloud, fields)).id;
  },
  naturalKey: (_, { name }) => name,
  async find({ cloud }, { name }) {
    const all = await shareTypes.list(cloud, { is_public: 'all' });
    return all.filter((one) => one.name === name).map(({ id }) => id);
  },
  drift: (_context, { props }, live) =>
    deviations(
      { name: props.name, is_public: props.is_public, extra_specs: specsOf(props) },
      { ...live, is_public: live[IS_PUBLIC] },
    ),

  async update({ cloud }, { id, props, forms }) {
    const route = [...shareTypes.route, id, 'extra_specs'];
    await cloud.share.post(route, { extra_specs: specsOf(props) });
    for (const key of droppedKeys(specsOf(props), forms.map(specsOf)))
      await unlessMissing(cloud.share.delete([...route, key]));
  },
  delete: ({ cloud }, { id }) => shareTypes.delete(cloud, id),

  naming: { provides: { kind: 'manila.share_type', name: ({ name }) => name } },
  planning: { claims: ({ name }) => [{ key: `share type name "${name}"` }] },
  deletion: { heldByDependents: true },
});

function specsOf({
  driver_handles_share_servers,
  snapshot_support,
  extra_specs,
}: Props<typeof properties>): Record<string, string> {
  return asTexts({ driver_handles_share_servers, snapshot_support, ...extra_specs });
}
