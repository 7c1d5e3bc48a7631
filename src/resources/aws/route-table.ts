import { unlessMissing } from '../../openstack/index.ts';
import {
  type Context,
  defineResource,
  type OpenObject,
  type Peer,
  type Props,
  p,
  relationHandlers,
  restHandlers,
} from '../kit/index.ts';
import { building, clearGateway, onlyExternalNetwork, routers, setGateway } from '../neutron/index.ts';
import { unimplementedTags } from './tags.ts';
import { moveSubnet, moveSubnetToItsVpc, routerServing } from './vpc-routing.ts';

const ROUTE_TABLE = 'AWS::EC2::RouteTable';
const ATTACHMENT = 'AWS::EC2::VPCGatewayAttachment';

/** The stack's objects of one type in a VPC. Nothing in Neutron ties a route table to its VPC. */
function inVpc({ guests }: Context, type: string, vpc: string): Peer[] {
  return guests.peers().filter((peer) => peer.type === type && peer.props.VpcId === vpc);
}

const tableProperties = { VpcId: p.string({ required: true }), Tags: unimplementedTags };

export const routeTable = defineResource({
  type: ROUTE_TABLE,
  doc: 'A Neutron router for a VPC.',
  properties: tableProperties,

  ...restHandlers<Props<typeof tableProperties>, OpenObject>(routers, {
    ...building,
    fields: (_props, context) => ({ name: context.physicalName() }),
    async complete(context, { id, props }) {
      if (inVpc(context, ATTACHMENT, props.VpcId).length > 0)
        await setGateway(context.cloud, id, await onlyExternalNetwork(context.cloud));
    },
  }),

  planning: { needs: () => ({ 'network.router': 1 }) },
  deletion: { heldByDependents: true },
});

const associationProperties = {
  RouteTableId: p.string({ required: true }),
  SubnetId: p.ref('neutron.subnet', { required: true }),
};

export const subnetAssociation = defineResource({
  type: 'AWS::EC2::SubnetRouteTableAssociation',
  doc: "Moves a subnet to a route table's router.",
  properties: associationProperties,

  read: async ({ cloud }, { props }) =>
    (await routerServing(cloud, props.SubnetId)) === props.RouteTableId
      ? { router_id: props.RouteTableId }
      : undefined,
  ...relationHandlers<Props<typeof associationProperties>>(async ({ cloud }, props, [form]) => {
    if (props) return moveSubnet(cloud, props.SubnetId, props.RouteTableId);
    const serving = form && (await routerServing(cloud, form.SubnetId));
    if (form && (!serving || serving === form.RouteTableId)) await moveSubnetToItsVpc(cloud, form.SubnetId);
  }),
  lock: ({ RouteTableId }) => `router ${RouteTableId}`,

  planning: { claims: ({ SubnetId }) => [{ key: `route table of subnet ${SubnetId}` }] },
  deletion: { heldByDependents: true },
});

export const internetGateway = defineResource({
  type: 'AWS::EC2::InternetGateway',
  doc: "Stands for the cloud's only external network.",
  properties: { Tags: unimplementedTags },

  naming: { reference: (_self, context) => context.physicalName() },
});

const attachmentProperties = {
  VpcId: p.string({ required: true }),
  InternetGatewayId: p.string(),
  VpnGatewayId: p.string({ unimplemented: true }),
};

export const gatewayAttachment = defineResource({
  type: ATTACHMENT,
  doc: "Gives a VPC's route tables, in the same template, a way out to the external network.",
  properties: attachmentProperties,

  ...relationHandlers<Props<typeof attachmentProperties>>(async (context, props, [form]) => {
    const { cloud } = context;
    for (const { id } of inVpc(context, ROUTE_TABLE, (props ?? form)?.VpcId ?? '')) {
      if (props) await unlessMissing(setGateway(cloud, id, await onlyExternalNetwork(cloud)));
      else await clearGateway(cloud, id);
    }
  }),

  planning: {
    claims: ({ VpcId }) => [{ key: `internet gateway of VPC ${VpcId}` }],
    after: [{ type: ROUTE_TABLE, sharing: { own: ['VpcId'], theirs: ['VpcId'] } }],
  },
  deletion: { heldByDependents: true },
});
