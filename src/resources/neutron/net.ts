import { unlessMissing } from '../../openstack/index.ts';
import {
  contributedBy,
  custom,
  defineResource,
  fieldAttributes,
  type OpenObject,
  type Props,
  p,
  restHandlers,
  withoutToken,
} from '../kit/index.ts';
import { DHCP, placeOnAgents } from './agents.ts';
import { type Network, networks, ports, segments } from './api.ts';
import { networkCapture } from './capture/networks.ts';
import { building, common, setTags } from './common.ts';
import { usersOfNetwork } from './service-ports.ts';

const properties = {
  name: common.name,
  value_specs: common.value_specs,
  admin_state_up: common.admin_state_up,
  tenant_id: common.tenant_id,
  shared: p.boolean({ default: false, onChange: 'update', doc: 'Whether every project may use it.' }),
  dhcp_agent_ids: p.list({
    onChange: 'update',
    unordered: true,
    history: 'Taking the list away leaves the network on no agent until Neutron places it again.',
    doc: 'The DHCP agents that serve it. For administrators.',
  }),
  port_security_enabled: p.boolean({
    onChange: 'update',
    history: 'Ports that are already on the network keep the setting that they were made with.',
    doc: 'Whether new ports have security groups and spoofing protection, unless they say otherwise.',
  }),
  qos_policy: common.qos_policy,
  dns_domain: p.string({
    onChange: 'update',
    constraints: [custom('dns_domain')],
    doc: 'The domain in which its ports are published, with a final dot.',
  }),
  availability_zone_hints: p.list({ doc: 'The zones in which it may be placed.' }),
  tags: common.tags,
};

type NetProps = Props<typeof properties>;

export const net = defineResource({
  type: 'OS::Neutron::Net',
  doc: 'A layer-2 network. Its addresses come from its subnets.',
  properties,

  ...restHandlers<NetProps, Network>(networks, {
    ...building,
    fields: ({ name, qos_policy, value_specs, dhcp_agent_ids, tags, ...rest }, context) => ({
      ...rest,
      name: name ?? context.physicalName(),
      qos_policy_id: qos_policy,
      ...value_specs,
    }),
    defaults: { port_security_enabled: true, qos_policy_id: null, dns_domain: '', 'router:external': false },
    shows: ({ tags }) => ({ tags }),
    async complete(context, self, update) {
      if (!update || update.changed('dhcp_agent_ids')) {
        await placeOnAgents(context.cloud, DHCP, self, ({ dhcp_agent_ids = [] }) =>
          dhcp_agent_ids.map(String),
        );
      }
      await setTags(context, networks, self, update);
    },
  }),

  attributes: {
    ...fieldAttributes<NetProps>({
      status: ['string', 'Its status in Neutron.'],
      name: ['string', 'Its name.', ['name']],
      subnets: ['list', 'The ids of its subnets.', [], contributedBy('OS::Neutron::Subnet', 'network')],
      admin_state_up: ['string', 'Whether it is switched on.', ['admin_state_up']],
      tenant_id: ['string', 'The project that owns it.', []],
      port_security_enabled: ['boolean', 'The default for its ports.', ['port_security_enabled']],
      mtu: ['integer', 'The largest packet that it carries, in bytes.', ['value_specs']],
      qos_policy_id: ['string', 'The id of its QoS policy.', ['qos_policy', 'value_specs']],
      l2_adjacency: ['boolean', 'Whether all its ports can reach each other at layer 2.', []],
    }),
    segments: {
      type: 'list',
      doc: 'Its segments, those without a name first.',
      changesWith: ['value_specs'],
      contributions: contributedBy('OS::Neutron::Segment', 'network'),
      async live({ id }, { cloud }) {
        const found = (await unlessMissing(segments.list(cloud, { network_id: id }))) ?? [];
        const rank = ({ name }: OpenObject): number => Number(typeof name === 'string');
        return found.map(withoutToken).sort((left, right) => rank(left) - rank(right));
      },
    },
  },

  check({ value_specs }, report) {
    for (const key of Object.keys(value_specs).filter((name) => Object.hasOwn(properties, name))) {
      report(
        ['value_specs', key],
        `"${key}" is not allowed in "value_specs".`,
        'Make it a property of the network.',
      );
    }
  },

  naming: { provides: { kind: 'neutron.network', name: ({ name }) => name } },
  planning: { needs: () => ({ 'network.network': 1 }) },
  deletion: {
    heldByDependents: true,
    blockers: async ({ cloud }, { id }) => usersOfNetwork(cloud, await ports.list(cloud, { network_id: id })),
  },
  capture: networkCapture,
});
