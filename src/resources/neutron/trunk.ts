import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import {
  type Claim,
  Collection,
  defineResource,
  fieldAttributes,
  type OpenObject,
  oneOf,
  type Props,
  p,
  range,
  restHandlers,
} from '../kit/index.ts';
import { trunkCapture } from './capture/ports.ts';
import { common } from './common.ts';

interface SubPort {
  readonly port_id: string;
  readonly segmentation_type: string;
  readonly segmentation_id: number;
}

interface Trunk extends OpenObject {
  readonly sub_ports: readonly SubPort[];
}

const trunks = new Collection<Trunk>('network', ['trunks'], 'trunk');

const properties = {
  name: common.name,
  port: p.ref('neutron.port', { required: true, onChange: 'refuse', doc: 'Carries the untagged traffic.' }),
  sub_ports: p.listOf(
    p.record({
      port: p.ref('neutron.port', { required: true }),
      segmentation_type: p.string({ required: true, constraints: [oneOf('vlan')] }),
      segmentation_id: p.integer({ required: true, constraints: [range(1, 4094)] }),
    }),
    { onChange: 'update', unordered: true },
  ),
  description: p.string({ onChange: 'update' }),
  admin_state_up: p.boolean({ onChange: 'update', doc: 'Whether sub-ports may be added and removed.' }),
};

type TrunkProps = Props<typeof properties>;

const handlers = restHandlers<TrunkProps, Trunk>(trunks, {
  fields: ({ name, port, description }, context) => ({
    name: name ?? context.physicalName(),
    port_id: port,
    description,
  }),
  fault: ({ status }) => (status === 'ERROR' ? 'Neutron reports its status as ERROR.' : undefined),
  shows: ({ admin_state_up, sub_ports }) => ({
    admin_state_up,
    sub_ports: sub_ports?.map(({ port, ...segment }) => ({ ...segment, port_id: port })),
  }),
  complete: ({ cloud }, { id, props }) => setSubPorts(cloud, id, props),
});

export const trunk = defineResource({
  type: 'OS::Neutron::Trunk',
  doc: 'Carries several networks over one port, each on its own VLAN.',
  properties,

  ...handlers,
  async delete(context, self) {
    if (self.forms.some((form) => form.admin_state_up === false))
      await unlessMissing(trunks.update(context.cloud, self.id, { admin_state_up: true }));
    await handlers.delete(context, self);
  },
  attributes: fieldAttributes<TrunkProps>({ port_id: ['string', 'The id of its parent port.', []] }),

  lock: (_, id) => id && `trunk ${id}`,

  planning: {
    claims: ({ port, sub_ports = [] }): Claim<TrunkProps>[] => [
      { key: `trunk of port ${port}` },
      ...sub_ports.map((one, index) => ({
        key: `trunk of port ${one.port}`,
        release: { sub_ports: sub_ports.toSpliced(index, 1) },
      })),
    ],
    needs: () => ({ 'network.trunk': 1 }),
  },
  deletion: { heldByDependents: true },
  capture: trunkCapture,
});

/**
 * Sets the sub-ports, and then `admin_state_up`: Neutron changes sub-ports only while the trunk is switched
 * on.
 */
async function setSubPorts(
  cloud: Cloud,
  id: string,
  { sub_ports = [], admin_state_up = true }: TrunkProps,
): Promise<void> {
  const live = await trunks.get(cloud, id);
  const wanted = sub_ports.map(({ port, ...segment }) => ({ ...segment, port_id: port }));
  const changes = Object.entries({
    remove_subports: missingFrom(wanted, live.sub_ports),
    add_subports: missingFrom(live.sub_ports, wanted),
  }).filter(([, list]) => list.length > 0);

  const isOn = changes.length > 0 || live.admin_state_up;
  if (isOn && !live.admin_state_up) await trunks.update(cloud, id, { admin_state_up: true });
  for (const [action, list] of changes) await cloud.network.put(['trunks', id, action], { sub_ports: list });
  if (isOn !== admin_state_up) await trunks.update(cloud, id, { admin_state_up });
}

function missingFrom(list: readonly SubPort[], others: readonly SubPort[]): SubPort[] {
  const keyOf = (one: SubPort): string => `${one.port_id} ${one.segmentation_type} ${one.segmentation_id}`;
  const keys = new Set(list.map(keyOf));
  return others.filter((one) => !keys.has(keyOf(one)));
}
