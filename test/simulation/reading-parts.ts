import { isDeepStrictEqual } from 'node:util';
import { attribute, type Builder, ref } from './builder.ts';

/** Whether the server has exactly one interface, and that is on the network `front`. */
function isOnlyOnFront(builder: Builder, server: string) {
  const [nic, ...others] = builder.resources[server]?.properties.networks ?? [];
  const place = nic?.port ?? nic?.subnet ?? nic?.network ?? nic?.uuid;
  const isOnFront = ['port', 'front_subnet', 'front'].some((name) => isDeepStrictEqual(place, ref(name)));
  return isOnFront && others.length === 0;
}

/** Ties the floating IP to a server through the server's `addresses`, which the floating IP then changes. */
export function addressedFloating(builder: Builder) {
  const way = builder.random.pick('addressed floating', ['none', 'direct', 'apart', 'old']);
  if (way === 'none' || !builder.has('uplink') || !isOnlyOnFront(builder, 'server')) return;
  const port_id = attribute('server', 'addresses', ref('front'), 0, 'port');
  const floating = ref('floating');
  builder.remove('association');
  builder.put(
    'floating',
    'OS::Neutron::FloatingIP',
    { floating_network: 'public', port_id: way === 'direct' ? port_id : undefined },
    ['uplink'],
  );
  if (way === 'apart') {
    const properties = { floatingip_id: floating, port_id };
    builder.put('association', 'OS::Neutron::FloatingIPAssociation', properties, ['uplink']);
  }
  if (way === 'old') {
    const properties = { floating_ip: floating, server_id: ref('server') };
    builder.put('association', 'OS::Nova::FloatingIPAssociation', properties, ['uplink']);
  }
}

/** A removal beside an update: the router cannot lose its gateway while the floating IP stands. */
export function withoutGateway(builder: Builder) {
  if (!builder.has('router') || !builder.random.often('no gateway', 1)) return;
  builder.resources.router.properties.external_gateway_info = undefined;
  builder.remove('floating', 'association');
}

/** The IP addresses that can be read, by a name that a failure can show. */
function addressesIn(builder: Builder) {
  const front = ref('front');
  return {
    ...(isOnlyOnFront(builder, 'server') && {
      server_first_address: attribute('server', 'first_address'),
      server_networks: attribute('server', 'networks', front, 0),
      server_addresses: attribute('server', 'addresses', front, 0, 'addr'),
    }),
    ...(builder.has('port') && { port_fixed_ips: attribute('port', 'fixed_ips', 0, 'ip_address') }),
    ...(builder.has('floating') && { floating_address: attribute('floating', 'floating_ip_address') }),
  };
}

/** Most of these change with work on another resource, such as an attachment or an association. */
const ATTRIBUTES = {
  server: ['networks', 'name'],
  port: ['device_id', 'device_owner', 'status', 'mac_address'],
  volume: ['status', 'size', 'attachments_list', 'bootable'],
  server_disk: ['status'],
  front: ['subnets'],
  floating: ['port_id', 'fixed_ip_address'],
};

function othersIn(builder: Builder) {
  const readable = Object.entries(ATTRIBUTES).filter(([resource]) => builder.has(resource));
  return Object.fromEntries(
    readable.flatMap(([resource, names]) =>
      names.map((name) => [`${resource}_all_${name}`, attribute(resource, name)]),
    ),
  );
}

/** Each seed reads a few attributes, into properties that are updated in place or force a replacement. */
export function readers(builder: Builder) {
  const { random } = builder;
  for (const [source, address] of Object.entries(addressesIn(builder))) {
    if (!random.often(`reads ${source}`, 1)) continue;
    const name = `reads_${source}`;
    const sink = random.fixed.pick(`${name} into`, ['value', 'pair', 'script']);
    if (sink === 'value') builder.put(name, 'OS::Heat::Value', { value: address });
    if (sink === 'pair') {
      const allowed_address_pairs = [{ ip_address: address }];
      builder.put(name, 'OS::Neutron::Port', { network: 'heat-net', allowed_address_pairs });
    }
    if (sink === 'script') {
      builder.put(name, 'OS::Nova::Server', {
        image: 'cirros',
        flavor: 'm1.nano',
        networks: [{ allocate_network: 'none' }],
        metadata: { peer: address },
        user_data: { str_replace: { template: 'ping PEER', params: { PEER: address } } },
        user_data_format: 'RAW',
      });
    }
  }
  for (const [source, value] of Object.entries(othersIn(builder))) {
    const isRead = random.fixed.often(`may read ${source}`, 1) && random.often(`reads ${source}`, 2);
    if (isRead) builder.put(`reads_${source}`, 'OS::Heat::Value', { value: { read: value } });
  }
}
