import { type Cloud, CloudError } from '../../../openstack/index.ts';
import { collectorSettings } from '../../guest/transport/collecting.ts';
import type { Attribute } from '../../kit/index.ts';
import type { Server } from '../api.ts';
import {
  addressesOf,
  firstAddress,
  floatingIpsIn,
  interfacesOf,
  networkNames,
  networksOf,
  withCurrentAddresses,
  withCurrentFixedIps,
} from './addresses.ts';
import { addressesAfterUpdates } from './planned-addresses.ts';
import { portsOfServer } from './ports.ts';
import type { ServerProps } from './schema.ts';

export const attributes: Record<string, Attribute<ServerProps, Server, undefined>> = {
  name: { type: 'string', doc: 'Its name.', changesWith: ['name'], live: ({ name }) => name },
  addresses: {
    type: 'map',
    doc: 'For each network, by name and by id, its addresses with their port, subnets and network.',
    changesWith: ['networks'],
    afterUpdates: addressesAfterUpdates,
    live: async ({ id }, { cloud }) => addressesOf(cloud, await interfacesOf(cloud, id)),
    contributions: floatingIpsIn((cloud, _server, interfaces) => addressesOf(cloud, interfaces)),
  },
  networks: {
    type: 'map',
    doc: 'For each network, by name and by id, the list of its addresses.',
    changesWith: ['networks'],
    afterUpdates: addressesAfterUpdates,
    async live(server, { cloud }) {
      const ports = await portsOfServer(cloud, server.id);
      return networksOf(withCurrentFixedIps(server, ports), ports);
    },
    contributions: floatingIpsIn(async (cloud, server, interfaces) =>
      networksOf(
        withCurrentAddresses(server, interfaces),
        interfaces.ports,
        await networkNames(cloud, interfaces.ports),
      ),
    ),
  },
  first_address: {
    support: 'hidden',
    instead: '{get_attr: [SERVER, networks, NETWORK, 0]}',
    doc: 'The first address on the network whose name comes last in the alphabet.',
    changesWith: ['networks'],
    afterUpdates: addressesAfterUpdates,
    async live(server, { cloud }) {
      return firstAddress(withCurrentFixedIps(server, await portsOfServer(cloud, server.id))) ?? '';
    },
  },
  instance_name: {
    type: 'string',
    doc: "The hypervisor's name for it. Only administrators see it.",
    changesWith: [],
    live: (server) => server['OS-EXT-SRV-ATTR:instance_name'] ?? null,
  },
  accessIPv4: {
    type: 'string',
    support: 'deprecated',
    doc: 'An IPv4 address that was noted on the server by hand.',
    changesWith: [],
    live: ({ accessIPv4 }) => accessIPv4,
  },
  accessIPv6: {
    type: 'string',
    support: 'deprecated',
    doc: 'An IPv6 address that was noted on the server by hand.',
    changesWith: [],
    live: ({ accessIPv6 }) => accessIPv6,
  },
  console_urls: {
    type: 'map',
    doc: 'A fresh URL for each kind of console, such as `novnc`, or the reason that there is none.',
    isVolatile: true,
    live: ({ id }, { cloud }) => consoleUrls(cloud, id),
  },
  tags: { type: 'list', doc: 'Its tags.', changesWith: ['tags'], live: ({ tags }) => tags },
  os_collect_config: {
    type: 'map',
    doc: "The settings of the guest's agent. Empty unless the format is SOFTWARE_CONFIG.",
    secret: true,
    changesWith: ['software_config_transport', 'deployment_swift_data'],
    live: (_server, context) => collectorSettings(context),
  },
};

export const removedAttributes = {
  first_private_address: (resource: string): string =>
    `Name the network: {get_attr: [${resource}, networks, private, 0]}.`,
  first_public_address: (resource: string): string =>
    `Name the network: {get_attr: [${resource}, networks, public, 0]}.`,
};

const CONSOLE_PROTOCOLS = {
  novnc: 'vnc',
  xvpvnc: 'vnc',
  'spice-html5': 'spice',
  'rdp-html5': 'rdp',
  serial: 'serial',
  webmks: 'mks',
};

async function consoleUrls(cloud: Cloud, id: string): Promise<Record<string, string>> {
  const entries = Object.entries(CONSOLE_PROTOCOLS).map(async ([type, protocol]) => {
    try {
      const reply = await cloud.compute.post<{ remote_console: { url: string } }>(
        ['servers', id, 'remote-consoles'],
        { remote_console: { protocol, type } },
        { microversion: '2.8' },
      );
      return [type, reply.remote_console.url];
    } catch (error) {
      // A cloud offers one or two kinds of console, and the missing kinds must not fail the attribute.
      if (error instanceof CloudError) return [type, error.message];
      throw error;
    }
  });
  return Object.fromEntries(await Promise.all(entries));
}
