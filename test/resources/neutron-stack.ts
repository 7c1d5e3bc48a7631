import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { createWorld } from '../support/world.ts';

export const ref = (name) => ({ get_resource: name });
export const neutron = (type, properties) => ({ type: `OS::Neutron::${type}`, properties });

export const NETWORK = {
  net: neutron('Net', {}),
  subnet: neutron('Subnet', { network: ref('net'), cidr: '10.72.0.0/24' }),
};

const COLLECTIONS = {
  Net: 'networks',
  Subnet: 'subnets',
  Port: 'ports',
  Router: 'routers',
  FloatingIP: 'floatingips',
  SecurityGroup: 'security-groups',
  SecurityGroupRule: 'security-group-rules',
};

/** A stack of its own for one test, in the given world or a new one. */
export async function startStack(given = undefined) {
  const world = given ?? (await createWorld());
  const { cloud } = world;
  const name = `neutron-${randomUUID().slice(0, 8)}`;
  /** Every object that it has had, with its collection. */
  const made = new Map();
  let applied = { resources: {}, outputs: {} };

  const list = (collection, query) =>
    cloud.network.list([collection], collection.replaceAll('-', '_'), { query });
  const idOf = (resource) => world.idOf(name, resource);

  async function up(resources, outputs = {}) {
    const result = await world.up(name, { resources, outputs });
    applied = { resources, outputs };
    for (const { id, type } of await world.resources(name)) {
      const collection = COLLECTIONS[type.split('::')[2]];
      if (collection) made.set(id, collection);
    }
    return result;
  }

  return {
    world,
    cloud,
    name,
    list,
    idOf,
    up,
    read: async (collection, resource) => (await list(collection, { id: await idOf(resource) }))[0],
    upAndRollBack: (resources) => expect(world.up(name, { resources }, { rollback: true })).rejects.toThrow(),

    /** Applying `resources`, by default the last ones again, writes nothing. */
    async expectSettled(resources = applied.resources) {
      await up(resources, applied.outputs);
      expect(world.writes).toEqual([]);
    },

    /** Nothing may be left, and the order must be right the first time: no request is refused and sent again. */
    async down() {
      await world.down(name);
      const deletions = world.requests
        .filter(({ method }) => method !== 'GET')
        .map(({ url, body }) => url + body);
      expect(deletions).toEqual([...new Set(deletions)]);
      for (const [id, collection] of made) expect(await list(collection, { id })).toEqual([]);
    },
  };
}
