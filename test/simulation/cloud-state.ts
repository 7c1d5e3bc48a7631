import type { SandboxObject } from '../../src/sandbox/index.ts';
import type { World } from '../support/world.ts';

/** What the cloud or Hearth generates. */
const GENERATED = new Set([
  ...[
    'created',
    'created_at',
    'updated',
    'updated_at',
    'revision_number',
    'links',
    'hostId',
    'OS-SRV-USG:launched_at',
  ],
  // Nova names a port after the server that it is first plugged into.
  ...['dns_name', 'dns_assignment'],
  ...[
    'mac_address',
    'OS-EXT-IPS-MAC:mac_addr',
    'floating_ip_address',
    'port_details',
    'attached_at',
    'OS-EXT-SRV-ATTR:hostname',
  ],
]);

const ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
const ADDRESS = /\b(10|172)\.\d+\.\d+\.\d+\b(?!\/)|\b(2001|fd)[\da-f]*:[\da-f:]+(?![\da-f:/])/g;
/** Nova gives a disk the first name that is free, which an attachment that is being replaced may still have. */
const DEVICE = /\/dev\/[sv]d[b-z]/g;

/**
 * What is in the cloud, in a form that is the same however it came to be: resources' addresses for
 * ids, and nothing that is generated. An IP address or a disk's name counts only if the template asks for one.
 */
export async function cloudState(world: World, stack: string, template: object) {
  // How often a guest has signalled is history.
  const objects = (world.sandbox?.objects() ?? []).filter(({ id }) => !/\/\d*signal/.test(id));
  const addresses = new Map<string, string>();
  for (const { id, resource, type } of await world.resources(stack)) {
    if (id && type !== 'OS::Cinder::VolumeAttachment') addresses.set(id, resource);
  }
  const written = new Set(JSON.stringify(template).match(ADDRESS));
  const namesDevices = JSON.stringify(template).includes('"mountpoint"');
  const text = (value: string) =>
    value
      .replace(/=[a-z2-7]{12}\//g, '=<key>/')
      .replace(ID, (id) => `<${addresses.get(id) ?? 'id'}>`)
      .replace(ADDRESS, (address) => (written.has(address) ? address : '<address>'))
      .replace(DEVICE, (device) => (namesDevices ? device : '<device>'))
      .replace(/([-:/])[a-z2-7]{12}\b/g, '$1<key>');

  function settle(value: unknown): unknown {
    if (typeof value === 'string') return text(value);
    if (Array.isArray(value)) return sorted(value.map(settle));
    if (value === null || typeof value !== 'object') return value;
    // A group's default rule has no token, and the same rule put back by an update has one.
    const isInlineRule = 'ethertype' in value && !addresses.has(value.id);
    const entries = Object.entries(value).filter(
      ([key]) => !GENERATED.has(key) && !(isInlineRule && key === 'description'),
    );
    return Object.fromEntries(sorted(entries.map(([key, item]) => [text(key), settle(item)])));
  }
  const objectStates = objects.map((object) =>
    settle({ kind: object.kind, ...withoutRestatement(object, addresses) }),
  );
  return { objects: sorted(objectStates), outputs: await world.outputs(stack) };
}

function withoutRestatement({ kind, id, body }: SandboxObject, addresses: ReadonlyMap<string, string>) {
  // A server's addresses restate its ports, under names that may repeat.
  if (kind === 'server') return { ...body, addresses: undefined };
  // A guest's container is named after its credentials, and each deployment has a new id.
  if (kind === 'container') return addresses.has(id) ? body : {};
  if (kind === 'object') return { configs: JSON.parse(body.text).deployments.map(({ config }) => config) };
  if (kind !== 'port') return body;
  // An interface that is right already is kept, whether Nova or Hearth made and named its port.
  return {
    ...body,
    status: undefined,
    ...(addresses.has(id) ? {} : { name: undefined, description: undefined }),
  };
}

function sorted<T>(items: T[]) {
  const keyed = items.map((item) => [JSON.stringify(item), item] as const);
  return keyed.sort(([left], [right]) => (left < right ? -1 : Number(left > right))).map(([, item]) => item);
}
