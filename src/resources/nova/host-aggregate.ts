import type { Cloud } from '../../openstack/index.ts';
import {
  asTexts,
  Collection,
  custom,
  defineResource,
  droppedKeys,
  type OpenObject,
  type Props,
  p,
  reconcile,
  restHandlers,
} from '../kit/index.ts';

interface Aggregate extends OpenObject {
  readonly hosts: readonly string[];
}

const aggregates = new Collection<Aggregate>('compute', ['os-aggregates'], 'aggregate');

const properties = {
  name: p.string({ required: true, onChange: 'update' }),
  availability_zone: p.string({
    onChange: 'update',
    doc: 'The zone that its hosts are then in.',
    changeExceptions: 'Taking the zone away replaces the aggregate.',
  }),
  hosts: p.listOf(p.string({ constraints: [custom('nova.host')] }), { onChange: 'update', unordered: true }),
  metadata: p.map({
    default: {},
    onChange: 'update',
    doc: "What the scheduler's filters match flavors and images with.",
  }),
};

const handlers = restHandlers<Props<typeof properties>, Aggregate>(aggregates, {
  fields: ({ name, availability_zone }) => ({ name, availability_zone }),
  key: ['name'],
  shows: ({ hosts, metadata }) => ({ hosts, metadata: asTexts(metadata) }),
  async complete({ cloud }, { id, props, forms }) {
    const dropped = droppedKeys(
      props.metadata,
      forms.map((form) => form.metadata),
    );
    const metadata = { ...Object.fromEntries(dropped.map((key) => [key, null])), ...asTexts(props.metadata) };
    if (Object.keys(metadata).length > 0) await act(cloud, id, { set_metadata: { metadata } });
    await setHosts(cloud, await aggregates.get(cloud, id), props.hosts ?? []);
  },
});

export const hostAggregate = defineResource({
  type: 'OS::Nova::HostAggregate',
  doc: 'A set of compute hosts, with metadata for the scheduler.',
  properties,

  ...handlers,
  async delete(context, self) {
    const live = await aggregates.read(context.cloud, self.id);
    if (live) await setHosts(context.cloud, live, []);
    await handlers.delete(context, self);
  },

  planning: {
    judge: (key, _before, after) =>
      key === 'availability_zone' && !after.availability_zone
        ? { effect: 'replace', note: 'Nova never takes an aggregate out of its zone' }
        : undefined,
    claims: ({ name }) => [{ key: `aggregate name "${name}"` }],
  },
});

function act(cloud: Cloud, id: string, action: object): Promise<unknown> {
  return cloud.compute.post(['os-aggregates', id, 'action'], action);
}

function setHosts(cloud: Cloud, live: Aggregate, hosts: readonly string[]): Promise<void> {
  return reconcile(live.hosts, hosts, {
    add: (host) => act(cloud, String(live.id), { add_host: { host } }),
    remove: (host) => act(cloud, String(live.id), { remove_host: { host } }),
  });
}
