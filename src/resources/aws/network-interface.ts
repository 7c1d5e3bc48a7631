import type { Plain } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import { defineResource, lookUp, type Props, p, restHandlers } from '../kit/index.ts';
import { building, canonicalAddress, claimKey, type Port, ports, subnets } from '../neutron/index.ts';
import { unimplementedTags } from './tags.ts';

const properties = {
  Description: p.string({ doc: 'What it is for.' }),
  GroupSet: p.list({
    onChange: 'update',
    unordered: true,
    doc: "Its security groups. By default, the project's own.",
  }),
  PrivateIpAddress: p.string({ canonical: canonicalAddress, doc: 'Chosen by Neutron if absent.' }),
  SourceDestCheck: p.boolean({ unimplemented: true }),
  SubnetId: p.ref('neutron.subnet', { required: true }),
  Tags: unimplementedTags,
};

export const networkInterface = defineResource({
  type: 'AWS::EC2::NetworkInterface',
  doc: "A Neutron port on a VPC's subnet.",
  properties,

  ...restHandlers<Props<typeof properties>, Port>(ports, {
    ...building,
    fields: ({ Description, SubnetId, PrivateIpAddress }, context) => ({
      name: context.physicalName(),
      description: Description,
      fixed_ips: [{ subnet_id: SubnetId, ip_address: PrivateIpAddress || undefined }],
    }),
    initial: async ({ cloud }, { SubnetId, GroupSet }) => ({
      network_id: (await subnets.get(cloud, SubnetId)).network_id,
      security_groups: GroupSet && (await idsOf(cloud, GroupSet)),
    }),
    amend: async ({ cloud }, { props }) => ({
      security_groups: await idsOf(cloud, props.GroupSet ?? ['default']),
    }),
  }),

  attributes: {
    PrivateIpAddress: {
      type: 'string',
      doc: 'Its address.',
      changesWith: [],
      live: (live) => live.fixed_ips[0]?.ip_address ?? null,
    },
  },

  planning: {
    claims: ({ PrivateIpAddress, SubnetId }) =>
      PrivateIpAddress ? [{ key: claimKey.address(PrivateIpAddress), place: { subnet: SubnetId } }] : [],
    needs: () => ({ 'network.port': 1 }),
  },
  deletion: { heldByDependents: true },
});

function idsOf(cloud: Cloud, groups: readonly Plain[]): Promise<string[]> {
  return Promise.all(groups.map((group) => lookUp(cloud, 'neutron.security_group', String(group))));
}
