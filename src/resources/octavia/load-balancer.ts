import {
  adminStateUp,
  custom,
  defineResource,
  fieldAttributes,
  nameAndDescription,
  type Props,
  p,
  restHandlers,
} from '../kit/index.ts';
import { ADDRESS, addressImpact, claimKey } from '../neutron/index.ts';
import { loadBalancers, type OctaviaObject } from './api.ts';
import { balancerCapture } from './capture.ts';
import { balancerLock, provisioning, untilIdle } from './parts.ts';

const properties = {
  ...nameAndDescription,
  provider: p.string({ doc: 'The driver that runs it, such as amphora or ovn.' }),
  vip_address: p.string({ ...ADDRESS, doc: 'Chosen by Neutron if absent.' }),
  vip_subnet: p.ref('neutron.subnet', { required: true, doc: 'The subnet that its address is on.' }),
  admin_state_up: adminStateUp,
  tenant_id: p.string({
    constraints: [custom('keystone.project')],
    doc: 'The project that owns it. Only an administrator may name another.',
  }),
  flavor: p.ref('octavia.flavor'),
  availability_zone: p.ref('octavia.availabilityzone', { doc: "One of Octavia's own zones." }),
};

type BalancerProps = Props<typeof properties>;

export const loadBalancer = defineResource({
  type: 'OS::Octavia::LoadBalancer',
  doc: 'A load balancer, with its address on a subnet.',
  properties,

  ...restHandlers<BalancerProps, OctaviaObject>(loadBalancers, {
    ...provisioning,
    fields: ({ name, vip_subnet, tenant_id, flavor, ...rest }, context) => ({
      ...rest,
      name: name ?? context.physicalName(),
      vip_subnet_id: vip_subnet,
      project_id: tenant_id,
      flavor_id: flavor,
    }),
    async beforeChange(context, _props, id) {
      if (id) await untilIdle(context, id);
    },
  }),

  attributes: fieldAttributes<BalancerProps>({
    vip_address: ['string', 'Its address.', []],
    vip_port_id: ['string', 'The id of the port that has its address.', []],
    vip_subnet_id: ['string', 'The id of the subnet that its address is on.', []],
    pools: ['list', 'Its pools, each as a map with an "id".', [], { by: [{ type: 'OS::Octavia::Pool' }] }],
    flavor_id: ['string', 'The id of its flavor.', []],
  }),

  lock: (_props, id) => balancerLock(id),

  naming: { provides: { kind: 'octavia.loadbalancer', name: ({ name }) => name } },
  impact: addressImpact<OctaviaObject>('vip_address'),
  planning: {
    claims: ({ vip_address, vip_subnet }) =>
      vip_address ? [{ key: claimKey.address(vip_address), place: { subnet: vip_subnet } }] : [],
    // The route to the members, and to the floating IP, should be created first and deleted last.
    after: [{ type: 'OS::Neutron::RouterInterface', sharing: { own: ['vip_subnet'], theirs: ['subnet'] } }],
    needs: () => ({ 'network.port': 1 }),
  },
  deletion: {
    heldByDependents: true,
    async blockers({ cloud }, { id }) {
      const live = await loadBalancers.read(cloud, id);
      return ['listener', 'pool'].flatMap((noun) =>
        ((live?.[`${noun}s`] ?? []) as { id: string }[]).map((part) => ({
          id: part.id,
          label: `${noun} ${part.id}`,
        })),
      );
    },
    alsoDeletes: (_context, _self, { vip_port_id }) => [String(vip_port_id)],
  },
  capture: balancerCapture,
});
