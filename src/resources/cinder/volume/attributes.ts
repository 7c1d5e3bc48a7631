import { fromPlain, toJson, toText } from '../../../document/index.ts';
import type { Attribute } from '../../kit/index.ts';
import type { Volume } from '../api.ts';
import { attachmentKey } from '../attaching.ts';
import type { VolumeProps } from './schema.ts';

type VolumeAttribute = Attribute<VolumeProps, Volume, undefined>;

/** Heat gives most fields as Python prints them: `'1'`, `'False'` and `'None'`. */
function printed(field: keyof Volume, doc: string, changesWith?: (keyof VolumeProps)[]): VolumeAttribute {
  return { type: 'string', doc, changesWith, live: (volume) => toText(fromPlain(volume[field])) };
}

export const attributes: Record<string, VolumeAttribute> = {
  availability_zone: printed('availability_zone', 'Where the volume is.', []),
  size: printed('size', 'The capacity in GiB.', ['size']),
  snapshot_id: printed('snapshot_id', 'The snapshot that it was made from.', []),
  display_name: { type: 'string', doc: 'Its name.', changesWith: ['name'], live: ({ name }) => name },
  display_description: {
    type: 'string',
    doc: 'Its description.',
    changesWith: ['description'],
    live: ({ description }) => description,
  },
  volume_type: printed('volume_type', 'The name of its type.', ['volume_type']),
  metadata: {
    type: 'string',
    doc: 'Its metadata, as JSON.',
    changesWith: ['metadata', 'read_only'],
    live: ({ metadata }) => toJson(fromPlain(metadata)),
  },
  source_volid: printed('source_volid', 'The volume that it was copied from.', []),
  status: {
    ...printed('status', 'Its status in Cinder, such as `available` or `in-use`.'),
    isVolatile: true,
  },
  created_at: printed('created_at', 'When it was made.', []),
  bootable: printed('bootable', 'Whether a server can boot from it.', ['backup_id']),
  metadata_values: {
    type: 'map',
    doc: 'Its metadata.',
    changesWith: ['metadata', 'read_only'],
    live: ({ metadata }) => metadata,
  },
  encrypted: printed('encrypted', 'Whether it is encrypted.', ['volume_type']),
  attachments: {
    ...printed('attachments', '`attachments_list` as text.'),
    support: 'deprecated',
    isVolatile: true,
  },
  attachments_list: {
    type: 'list',
    doc: 'Where it is attached.',
    live: ({ attachments }) => attachments,
    contributions: {
      by: [
        { type: 'OS::Cinder::VolumeAttachment', through: 'volume_id' },
        { type: 'OS::Nova::Server', through: 'block_device_mapping_v2' },
        { type: 'OS::Nova::Server', through: 'block_device_mapping' },
      ],
      read: async ({ id, attachments }) => ({
        value: attachments,
        contributions: attachments.map(({ server_id }) => ({ id: server_id, claim: attachmentKey(id) })),
      }),
    },
  },
  multiattach: {
    ...printed('multiattach', 'Whether several servers can attach it at once.', ['volume_type']),
    type: 'boolean',
  },
};
