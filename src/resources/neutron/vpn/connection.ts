import {
  adminStateUp,
  defineResource,
  fieldAttributes,
  type OpenObject,
  oneOf,
  type Props,
  p,
  restHandlers,
  SECRET_SHOW,
} from '../../kit/index.ts';
import { building, common, PREFIX } from '../common.ts';
import { connections } from './api.ts';

const properties = {
  name: common.name,
  description: common.description,
  peer_address: p.string({ doc: "The other site's public address or host name.", required: true }),
  peer_id: p.string({ doc: 'The identity that the other site presents.', required: true }),
  peer_cidrs: p.listOf(p.string(PREFIX), {
    required: true,
    unordered: true,
    doc: "The other site's networks.",
  }),
  mtu: p.integer({ default: 1500 }),
  dpd: p.record(
    {
      actions: p.string({
        default: 'hold',
        constraints: [oneOf('clear', 'disabled', 'hold', 'restart', 'restart-by-peer')],
      }),
      interval: p.integer({ default: 30 }),
      timeout: p.integer({ default: 120 }),
    },
    { doc: 'How a dead peer is detected, and what is done then.' },
  ),
  psk: p.string({ doc: 'The key that both sites know.', required: true, secret: true }),
  initiator: p.string({
    default: 'bi-directional',
    constraints: [oneOf('bi-directional', 'response-only')],
  }),
  admin_state_up: adminStateUp,
  ikepolicy_id: p.string({ required: true }),
  ipsecpolicy_id: p.string({ required: true }),
  vpnservice_id: p.string({ required: true }),
};

type ConnectionProps = Props<typeof properties>;

export const siteConnection = defineResource({
  type: 'OS::Neutron::IPsecSiteConnection',
  doc: 'A VPN tunnel to another site. It is complete once Neutron has set it up, even if the other site is not there yet.',
  properties,

  ...restHandlers<ConnectionProps, OpenObject>(connections, {
    fields: ({ name, dpd, ...rest }, context) => ({
      ...rest,
      name: name ?? context.physicalName(),
      // Neutron ignores Heat's spelling, `actions`.
      dpd: dpd && { action: dpd.actions, interval: dpd.interval, timeout: dpd.timeout },
    }),
    key: ['name', 'vpnservice_id', 'peer_address'],
    defaults: { description: '' },
    ready: ({ status, admin_state_up }) => !admin_state_up || !status?.startsWith('PENDING'),
    fault: building.fault,
  }),
  attributes: {
    ...fieldAttributes<ConnectionProps>({
      admin_state_up: ['string', 'Whether it is switched on.', ['admin_state_up']],
      auth_mode: ['string', 'How the sites authenticate.', []],
      description: ['string', 'Its description.', ['description']],
      dpd: ['map', 'Its dead peer detection.', []],
      ikepolicy_id: ['string', 'The id of its IKE policy.', []],
      initiator: ['string', 'Which site may start it.', []],
      ipsecpolicy_id: ['string', 'The id of its IPsec policy.', []],
      mtu: ['string', 'Its MTU.', []],
      name: ['string', 'Its name.', ['name']],
      peer_address: ['string', "The other site's address.", []],
      peer_cidrs: ['list', "The other site's networks.", []],
      peer_id: ['string', "The other site's identity.", []],
      route_mode: ['string', 'How it is routed.', []],
      status: ['string', 'Its status.'],
      tenant_id: ['string', 'The id of its project.', []],
      vpnservice_id: ['string', 'The id of its VPN service.', []],
    }),
    psk: {
      type: 'string',
      doc: 'Its pre-shared key.',
      secret: true,
      changesWith: [],
      live: ({ psk }) => psk,
    },
    show: SECRET_SHOW,
  },
});
