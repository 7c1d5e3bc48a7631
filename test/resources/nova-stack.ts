import { randomUUID } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { unlessMissing } from '../../src/openstack/index.ts';
import { createWorld } from '../support/world.ts';

export const ref = (name) => ({ get_resource: name });
export const resource = (type, properties = {}) => ({ type: `OS::${type}`, properties });

export const server = (properties = {}) =>
  resource('Nova::Server', {
    image: 'cirros',
    flavor: 'm1.nano',
    networks: [{ allocate_network: 'none' }],
    ...properties,
  });

export const volume = (properties = {}) => resource('Cinder::Volume', { size: 1, ...properties });

export const attachment = (volumeName, properties = {}) =>
  resource('Cinder::VolumeAttachment', {
    instance_uuid: ref('server'),
    volume_id: ref(volumeName),
    ...properties,
  });

/** A network, and its subnets under the names `{name}0`, `{name}1`… */
export function network(name, ...cidrs) {
  const subnets = cidrs.map((cidr, index) => [
    `${name}${index}`,
    resource('Neutron::Subnet', { network: ref(name), cidr, ip_version: cidr.includes(':') ? 6 : 4 }),
  ]);
  return { [name]: resource('Neutron::Net'), ...Object.fromEntries(subnets) };
}

const ROUTES = {
  'OS::Nova::Server': ['compute', 'servers'],
  'OS::Nova::KeyPair': ['compute', 'os-keypairs'],
  'OS::Nova::ServerGroup': ['compute', 'os-server-groups'],
  'OS::Cinder::Volume': ['volume', 'volumes'],
  'OS::Neutron::Net': ['network', 'networks'],
};

/** A stack of its own for one test. At `finish` it must repeat with no write, and leave nothing. */
export async function startStack(options = {}) {
  const world = await createWorld(options);
  const { cloud } = world;
  const name = `compute-${randomUUID().slice(0, 8)}`;
  const made = new Map();
  let applied = null;

  const idOf = (address) => world.idOf(name, address);
  const ports = (query) => cloud.network.list(['ports'], 'ports', { query });

  async function attempt(resources, { outputs = {}, ...rest } = {}) {
    try {
      return await world.up(name, { resources, outputs }, rest);
    } finally {
      for (const { id, type } of await world.resources(name).catch(() => [])) {
        if (id && ROUTES[type]) made.set(id, ROUTES[type]);
      }
    }
  }

  async function up(resources, options = {}) {
    applied = null;
    const result = await attempt(resources, options);
    applied = [resources, options];
    return result;
  }

  async function finish() {
    world.fault = undefined;
    if (applied) {
      await up(...applied);
      expect(world.writes).toEqual([]);
    }
    await world.down(name);
    for (const [id, [service, collection]] of made) {
      expect(await unlessMissing(cloud[service].get([collection, id]))).toBeUndefined();
    }
    if (world.sandbox) expect(world.sandbox.objects().map(({ kind }) => kind)).toEqual([]);
  }

  return {
    world,
    cloud,
    name,
    idOf,
    ports,
    up,
    finish,
    plan: (resources) => world.plan(name, { resources }),
    interfaces: async (address = 'server') => ports({ device_id: await idOf(address) }),
    volume: async (address = 'volume') => (await cloud.volume.get(['volumes', await idOf(address)])).volume,
    server: async (address = 'server') =>
      (await cloud.compute.get(['servers', await idOf(address)], { microversion: '2.73' })).server,

    /** Applies `resources` with one more that fails after `last`, and rolls back. */
    async rollBackFrom(resources, last = 'server') {
      const broken = { ...resource('Heat::TestResource', { fail: true }), depends_on: last };
      await expect(attempt({ ...resources, broken }, { rollback: true })).rejects.toThrow(
        /test resource failed/,
      );
    },

    /** From now on each write takes effect but loses its reply, the first time that it is sent. */
    loseReplies() {
      const sent = new Set();
      world.fault = ({ method, url, body }) => {
        const key = `${method} ${url.replace(/ports\/.*/, '')} ${body}`;
        if (method === 'GET' || url.includes('/auth/tokens') || sent.has(key)) return undefined;
        sent.add(key);
        return { kind: 'reply-lost' };
      };
    },

    /** Makes an object that is not the stack's, and gives its id and the way to delete it. */
    async outside(service, collection, key, fields) {
      const { id = fields.name } = (await cloud[service].post([collection], { [key]: fields }))[key];
      const remove = () => unlessMissing(cloud[service].delete([collection, id]));
      onTestFinished(remove);
      return { id, remove };
    },

    async until(probe) {
      for (let attempt = 0; !(await probe()); attempt++) {
        expect(attempt).toBeLessThan(200);
        await world.clock.sleep(500);
      }
    },
  };
}

export const addressesOf = (ports) =>
  ports.flatMap(({ fixed_ips }) => fixed_ips.map(({ ip_address }) => ip_address)).sort();

export const idsOf = (objects) => objects.map(({ id }) => id).sort();
