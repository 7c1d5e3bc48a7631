import { expect, test } from 'vitest';
import { check, hot } from '../validate/support.ts';

const errorsIn = (type, properties) =>
  check(hot(`resources: {r: ${JSON.stringify({ type: `OS::${type}`, properties })}}`)).map(
    ({ message }) => message,
  );

const sharing = { object_id: 'x', target_tenant: '*', action: 'access_as_external' };

test.each([
  [
    'Neutron::ProviderNet',
    { network_type: 'vxlan', segmentation_id: 7 },
    { network_type: 'flat' },
    'segmentation_id',
  ],
  [
    'Neutron::ProviderNet',
    { network_type: 'vlan', physical_network: 'p' },
    { network_type: 'geneve' },
    'physical_network',
  ],
  [
    'Neutron::RBACPolicy',
    { ...sharing, object_type: 'network' },
    { object_type: 'subnetpool' },
    'Only a network',
  ],
  [
    'Neutron::Subnet',
    { network: 'n', cidr: '10.0.0.0/24', gateway_ip: 'auto' },
    { gateway_ip: 'first' },
    'IP address',
  ],
  [
    'Octavia::AvailabilityZoneProfile',
    { availability_zone_data: '{}', provider_name: 'p' },
    { availability_zone_data: '{' },
    'JSON',
  ],
  [
    'Barbican::Order',
    { type: 'key', algorithm: 'aes', bit_length: 256 },
    { bit_length: undefined },
    'bit_length',
  ],
  [
    'Barbican::Order',
    { type: 'asymmetric', algorithm: 'rsa', bit_length: 2048, pass_phrase: 'x' },
    { type: 'key' },
    'pass_phrase',
  ],
])('%s takes %j, but not with %j', (type, valid, mistake, word) => {
  expect(errorsIn(type, valid)).toEqual([]);
  expect(errorsIn(type, { ...valid, ...mistake })).toEqual([expect.stringContaining(word)]);
});
