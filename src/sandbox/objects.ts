import { showBackup } from './cinder/copies.ts';
import { showVolume } from './cinder/volumes.ts';
import type { Row, Table } from './core/table.ts';
import type { World } from './core/world.ts';
import { type Collection, show } from './neutron/collection.ts';
import { floatingIps } from './neutron/floating-ips.ts';
import { networks } from './neutron/networks.ts';
import { ports } from './neutron/ports.ts';
import { routers } from './neutron/routers.ts';
import { securityGroups } from './neutron/security-groups.ts';
import { securityRules } from './neutron/security-rules.ts';
import { subnets } from './neutron/subnets.ts';
import { trunks } from './neutron/trunks.ts';
import { ownerOf, showKeyPair } from './nova/key-pairs.ts';
import { showGroup } from './nova/server-groups.ts';
import { showServer } from './nova/show.ts';
import { showPart } from './octavia/kinds.ts';
import type { Standard } from './rows/neutron.ts';

export interface SandboxObject {
  /** The object's key in a request body: `network`, `floatingip`, `server`, `keypair`, `volume` and so on. */
  readonly kind: string;
  readonly id: string;
  readonly name: string;
  /** The object as the API's newest microversion shows it. A server's also has its `user_data`. */
  readonly body: Readonly<Record<string, unknown>>;
}

/** Every `kind` that `listObjects` gives. */
export const OBJECT_KINDS: readonly string[] = [
  ...[networks, subnets, ports, routers, trunks, floatingIps, securityGroups, securityRules].map(
    ({ key }) => key,
  ),
  ...['server', 'keypair', 'server_group', 'volume', 'snapshot', 'backup', 'image'],
  ...['balancer_part', 'container', 'object'],
];

const NEWEST = Number.POSITIVE_INFINITY;

/** Everything that requests have made and not deleted. */
export function listObjects(world: World, url: URL): SandboxObject[] {
  const listed = <R extends Row>(
    kind: string,
    table: Table<R>,
    bodyOf: (row: R) => object,
  ): SandboxObject[] =>
    table
      .all()
      .filter(({ id }) => !world.fixtures.get(id))
      .map((row) => {
        const body = JSON.parse(JSON.stringify(bodyOf(row)));
        return { kind, id: row.id, name: body.name ?? '', body };
      });
  const ofNeutron = <R extends Standard>(collection: Collection<R>): SandboxObject[] =>
    listed(collection.key, collection.table(world), (row) => show(world, collection, row));

  return [
    ...ofNeutron(networks),
    ...ofNeutron(subnets),
    // A port with no project is part of a router's gateway or of a floating IP.
    ...ofNeutron(ports).filter(({ body }) => body.project_id !== ''),
    ...ofNeutron(routers),
    ...ofNeutron(trunks),
    ...ofNeutron(floatingIps),
    ...ofNeutron(securityGroups),
    ...ofNeutron(securityRules),
    ...listed('server', world.servers, (server) => ({
      ...showServer(world, server, { url, version: NEWEST }),
      user_data: server.user_data,
    })),
    ...listed('keypair', world.keyPairs, (keyPair) => ({
      ...showKeyPair(keyPair, NEWEST),
      user_id: ownerOf(keyPair),
    })),
    ...listed('server_group', world.serverGroups, (group) => showGroup(world, group, NEWEST)),
    ...listed('volume', world.volumes, (volume) => showVolume(world, volume)),
    ...listed('snapshot', world.snapshots, (snapshot) => snapshot),
    ...listed('backup', world.backups, showBackup),
    ...listed('image', world.images, (image) => image),
    ...listed('balancer_part', world.balancerParts, (part) => showPart(world, part)),
    ...listed('container', world.containers, ({ id, headers }) => ({ name: id, headers })),
    ...listed('object', world.storedObjects, (object) => object),
  ];
}
