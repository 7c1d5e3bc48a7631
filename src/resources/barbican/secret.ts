import { custom, defineResource, fieldAttributes, isSet, oneOf, type Props, p, range } from '../kit/index.ts';
import { barbicanHandlers, consumersOf, payloadOf } from './api.ts';

const properties = {
  name: p.string({ doc: 'Generated if absent.' }),
  payload: p.string({ secret: true, doc: 'The secret itself.' }),
  secret_type: p.string({
    default: 'opaque',
    constraints: [oneOf('symmetric', 'public', 'private', 'certificate', 'passphrase', 'opaque')],
  }),
  payload_content_type: p.string({
    constraints: [oneOf('text/plain', 'application/octet-stream')],
    doc: 'By default, text/plain.',
  }),
  payload_content_encoding: p.string({ constraints: [oneOf('base64')], doc: 'For a binary payload.' }),
  expiration: p.string({ constraints: [custom('expiration')], doc: 'When it expires, in ISO 8601.' }),
  algorithm: p.string({ doc: 'Only a label.' }),
  bit_length: p.integer({ constraints: [range(0)], doc: 'Only a label.' }),
  mode: p.string({ doc: 'Only a label.' }),
};

type SecretProps = Props<typeof properties>;

export const secret = defineResource({
  type: 'OS::Barbican::Secret',
  doc: 'A secret that Barbican stores. Its id is its URL.',
  properties,

  ...barbicanHandlers<SecretProps>(
    'secret',
    ({ payload, payload_content_type = 'text/plain', ...rest }, name) => ({
      ...rest,
      name,
      ...(payload && { payload, payload_content_type }),
    }),
  ),

  attributes: {
    ...fieldAttributes<SecretProps>({ status: ['string', 'Its status in Barbican.'] }),
    decrypted_payload: {
      type: 'string',
      secret: true,
      doc: 'The secret itself, read as UTF-8.',
      live: (_live, { cloud }, { id }) => payloadOf(cloud, id),
    },
  },
  check({ payload, payload_content_type: type, payload_content_encoding: encoding }, report) {
    if (isSet(type) && !payload) {
      report(['payload_content_type'], '"payload_content_type" needs a "payload".');
    }
    if (type === 'application/octet-stream' && !encoding) {
      report(['payload_content_type'], 'A binary payload needs a "payload_content_encoding".');
    }
    if (isSet(encoding) && (!type || type === 'text/plain')) {
      report(['payload_content_encoding'], 'Only a binary payload can have a "payload_content_encoding".');
    }
  },

  deletion: {
    contents: ({ id }) => [{ kind: 'data', id, what: 'its stored secret' }],
    blockers: ({ cloud }, { id }) => consumersOf(cloud, 'secret', id),
  },
});
