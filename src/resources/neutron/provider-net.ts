import {
  type Attribute,
  adminStateUp,
  custom,
  defineResource,
  inTermsOf,
  isSet,
  type OpenObject,
  oneOf,
  type Props,
  p,
  range,
  restHandlers,
} from '../kit/index.ts';
import { segments } from './api.ts';
import { common, isKnown } from './common.ts';
import { net } from './net.ts';

const NETWORK_TYPES = oneOf('local', 'vlan', 'vxlan', 'gre', 'geneve', 'flat');

const FIXED = { effect: 'replace', note: 'Neutron takes this only for a new network' } as const;

const properties = {
  name: common.name,
  network_type: p.string({
    required: true,
    onChange: 'update',
    constraints: [NETWORK_TYPES],
    whenChanged: FIXED,
  }),
  physical_network: p.string({
    onChange: 'update',
    doc: "The operator's name for the physical network.",
    whenChanged: FIXED,
  }),
  segmentation_id: p.string({
    onChange: 'update',
    history: 'Taking it away leaves the network with the id that it has.',
    doc: 'The VLAN or tunnel. Chosen by Neutron if absent.',
  }),
  admin_state_up: adminStateUp,
  shared: p.boolean({ default: true, onChange: 'update', doc: 'Whether every project may use it.' }),
  port_security_enabled: p.boolean({ onChange: 'update', doc: 'The default for its new ports.' }),
  router_external: p.boolean({ default: false, onChange: 'update', doc: 'Whether it can be a gateway.' }),
  tags: common.tags,
  dns_domain: p.string({ onChange: 'update', constraints: [custom('dns_domain')], doc: 'With a final dot.' }),
  availability_zone_hints: p.list({
    onChange: 'update',
    doc: 'The zones in which it may be placed.',
    whenChanged: FIXED,
  }),
  tenant_id: common.tenant_id,
};

type ProviderProps = Props<typeof properties>;

function asInNet(name: string): Attribute<ProviderProps> {
  return { ...net.attributes?.[name], changesWith: undefined } as Attribute<ProviderProps>;
}

const netHandlers = inTermsOf<ProviderProps>(
  net,
  ({ network_type, physical_network, segmentation_id, router_external, ...rest }) => ({
    ...rest,
    value_specs: {
      'provider:network_type': network_type,
      'provider:physical_network': physical_network,
      'provider:segmentation_id': segmentation_id || undefined,
      'router:external': router_external,
    },
  }),
);

export const providerNet = defineResource({
  type: 'OS::Neutron::ProviderNet',
  doc: 'A network that maps straight onto a physical one.',
  properties,

  ...netHandlers,

  attributes: { status: asInNet('status'), subnets: asInNet('subnets'), segments: asInNet('segments') },
  check({ segmentation_id, network_type, physical_network }, report) {
    if (isKnown(segmentation_id) && ['flat', 'local'].includes(network_type)) {
      report(['segmentation_id'], `A ${network_type} network cannot have a "segmentation_id".`);
    }
    if (isKnown(physical_network) && isSet(network_type) && !['flat', 'vlan'].includes(network_type)) {
      report(['physical_network'], 'Only a flat or vlan network can have a "physical_network".');
    }
  },

  naming: { provides: { kind: 'neutron.network', name: ({ name }) => name } },
  planning: {
    ...netHandlers.planning,
    claims: ({ network_type, physical_network, segmentation_id }) =>
      segmentClaims(network_type, physical_network, segmentation_id),
  },
});

const segmentProperties = {
  network: p.ref('neutron.network', { required: true }),
  network_type: p.string({ required: true, constraints: [NETWORK_TYPES] }),
  physical_network: p.string({ doc: "The operator's name for the physical network." }),
  segmentation_id: p.integer({
    constraints: [range(1)],
    doc: 'The VLAN or tunnel. Chosen by Neutron if absent.',
  }),
  name: common.name,
  description: common.description,
};

export const segment = defineResource({
  type: 'OS::Neutron::Segment',
  doc: 'One layer-2 segment of a routed network.',
  properties: segmentProperties,

  ...restHandlers<Props<typeof segmentProperties>, OpenObject>(segments, {
    fields: ({ name, network, ...rest }, context) => ({
      ...rest,
      name: name ?? context.physicalName(),
      network_id: network,
    }),
  }),
  // Segments belong to no project, so they are listed by their network.
  list: async () => [],
  listUnder: async (cloud, { network }) =>
    segments.asListed(await segments.list(cloud, { network_id: network })),

  naming: { provides: { kind: 'neutron.segment', name: ({ name }) => name } },
  planning: {
    claims: ({ network_type, physical_network, segmentation_id }) =>
      segmentClaims(network_type, physical_network, segmentation_id),
  },
  deletion: { heldByDependents: true, deletedWith: ({ network }) => [network] },
});

function segmentClaims(
  type: string,
  physical: string | undefined,
  id: string | number | undefined,
): { key: string }[] {
  if (type === 'flat') return [{ key: `flat segment on ${physical}` }];
  return id ? [{ key: `${type} segment ${id}${physical ? ` on ${physical}` : ''}` }] : [];
}
