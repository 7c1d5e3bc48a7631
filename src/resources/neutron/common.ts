import {
  adminStateUp,
  type Collection,
  type Context,
  custom,
  type Instance,
  isMark,
  LATER,
  type Property,
  p,
  type RestObject,
  type Update,
} from '../kit/index.ts';
import { canonicalAddress, canonicalMac } from './addresses.ts';

/** The old spelling of the property `name`, which names an object of this kind. */
export function formerly(name: string, kind: string): Property<string | undefined> {
  return p.ref(kind, {
    renamedTo: name,
    support: 'hidden',
    doc: `The old name of \`${name}\`.`,
  });
}

export const ADDRESS = { constraints: [custom('ip_addr')], canonical: canonicalAddress };
export const PREFIX = { constraints: [custom('net_cidr')], canonical: canonicalAddress };
export const MAC = { constraints: [custom('mac_addr')], canonical: canonicalMac };

/** Properties that several types have. */
export const common = {
  name: p.string({ onChange: 'update', doc: 'Generated if absent.' }),
  description: p.string({ onChange: 'update', doc: 'What it is for.' }),
  admin_state_up: adminStateUp,
  tenant_id: p.string({ doc: 'The project that owns it. Only an administrator may name another.' }),
  tags: p.listOf(p.string(), { onChange: 'update', unordered: true, doc: 'Labels to search by.' }),
  qos_policy: p.ref('neutron.qos_policy', { onChange: 'update', doc: 'The QoS policy to apply.' }),
  value_specs: p.map({
    default: {},
    onChange: 'update',
    history: 'A key that is taken out may keep its last value, since only the cloud knows its default.',
    doc: 'More fields for the request to Neutron, sent as they are.',
  }),
};

/** Whether the text is given and known. An unknown value could yet turn out to be empty. */
export function isKnown(text: string | undefined): text is string {
  return Boolean(text) && text !== LATER;
}

/** Whether exactly one of two properties is given, or may turn out to be. */
export function isExactlyOne(first: string | undefined, second: string | undefined): boolean {
  return Boolean(first || second) && !(isKnown(first) && isKnown(second));
}

/** `ready` and `fault`, for objects that have a status. */
export const building = {
  ready: ({ status }: RestObject): boolean => status !== 'BUILD',
  fault: ({ status }: RestObject): string | undefined =>
    status === 'ERROR' || status === 'DEGRADED' ? `Neutron reports its status as ${status}.` : undefined,
};

/** Neutron takes no tags in a create call, and has a route of its own for them. */
export async function setTags<P extends { readonly tags: readonly string[] | undefined }>(
  { cloud }: Context,
  collection: Collection<RestObject>,
  { id, props: { tags = [] } }: Instance<P>,
  update: Update<P> | undefined,
): Promise<void> {
  if (update ? update.changed('tags') : tags.length > 0) {
    const marks = update ? ((await collection.tags(cloud, id)) ?? []).filter(isMark) : [];
    await cloud.network.put([...collection.route, id, 'tags'], { tags: [...new Set(tags), ...marks] });
  }
}
