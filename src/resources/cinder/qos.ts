import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import {
  asTexts,
  Collection,
  defineResource,
  deviations,
  droppedKeys,
  missingEntries,
  type OpenObject,
  type Props,
  p,
  reconcile,
  relationHandlers,
} from '../kit/index.ts';

const allSpecs = new Collection<OpenObject>('volume', ['qos-specs'], 'qos_specs', 'qos_specs');

const specsProperties = {
  name: p.string({ doc: 'Generated if absent.' }),
  specs: p.map({
    required: true,
    onChange: 'update',
    doc: 'The limits, such as read_iops_sec, and the "consumer" that enforces them.',
  }),
};

export const qosSpecs = defineResource({
  type: 'OS::Cinder::QoSSpecs',
  doc: 'A named set of performance limits for volumes.',
  properties: specsProperties,

  read: ({ cloud }, { id }) => allSpecs.read(cloud, id),
  create: async (context, { name, specs }) =>
    (await allSpecs.create(context.cloud, { ...asTexts(specs), name: name || context.physicalName() })).id,
  naturalKey: (context, { name }) => name || context.physicalName(),
  async find(context, { name }) {
    const all = await allSpecs.list(context.cloud);
    return all.filter((one) => one.name === (name || context.physicalName())).map(({ id }) => id);
  },
  drift: (_context, { props }, { specs, consumer }) =>
    deviations({ specs: asTexts(props.specs) }, { specs: { ...(specs as object), consumer } }),

  async update({ cloud }, { id, props, forms }) {
    const wanted = { consumer: 'back-end', ...asTexts(props.specs) };
    await allSpecs.update(cloud, id, wanted);
    const present = (await allSpecs.get(cloud, id)).specs as object;
    const keys = droppedKeys(
      wanted,
      forms.map(({ specs }) => specs),
    ).filter((key) => Object.hasOwn(present, key));
    if (keys.length > 0) await cloud.volume.put(['qos-specs', id, 'delete_keys'], { keys });
  },
  async delete({ cloud }, { id }) {
    await unlessMissing(cloud.volume.delete(['qos-specs', id], { query: { force: true } }));
  },

  naming: { provides: { kind: 'cinder.qos_specs', name: ({ name }) => name } },
  planning: { claims: ({ name }) => (name ? [{ key: `QoS specs name "${name}"` }] : []) },
});

const associationProperties = {
  qos_specs: p.ref('cinder.qos_specs', { required: true }),
  volume_types: p.listOf(p.ref('cinder.vtype'), { required: true, onChange: 'update', unordered: true }),
};

export const qosAssociation = defineResource({
  type: 'OS::Cinder::QoSAssociation',
  doc: 'Applies QoS specs to volume types.',
  properties: associationProperties,

  async read({ cloud }, { props }) {
    const volume_types = await typesUnder(cloud, props.qos_specs);
    return volume_types && { volume_types };
  },
  drift: (_context, { props }, live) => missingEntries('volume_types', props.volume_types, live.volume_types),
  ...relationHandlers<Props<typeof associationProperties>>(async ({ cloud }, props, forms) => {
    const specs = (props ?? forms[0])?.qos_specs ?? '';
    const ours = [...(props ? [props] : []), ...forms].flatMap(({ volume_types }) => volume_types);
    // Cinder makes these changes on a GET, which it answers with no JSON.
    const send = (action: string) => (vol_type_id: string) =>
      cloud.volume.get(['qos-specs', specs, action], { query: { vol_type_id }, raw: true, writes: true });
    const present = (await typesUnder(cloud, specs))?.filter((type) => ours.includes(type)) ?? [];
    await reconcile(present, props?.volume_types ?? [], {
      add: send('associate'),
      remove: send('disassociate'),
    });
  }),

  planning: {
    claims: ({ volume_types }) =>
      volume_types.map((type) => ({
        key: `QoS specs of volume type ${type}`,
        release: { volume_types: volume_types.filter((other) => other !== type) },
      })),
  },
});

async function typesUnder(cloud: Cloud, specs: string): Promise<string[] | undefined> {
  const found = await unlessMissing(
    cloud.volume.list<{ id: string }>(['qos-specs', specs, 'associations'], 'qos_associations'),
  );
  return found?.map(({ id }) => id);
}
