import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import { defineResource, oneOf, type Props, p } from '../kit/index.ts';

const properties = {
  provider: p.string({ required: true, onChange: 'update', doc: 'The format, such as "luks".' }),
  control_location: p.string({
    default: 'front-end',
    onChange: 'update',
    constraints: [oneOf('front-end', 'back-end')],
  }),
  cipher: p.string({ onChange: 'update', constraints: [oneOf('aes-xts-plain64', 'aes-cbc-essiv')] }),
  key_size: p.integer({ onChange: 'update', doc: 'In bits.' }),
  volume_type: p.ref('cinder.vtype', { required: true }),
};

/** A volume type has at most one encryption, so the encryption takes the type's id. */
export const encryptedVolumeType = defineResource({
  type: 'OS::Cinder::EncryptedVolumeType',
  doc: 'Has the volumes of one type encrypted.',
  properties,

  read: ({ cloud }, { id }) => encryptionOf(cloud, id),
  async create({ cloud }, props) {
    await cloud.volume.post(['types', props.volume_type, 'encryption'], bodyOf(props));
    return props.volume_type;
  },
  naturalKey: (_, { volume_type }) => volume_type,
  find: async ({ cloud }, { volume_type }) => ((await encryptionOf(cloud, volume_type)) ? [volume_type] : []),
  update: ({ cloud }, { id, props }) =>
    cloud.volume.put(['types', id, 'encryption', 'provider'], bodyOf(props)),
  async delete({ cloud }, { id }) {
    await unlessMissing(cloud.volume.delete(['types', id, 'encryption', 'provider']));
  },

  planning: { claims: ({ volume_type }) => [{ key: `encryption of volume type ${volume_type}` }] },
  deletion: { heldByDependents: true },
});

function bodyOf({ provider, control_location, cipher, key_size }: Props<typeof properties>): object {
  return { encryption: { provider, control_location, cipher: cipher ?? null, key_size: key_size ?? null } };
}

/** The volume type's encryption. Cinder answers with an empty map for a type that has none. */
async function encryptionOf(cloud: Cloud, typeId: string): Promise<object | undefined> {
  const found = await unlessMissing(cloud.volume.get<{ provider?: string }>(['types', typeId, 'encryption']));
  return found?.provider ? found : undefined;
}
