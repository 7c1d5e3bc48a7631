import { defineResource, oneOf, type Props, p, restHandlers } from '../kit/index.ts';
import {
  building,
  canonicalCidr,
  type Network,
  networks,
  rangeClaims,
  routers,
  type Subnet,
  subnets,
} from '../neutron/index.ts';
import { unimplementedTags } from './tags.ts';
import { moveSubnet, moveSubnetToItsVpc, routerOfVpc, routerServing } from './vpc-routing.ts';

const vpcProperties = {
  CidrBlock: p.string({ doc: "Only a label: its subnets' ranges are not checked against it." }),
  InstanceTenancy: p.string({
    default: 'default',
    constraints: [oneOf('default', 'dedicated')],
    unimplemented: true,
  }),
  Tags: unimplementedTags,
};

const vpcHandlers = restHandlers<Props<typeof vpcProperties>, Network>(networks, {
  ...building,
  fields: (_props, context) => ({ name: context.physicalName() }),
  async complete(context, { id }) {
    if (await routerOfVpc(context.cloud, id)) return;
    await routers.create(context.cloud, { name: context.physicalName(), description: context.token });
  },
});

export const vpc = defineResource({
  type: 'AWS::EC2::VPC',
  doc: 'A Neutron network with a router of its own.',
  properties: vpcProperties,

  ...vpcHandlers,
  async sweep({ cloud, token }) {
    for (const { id } of await routers.list(cloud, { description: token })) await routers.delete(cloud, id);
  },
  async delete(context, self) {
    // A VPC that Heat made has no token, so its router can be found only through its network.
    const router = await routerOfVpc(context.cloud, self.id);
    if (router) await routers.delete(context.cloud, router.id);
    await vpcHandlers.delete(context, self);
  },

  planning: { needs: () => ({ 'network.network': 1, 'network.router': 1 }) },
  deletion: { heldByDependents: true },
});

const subnetProperties = {
  AvailabilityZone: p.string({ doc: 'Only a label.' }),
  CidrBlock: p.string({ required: true, canonical: canonicalCidr }),
  VpcId: p.string({ required: true }),
  Tags: unimplementedTags,
};

const subnetHandlers = restHandlers<Props<typeof subnetProperties>, Subnet>(subnets, {
  fields: ({ VpcId, CidrBlock }, context) => ({
    name: context.physicalName(),
    network_id: VpcId,
    cidr: CidrBlock,
    ip_version: 4,
  }),
  async complete({ cloud }, { id }, update) {
    if (!update) await moveSubnetToItsVpc(cloud, id);
  },
});

export const subnet = defineResource({
  type: 'AWS::EC2::Subnet',
  doc: "A range of addresses in a VPC, on the VPC's router until a route table takes it.",
  properties: subnetProperties,

  ...subnetHandlers,
  async delete(context, self) {
    const { cloud } = context;
    const serving = await routerServing(cloud, self.id);
    if (serving && serving === (await routerOfVpc(cloud, self.props.VpcId))?.id)
      await moveSubnet(cloud, self.id, undefined);
    await subnetHandlers.delete(context, self);
  },
  attributes: {
    AvailabilityZone: {
      type: 'string',
      doc: 'As it was given.',
      stored: ({ props }) => props.AvailabilityZone ?? null,
    },
  },
  lock: ({ VpcId }) => `router of VPC ${VpcId}`,

  planning: {
    claims: ({ VpcId, CidrBlock }) => rangeClaims(VpcId, CidrBlock),
    needs: () => ({ 'network.subnet': 1, 'network.port': 1 }),
  },
  deletion: { heldByDependents: true },
});
