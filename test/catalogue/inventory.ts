import type { Cloud } from '../../src/openstack/index.ts';

/** Service, route and key. */
const LISTINGS = [
  ...['networks', 'subnets', 'ports', 'routers', 'floatingips'].map((kind) => ['network', kind, kind]),
  ['network', 'security-groups', 'security_groups'],
  ['compute', 'servers/detail', 'servers'],
  ['compute', 'os-aggregates', 'aggregates'],
  ['volume', 'volumes/detail', 'volumes'],
  ['volume', 'types', 'volume_types'],
  ['image', 'images', 'images'],
  ['dns', 'zones', 'zones'],
  ['dns', 'recordsets', 'recordsets'],
  ...['secrets', 'containers', 'orders'].map((kind) => ['keyManager', kind, kind]),
  ...['loadbalancers', 'listeners', 'pools', 'healthmonitors'].map((kind) => [
    'loadBalancer',
    `lbaas/${kind}`,
    kind,
  ]),
  ...['projects', 'users', 'groups', 'roles', 'domains', 'regions', 'services', 'endpoints'].map((kind) => [
    'keystone',
    kind,
    kind,
  ]),
];

/** Everything that an administrator can list, by id. */
export async function inventory(cloud: Cloud): Promise<Map<string, object>> {
  const listed = LISTINGS.map(async ([service, path, kind]) =>
    (await cloud[service].list(path.split('/'), kind)).map((object) => ({ kind, ...object })),
  );
  // Heat makes a project for each stack's guests, whether or not it has any.
  const objects = (await Promise.all(listed))
    .flat()
    .filter(({ description }) => description !== 'Heat stack user project');
  for (const { id } of objects.filter(({ kind }) => kind === 'pools')) {
    const members = await cloud.loadBalancer.list<object>(['lbaas', 'pools', id, 'members'], 'members');
    objects.push(...members.map((member) => ({ kind: 'members', ...member })));
  }
  for (const { name } of JSON.parse((await cloud.swift.send('GET', [])).data || '[]')) {
    const headers = Object.entries((await cloud.swift.send('HEAD', [name])).headers);
    objects.push({
      kind: 'swift',
      id: name,
      ...Object.fromEntries(headers.filter(([key]) => key.startsWith('x-container-'))),
    });
  }
  return new Map(
    objects.map((one) => [
      `${one.kind} ${one.id ?? one.order_ref ?? one.container_ref ?? one.secret_ref}`,
      one,
    ]),
  );
}

/** What the cloud generates, and what only counts how an object came to be. */
const GENERATED =
  /^(created|updated|launched|attached)(_at)?$|launched_at|mac_addr|^(links|standard_attr_id|revision_number|serial|version|hostId|self|file|dns_assignment|dns_name|provider:segmentation_id)$|^OS-EXT-SRV-ATTR|^os_glance_/;

/** The same value for the same objects, whoever made them and whenever. */
export function withoutGenerated(value: unknown): unknown {
  if (typeof value === 'string') {
    return value
      .replace(/^hearth:.*/, '')
      .replace(/ \d{10} \d+ /, ' <serial and refresh of an SOA record> ')
      .replace(/[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}/g, '<id>')
      .replace(/\btheirs-[\w-]+-[a-z\d]{12}\b/gi, '<name>')
      .replace(/\b(10|172|192)\.\d+\.\d+\.\d+\b(?!\/)|\b2001:[\da-f:]+(?![\da-f:/])/g, '<address>');
  }
  if (Array.isArray(value))
    return sorted(value.filter((item) => !/^hearth:/.test(item)).map(withoutGenerated));
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value).filter(([key]) => !GENERATED.test(key) && !key.startsWith('hearth:'));
  const settled = entries.map(([key, item]) => [withoutGenerated(key), fieldWithoutGenerated(key, item)]);
  return Object.fromEntries(sorted(settled));
}

function fieldWithoutGenerated(key: string, value: unknown) {
  // Nova numbers its aggregates.
  if (key.endsWith('id') && /^\d+$/.test(String(value))) return '<id>';
  // A token stands in for a description that is absent, or empty.
  return withoutGenerated(key === 'description' ? (value ?? '') : value);
}

function sorted<T>(items: T[]) {
  return items.toSorted((left, right) => JSON.stringify(left).localeCompare(JSON.stringify(right)));
}
