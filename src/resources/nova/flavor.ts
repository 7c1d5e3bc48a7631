import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import {
  asTexts,
  Collection,
  type Context,
  defineResource,
  deviations,
  droppedKeys,
  type Instance,
  type OpenObject,
  type Props,
  p,
  reconcile,
  uuidOf,
} from '../kit/index.ts';

const flavors = new Collection<OpenObject>('compute', ['flavors'], 'flavor');

const properties = {
  tenants: p.listOf(p.ref('keystone.project'), {
    default: [],
    onChange: 'update',
    unordered: true,
    doc: "The projects that may use a private flavor. By default, the stack's own.",
  }),
  flavorid: p.string({ doc: 'Generated if absent.' }),
  name: p.string({ doc: 'Generated if absent.' }),
  ram: p.integer({ required: true, doc: 'In MiB.' }),
  vcpus: p.integer({ required: true }),
  disk: p.integer({ default: 0, doc: 'The root disk, in GiB. With 0, it is as large as the image.' }),
  swap: p.integer({ default: 0, doc: 'In MiB.' }),
  ephemeral: p.integer({ default: 0, doc: 'A second disk, in GiB.' }),
  rxtx_factor: p.number({
    default: 1,
    doc: 'Its share of network bandwidth, on the hypervisors that have one.',
  }),
  extra_specs: p.map({ onChange: 'update', doc: 'Settings for the scheduler and the hypervisor.' }),
  is_public: p.boolean({ default: true, doc: 'Whether every project may use it.' }),
};

type FlavorProps = Props<typeof properties>;

export const flavor = defineResource({
  type: 'OS::Nova::Flavor',
  doc: 'A size of server.',
  properties,

  read: ({ cloud }, { id }) => flavors.read(cloud, id),
  async create(context, props) {
    const { ram, vcpus, disk, swap, rxtx_factor } = props;
    const made = await flavors.create(context.cloud, {
      ...{
        id: idOf(context, props),
        name: props.name || context.physicalName(),
        ram,
        vcpus,
        disk,
        swap,
        rxtx_factor,
      },
      'OS-FLV-EXT-DATA:ephemeral': props.ephemeral,
      'os-flavor-access:is_public': props.is_public,
    });
    return made.id;
  },
  naturalKey: idOf,
  find: async (context, props) =>
    (await flavors.read(context.cloud, idOf(context, props))) ? [idOf(context, props)] : [],
  async drift({ cloud }, { id, props: { extra_specs } }) {
    if (!extra_specs) return [];
    return deviations(
      { extra_specs: asTexts(extra_specs) },
      await cloud.compute.get(['flavors', id, 'os-extra_specs']),
    );
  },
  finish: configure,
  update: configure,
  delete: ({ cloud }, { id }) => flavors.delete(cloud, id),

  attributes: {
    is_public: {
      type: 'boolean',
      doc: 'Whether it is public.',
      changesWith: [],
      live: (live) => live['os-flavor-access:is_public'],
    },
    extra_specs: {
      type: 'map',
      doc: 'Its extra specs.',
      changesWith: ['extra_specs'],
      live: async ({ id }, { cloud }) =>
        (await cloud.compute.get<OpenObject>(['flavors', id, 'os-extra_specs'])).extra_specs,
    },
  },
  check({ is_public, tenants }, _report, _given, warn) {
    if (is_public && tenants.length > 0)
      warn(['tenants'], 'Every project may use a public flavor, so "tenants" has no effect.');
  },

  naming: { provides: { kind: 'nova.flavor', name: ({ name }) => name } },
  planning: {
    claims: ({ name, flavorid }) => [
      ...(name ? [{ key: `flavor name "${name}"` }] : []),
      ...(flavorid && flavorid !== 'auto' ? [{ key: `flavor id "${flavorid}"` }] : []),
    ],
  },
});

function idOf({ token }: Context, { flavorid }: FlavorProps): string {
  return flavorid && flavorid !== 'auto' ? flavorid : uuidOf(token);
}

async function configure({ cloud }: Context, { id, props, forms }: Instance<FlavorProps>): Promise<void> {
  const route = ['flavors', id, 'os-extra_specs'];
  const extra_specs = asTexts(props.extra_specs ?? {});
  if (Object.keys(extra_specs).length > 0) await cloud.compute.post(route, { extra_specs });
  for (const key of droppedKeys(
    extra_specs,
    forms.map((form) => form.extra_specs),
  ))
    await unlessMissing(cloud.compute.delete([...route, key]));
  if (!props.is_public)
    await setAccess(cloud, id, props.tenants.length > 0 ? props.tenants : [cloud.identity.projectId]);
}

async function setAccess(cloud: Cloud, id: string, projects: readonly string[]): Promise<void> {
  const access = await cloud.compute.list<{ tenant_id: string }>(
    ['flavors', id, 'os-flavor-access'],
    'flavor_access',
  );
  await reconcile(
    access.map(({ tenant_id }) => tenant_id),
    projects,
    {
      add: (tenant) => cloud.compute.post(['flavors', id, 'action'], { addTenantAccess: { tenant } }),
      remove: (tenant) => cloud.compute.post(['flavors', id, 'action'], { removeTenantAccess: { tenant } }),
    },
  );
}
