import type { Cloud, Query } from '../../../openstack/index.ts';
import { Collection, type NamedObject, type OpenObject } from '../../kit/index.ts';

// VPNaaS refuses to update a pending object or a policy in use. A description that held the mark could not
// be replaced, so these objects are found again by their names.

export const vpnServices = new Collection<OpenObject>('network', ['vpn', 'vpnservices'], 'vpnservice');
export const ikePolicies = new Collection<OpenObject>(
  'network',
  ['vpn', 'ikepolicies'],
  'ikepolicy',
  'ikepolicies',
);
export const ipsecPolicies = new Collection<OpenObject>(
  'network',
  ['vpn', 'ipsecpolicies'],
  'ipsecpolicy',
  'ipsecpolicies',
);
export const connections = new Collection<OpenObject>(
  'network',
  ['vpn', 'ipsec-site-connections'],
  'ipsec_site_connection',
);

/** The connections that use a service or a policy. */
export async function connectionsWith(cloud: Cloud, query: Query): Promise<NamedObject[]> {
  return connections.asListed(await connections.list(cloud, query));
}
