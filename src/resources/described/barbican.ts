import { custom, describeResource, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { isSet } from './checks.ts';

const secretRef = p.string({ constraints: [custom('barbican.secret')] });

const containerAttributes = {
  status: { type: 'string' },
  container_ref: { type: 'string' },
  secret_refs: { type: 'map' },
  consumers: { type: 'list' },
} as const;

const certificateContainer = describeResource({
  type: 'OS::Barbican::CertificateContainer',
  doc: 'Keeps a certificate together with its key and its chain.',
  properties: {
    name: p.string(),
    certificate_ref: secretRef,
    private_key_ref: secretRef,
    private_key_passphrase_ref: secretRef,
    intermediates_ref: secretRef,
  },
  attributes: containerAttributes,
});

const genericContainer = describeResource({
  type: 'OS::Barbican::GenericContainer',
  doc: 'Keeps any secrets together, each under a name.',
  properties: {
    name: p.string(),
    secrets: p.listOf(
      p.record({
        name: p.string({ required: true }),
        ref: p.string({ required: true, constraints: [custom('barbican.secret')] }),
      }),
    ),
  },
  attributes: containerAttributes,
});

const order = describeResource({
  type: 'OS::Barbican::Order',
  doc: 'Asks Barbican to generate a key, a key pair or a certificate.',
  properties: {
    name: p.string(),
    payload_content_type: p.string(),
    expiration: p.string({ constraints: [custom('expiration')] }),
    algorithm: p.string(),
    bit_length: p.integer(),
    mode: p.string(),
    type: p.string({ required: true, constraints: [oneOf('key', 'asymmetric', 'certificate')] }),
    request_type: p.string({ constraints: [oneOf('stored-key', 'simple-cmc', 'custom')] }),
    subject_dn: p.string(),
    source_container_ref: p.string({ constraints: [custom('barbican.container')] }),
    ca_id: p.string(),
    profile: p.string(),
    request_data: p.string(),
    pass_phrase: p.string({ secret: true }),
  },
  attributes: {
    status: { type: 'string' },
    order_ref: { type: 'string' },
    secret_ref: { type: 'string' },
    container_ref: { type: 'string' },
    public_key: { type: 'string' },
    private_key: { type: 'string', secret: true },
    certificate: { type: 'string' },
    intermediates: { type: 'string' },
  },
});

const rsaContainer = describeResource({
  type: 'OS::Barbican::RSAContainer',
  doc: 'Keeps the two halves of an RSA key together.',
  properties: {
    name: p.string(),
    private_key_ref: secretRef,
    private_key_passphrase_ref: secretRef,
    public_key_ref: secretRef,
  },
  attributes: containerAttributes,
});

const secret = describeResource({
  type: 'OS::Barbican::Secret',
  doc: 'A secret that Barbican stores.',
  properties: {
    name: p.string(),
    payload: p.string({ secret: true }),
    secret_type: p.string({
      default: 'opaque',
      constraints: [oneOf('symmetric', 'public', 'private', 'certificate', 'passphrase', 'opaque')],
    }),
    payload_content_type: p.string({ constraints: [oneOf('text/plain', 'application/octet-stream')] }),
    payload_content_encoding: p.string({ constraints: [oneOf('base64')] }),
    expiration: p.string({ constraints: [custom('expiration')] }),
    algorithm: p.string(),
    bit_length: p.integer({ constraints: [range(0)] }),
    mode: p.string(),
  },
  attributes: {
    status: { type: 'string' },
    decrypted_payload: { type: 'string', secret: true },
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
});

export const types: readonly ResourceType[] = [
  certificateContainer,
  genericContainer,
  order,
  rsaContainer,
  secret,
];
