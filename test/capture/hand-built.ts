import type { World } from '../support/world.ts';

/** Makes objects as a person would, through the APIs alone. */
export function byHand({ cloud, clock }: World) {
  const neutron = async (kind, fields) =>
    (await cloud.network.post([`${kind.replaceAll('_', '-')}s`], { [kind]: fields }))[kind];
  const settle = () => clock.sleep(2000);
  const idOf = async (service, kind, name) =>
    (await cloud[service].list([kind], kind)).find((one) => one.name === name).id;
  return {
    neutron,
    idOf,
    rule: (group, fields) =>
      neutron('security_group_rule', { security_group_id: group.id, direction: 'ingress', ...fields }),
    async network(name, cidr, subnetFields = {}) {
      const network = await neutron('network', { name });
      const subnet = await neutron('subnet', {
        name,
        cidr,
        ip_version: 4,
        network_id: network.id,
        ...subnetFields,
      });
      return { ...network, subnet };
    },
    async server(name, fields, hints?) {
      const server = { name, flavorRef: '1', imageRef: await idOf('image', 'images', 'cirros'), ...fields };
      const made = await cloud.compute.post(['servers'], { server, 'os:scheduler_hints': hints });
      await settle();
      const [port] = await cloud.network.list(['ports'], 'ports', { query: { device_id: made.server.id } });
      return { ...made.server, port };
    },
    async volume(fields) {
      const { volume } = await cloud.volume.post(['volumes'], { volume: fields });
      await settle();
      return volume;
    },
    async attach(server, volume) {
      await cloud.compute.post(['servers', server.id, 'os-volume_attachments'], {
        volumeAttachment: { volumeId: volume.id },
      });
      await settle();
    },
    async octavia(kind, fields, path = [`${kind}s`]) {
      const made = await cloud.loadBalancer.post(['lbaas', ...path], { [kind]: fields });
      await settle();
      return made[kind];
    },
  };
}

/** A small site: a routed network, two servers with disks and addresses, and a load balancer. */
export async function buildSite(world: World) {
  const { neutron, network, rule, server, volume, attach, octavia, idOf } = byHand(world);
  const { cloud } = world;
  const outside = await idOf('network', 'networks', 'public');
  const lan = await network('Site LAN', '10.9.0.0/24', { dns_nameservers: ['192.0.2.53'] });
  await network('no', '10.9.1.0/24', {
    gateway_ip: null,
    enable_dhcp: false,
    description: 'Réseau: "B"\n#2',
  });
  const router = await neutron('router', { name: 'edge', external_gateway_info: { network_id: outside } });
  await cloud.network.put(['routers', router.id, 'add_router_interface'], { subnet_id: lan.subnet.id });
  const routes = [{ destination: '192.0.2.0/24', nexthop: '10.9.0.9' }];
  await cloud.network.put(['routers', router.id], { router: { routes } });

  const front = await neutron('security_group', { name: 'web' });
  const back = await neutron('security_group', { name: 'db', description: 'The database' });
  const tcp = (port) => ({ protocol: 'tcp', port_range_min: port, port_range_max: port });
  await rule(front, tcp(443));
  await rule(front, { ...tcp(8080), remote_group_id: back.id });
  await rule(back, { ...tcp(5432), remote_group_id: front.id });
  await rule(back, { remote_group_id: back.id });

  const { server_group: spread } = await cloud.compute.post(['os-server-groups'], {
    server_group: { name: 'spread', policies: ['anti-affinity'] },
  });
  const web = await server(
    'web',
    {
      networks: [{ uuid: lan.id }],
      security_groups: [{ name: 'web' }],
      metadata: { role: 'yes', v: '1.10' },
    },
    { group: spread.id },
  );
  await neutron('floatingip', { floating_network_id: outside, port_id: web.port.id });
  const port = await neutron('port', {
    name: 'db',
    network_id: lan.id,
    security_groups: [back.id],
    allowed_address_pairs: [{ ip_address: '10.9.0.250' }],
  });
  const root = { source_type: 'image', destination_type: 'volume', boot_index: 0, volume_size: 2 };
  const db = await server('db', {
    flavorRef: '2',
    imageRef: '',
    networks: [{ port: port.id }],
    block_device_mapping_v2: [
      { ...root, uuid: await idOf('image', 'images', 'fedora'), delete_on_termination: true },
    ],
  });
  const data = await volume({ name: 'data', size: 3, metadata: { tier: 'gold' } });
  await attach(db, data);

  const balancer = await octavia('loadbalancer', { name: 'front', vip_subnet_id: lan.subnet.id });
  await neutron('floatingip', { floating_network_id: outside, port_id: balancer.vip_port_id });
  const listener = await octavia('listener', {
    name: 'http',
    loadbalancer_id: balancer.id,
    protocol: 'HTTP',
    protocol_port: 80,
  });
  const pool = await octavia('pool', {
    name: 'web',
    listener_id: listener.id,
    protocol: 'HTTP',
    lb_algorithm: 'ROUND_ROBIN',
  });
  const member = {
    address: web.port.fixed_ips[0].ip_address,
    protocol_port: 8080,
    subnet_id: lan.subnet.id,
    weight: 1,
  };
  await octavia('member', member, ['pools', pool.id, 'members']);
  await octavia('healthmonitor', { pool_id: pool.id, type: 'HTTP', delay: 5, timeout: 3, max_retries: 2 });
  return { lan, router, front, back, web, db, data };
}
