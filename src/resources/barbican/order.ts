import {
  type Attribute,
  custom,
  defineResource,
  fieldAttributes,
  isSet,
  oneOf,
  type Props,
  p,
  SECRET_SHOW,
} from '../kit/index.ts';
import { type BarbicanObject, barbicanHandlers, fetchObject, payloadOf, secretsIn } from './api.ts';

const NO_CERTIFICATES =
  'Barbican no longer issues certificates. Store one in an OS::Barbican::CertificateContainer.';
const FOR_CERTIFICATES = { undeployable: NO_CERTIFICATES };

const properties = {
  name: p.string({ doc: 'Of what is generated. Generated if absent.' }),
  payload_content_type: p.string(),
  expiration: p.string({ constraints: [custom('expiration')], doc: 'When the key expires, in ISO 8601.' }),
  algorithm: p.string({ doc: 'Such as aes or rsa.' }),
  bit_length: p.integer(),
  mode: p.string({ doc: 'Such as cbc.' }),
  type: p.string({ required: true, constraints: [oneOf('key', 'asymmetric', 'certificate')] }),
  request_type: p.string({ ...FOR_CERTIFICATES, constraints: [oneOf('stored-key', 'simple-cmc', 'custom')] }),
  subject_dn: p.string(FOR_CERTIFICATES),
  source_container_ref: p.string({ ...FOR_CERTIFICATES, constraints: [custom('barbican.container')] }),
  ca_id: p.string(FOR_CERTIFICATES),
  profile: p.string(FOR_CERTIFICATES),
  request_data: p.string(FOR_CERTIFICATES),
  pass_phrase: p.string({ secret: true, doc: 'Encrypts the private key of a pair.' }),
};

type OrderProps = Props<typeof properties>;

function generated(name: string, doc: string): Attribute<OrderProps, BarbicanObject, undefined> {
  return {
    type: 'string',
    doc,
    secret: name === 'private_key',
    async live({ container_ref }, { cloud }) {
      const reference =
        container_ref && secretsIn(await fetchObject(cloud, 'container', String(container_ref)))[name];
      return reference ? payloadOf(cloud, String(reference)) : null;
    },
  };
}

export const order = defineResource({
  type: 'OS::Barbican::Order',
  doc: 'Asks Barbican to generate a key or a key pair. As in Heat, the keys outlive the order.',
  properties,

  ...barbicanHandlers<OrderProps>('order', ({ type, pass_phrase, ...meta }, name) => ({
    type,
    meta: { ...meta, name, passphrase: pass_phrase },
  })),
  check({ type, algorithm, bit_length, pass_phrase }, report) {
    if (type !== 'key' && type !== 'asymmetric') return;
    if (algorithm === undefined || bit_length === undefined) {
      report([], `An order of type ${type} needs "algorithm" and "bit_length".`);
    }
    if (type === 'key' && isSet(pass_phrase))
      report(['pass_phrase'], 'Only an asymmetric order can have a "pass_phrase".');
  },
  undeployable: ({ type }) => (type === 'certificate' ? { key: 'type', reason: NO_CERTIFICATES } : undefined),

  attributes: {
    ...fieldAttributes<OrderProps>({
      status: ['string', 'Its status in Barbican.'],
      order_ref: ['string', 'Its URL.'],
      secret_ref: ['string', 'The URL of the key.'],
      container_ref: ['string', 'The URL of the container that holds the pair.'],
    }),
    public_key: generated('public_key', 'The public half of the pair.'),
    private_key: generated('private_key', 'The private half of the pair.'),
    certificate: generated('certificate', 'Always null.'),
    intermediates: generated('intermediates', 'Always null.'),
    // Barbican shows an order with its pass phrase.
    show: SECRET_SHOW,
  },
});
