import { expect } from 'vitest';
import { unlessMissing } from '../../../src/openstack/index.ts';
import { type Probe, type Row, ref, resource, type Stack } from '../table.ts';

const read = ({ cloud, id }: Probe) => unlessMissing(cloud.keyManager.get(id.split('/').slice(-2)));

const container = (type: string, kind: string, base: object, secret_refs: object): Row => ({
  type: `OS::Barbican::${type}`,
  base,
  read,
  steps: [
    {
      set: { name: 'one' },
      shows: { name: 'one', type: kind },
      attributes: { secret_refs, status: 'ACTIVE' },
    },
    { set: { name: 'two' }, shows: { name: 'two', type: kind }, replaced: true },
  ],
});

export const stacks: Stack[] = [
  {
    title: 'Barbican',
    // Under Barbican's older policy, nobody else may delete an order.
    admin: true,
    fixtures: {
      first: resource('OS::Barbican::Secret', { payload: 'first' }),
      second: resource('OS::Barbican::Secret', { payload: 'second' }),
    },
    rows: {
      secret: {
        type: 'OS::Barbican::Secret',
        read,
        steps: [
          {
            set: { payload: 'née', name: 'one' },
            shows: { name: 'one', status: 'ACTIVE' },
            attributes: { decrypted_payload: 'née' },
          },
          {
            set: {
              payload: 'dHdv',
              payload_content_type: 'application/octet-stream',
              payload_content_encoding: 'base64',
            },
            shows: { content_types: { default: 'application/octet-stream' } },
            attributes: { decrypted_payload: 'two' },
            replaced: true,
          },
        ],
      },
      order: {
        type: 'OS::Barbican::Order',
        read,
        steps: [
          {
            set: { type: 'key', algorithm: 'aes', bit_length: 256, mode: 'cbc' },
            shows: { status: 'ACTIVE', meta: { bit_length: 256 } },
            attributes: { secret_ref: expect.stringContaining('/secrets/') },
          },
          {
            set: { type: 'asymmetric', algorithm: 'rsa', bit_length: 2048 },
            shows: { status: 'ACTIVE', type: 'asymmetric' },
            attributes: { public_key: expect.stringContaining('BEGIN PUBLIC KEY') },
            replaced: true,
          },
        ],
      },
      generic: container(
        'GenericContainer',
        'generic',
        { secrets: [{ name: 'a', ref: ref('first') }] },
        { a: ref('first') },
      ),
      certificate: container(
        'CertificateContainer',
        'certificate',
        { certificate_ref: ref('first') },
        { certificate: ref('first') },
      ),
      pair: container(
        'RSAContainer',
        'rsa',
        { public_key_ref: ref('first'), private_key_ref: ref('second') },
        { public_key: ref('first'), private_key: ref('second') },
      ),
    },
  },
];
