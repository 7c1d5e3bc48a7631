import { type Cloud, unlessMissing } from '../../src/openstack/index.ts';

const ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;

/** What the cloud chooses anew for a copy. */
const CHOSEN_BY_CLOUD =
  /^(id|.*(_at|mac_addr.*|project_id|tenant_id|user_id|status|_state)|created|updated|links|hostId|revision_number|standard_attr_id|attachment_id|floating_ip_address|external_fixed_ips|addresses|dns_assignment|port_details|trunk_details|service_uuid|binding:.*(?<!vnic_type)|provider:.*|OS-EXT-SRV-ATTR:.*)$/;

/**
 * All that the APIs show of a project, with names in place of ids, so that two projects can be compared. It knows
 * nothing of capture. Hearth's marks, and the names that it generates for the stack `copy`, are taken out.
 */
export async function portraitOf({ network, compute, volume, loadBalancer, identity }: Cloud) {
  const query = { project_id: identity.projectId };
  const neutron = (path) => network.list([path], path.replaceAll('-', '_'), { query });
  const octavia = (...path) => loadBalancer.list(['lbaas', ...path], path.at(-1), { query });
  const pools = await octavia('pools');
  const ports = await neutron('ports');
  const kinds = {
    networks: await neutron('networks'),
    subnets: await neutron('subnets'),
    routers: await neutron('routers'),
    ports: ports.filter(({ name }) => !name.startsWith('octavia-')),
    floatingIps: await neutron('floatingips'),
    groups: await neutron('security-groups'),
    trunks: await neutron('trunks'),
    qosPolicies: (await unlessMissing(network.list(['qos', 'policies'], 'policies', { query }))) ?? [],
    subnetPools: (await unlessMissing(neutron('subnetpools'))) ?? [],
    addressScopes: (await unlessMissing(neutron('address-scopes'))) ?? [],
    l7Policies: await octavia('l7policies'),
    servers: await compute.list(['servers', 'detail'], 'servers', { microversion: '2.26' }),
    serverGroups: await compute.list(['os-server-groups'], 'server_groups'),
    volumes: await volume.list(['volumes', 'detail'], 'volumes'),
    balancers: await octavia('loadbalancers'),
    listeners: await octavia('listeners'),
    pools,
    monitors: await octavia('healthmonitors'),
    members: (await Promise.all(pools.map(({ id }) => octavia('pools', id, 'members')))).flat(),
  };
  const ownName = (name) => (name?.startsWith('copy-') ? '' : (name ?? ''));
  const names = new Map(
    Object.entries(kinds).flatMap(([kind, all]) =>
      all.map(({ id, name }) => [id, `${kind}:${ownName(name)}`]),
    ),
  );
  const clean = (value) => {
    if (typeof value === 'string')
      return value.startsWith('hearth:') ? '' : ownName(value).replace(ID, (id) => names.get(id) ?? 'other');
    if (Array.isArray(value)) {
      const items = value.map(clean).filter((item) => item !== '');
      return items.sort((left, right) => JSON.stringify(left).localeCompare(JSON.stringify(right)));
    }
    if (value === null || typeof value !== 'object') return value ?? '';
    const shown = Object.entries(value).filter(
      ([key]) => !CHOSEN_BY_CLOUD.test(key) && !key.startsWith('hearth:'),
    );
    // The client gives a group its name as a description, and a server its name too on some releases.
    const kept = shown.map(([key, item]) => [
      key,
      key === 'description' && item === value.name ? '' : clean(item),
    ]);
    return Object.fromEntries(kept.sort(([left], [right]) => left.localeCompare(right)));
  };
  return clean(kinds);
}
