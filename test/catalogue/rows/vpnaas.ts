import { echoed, fetched, networkOf, ref, resource, type Stack } from '../table.ts';

const ike = fetched('network', 'vpn/ikepolicies/:id', 'ikepolicy');
const PEER = { peer_address: '192.0.2.9', peer_id: 'branch', peer_cidrs: ['10.99.0.0/24'] };

export const stacks: Stack[] = [
  {
    title: 'VPNaaS',
    fixtures: {
      ...networkOf('10.63.0'),
      router: resource('OS::Neutron::Router', { external_gateway_info: { network: 'public' } }),
      link: resource('OS::Neutron::RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
    },
    rows: {
      service: echoed(
        'OS::Neutron::VPNService',
        fetched('network', 'vpn/vpnservices/:id', 'vpnservice'),
        { router: ref('router'), subnet: ref('subnet') },
        { description: 'née' },
        { name: 'two' },
      ),
      unused: {
        type: 'OS::Neutron::IKEPolicy',
        read: ike,
        steps: [
          {
            set: { ike_version: 'v2', lifetime: { value: 600 } },
            shows: { ike_version: 'v2', lifetime: { value: 600 } },
          },
          { shows: { ike_version: 'v1', lifetime: { value: 3600 } } },
        ],
      },
      ike: {
        type: 'OS::Neutron::IKEPolicy',
        read: ike,
        steps: [
          { shows: { pfs: 'group5' } },
          { shows: { pfs: 'group5' } },
          { set: { pfs: 'group14' }, shows: { pfs: 'group14' }, replaced: true },
        ],
      },
      ipsec: echoed(
        'OS::Neutron::IPsecPolicy',
        fetched('network', 'vpn/ipsecpolicies/:id', 'ipsecpolicy'),
        {},
        { encryption_algorithm: 'aes-256' },
        { encryption_algorithm: 'aes-256' },
      ),
      spare: echoed(
        'OS::Neutron::IPsecPolicy',
        fetched('network', 'vpn/ipsecpolicies/:id', 'ipsecpolicy'),
        {},
        { name: 'one' },
        { name: 'two', description: 'two' },
      ),
      tunnel: {
        type: 'OS::Neutron::IPsecSiteConnection',
        base: {
          ...PEER,
          psk: 'a-shared-key',
          dpd: { actions: 'restart' },
          vpnservice_id: ref('service'),
          ikepolicy_id: ref('ike'),
          ipsecpolicy_id: ref('ipsec'),
        },
        read: fetched('network', 'vpn/ipsec-site-connections/:id', 'ipsec_site_connection'),
        steps: [
          { shows: { ...PEER, dpd: { action: 'restart' } }, attributes: { peer_id: 'branch' } },
          { set: { admin_state_up: false }, shows: { admin_state_up: false } },
          { shows: { ikepolicy_id: ref('ike') }, replaced: true },
        ],
      },
    },
  },
];
