import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { unlessMissing } from '../../src/openstack/index.ts';
import { listEvents, showStack } from '../../src/operations/index.ts';
import { createWorld } from '../support/world.ts';

export const ref = (name) => ({ get_resource: name });
export const param = (name) => ({ get_param: name });
export const resource = (type, properties = {}, rest = {}) => ({ type: `OS::${type}`, properties, ...rest });

export const net = (properties = {}, rest = {}) => resource('Neutron::Net', properties, rest);
export const subnet = (cidr, rest = {}) => resource('Neutron::Subnet', { network: ref('net'), cidr }, rest);
export const port = (properties = {}, rest = {}) =>
  resource('Neutron::Port', { network: ref('net'), ...properties }, rest);
export const volume = (properties = {}, rest = {}) =>
  resource('Cinder::Volume', { size: 1, ...properties }, rest);
export const server = (properties = {}, rest = {}) =>
  resource(
    'Nova::Server',
    { image: 'cirros', flavor: 'm1.nano', networks: [{ allocate_network: 'none' }], ...properties },
    rest,
  );

/** A subnet from which floating IPs can be reached. */
export const routed = {
  net: net(),
  subnet: subnet('10.72.0.0/24'),
  router: resource('Neutron::Router', { external_gateway_info: { network: 'public' } }),
  plug: resource('Neutron::RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
};
export const floatingIp = (properties = {}, rest: object = { depends_on: 'plug' }) =>
  resource('Neutron::FloatingIP', { floating_network: 'public', ...properties }, rest);

/** Fails once the named resources stand. */
export const broken = (...after) => resource('Heat::TestResource', { fail: true }, { depends_on: after });
/** Is never ready. */
export const endless = (...after) => resource('Heat::Delay', { min_wait: 1e6 }, { depends_on: after });

/** Options that set hooks or restricted actions, by resource. */
export const registry = (resources) => ({ environments: [{ resource_registry: { resources } }] });

const ROUTES = {
  'OS::Neutron::Net': ['network', 'networks', 'network'],
  'OS::Neutron::Subnet': ['network', 'subnets', 'subnet'],
  'OS::Neutron::Port': ['network', 'ports', 'port'],
  'OS::Nova::Server': ['compute', 'servers', 'server'],
  'OS::Cinder::Volume': ['volume', 'volumes', 'volume'],
};

/** A stack of its own for one test. At `finish` it must repeat with no write, and leave nothing. */
export async function startStack(options = {}) {
  const world = await createWorld(options);
  const { cloud } = world;
  const name = `scenario-${randomUUID().slice(0, 8)}`;
  /** The route of every object that the stack has had, by id. */
  const seen = new Map();
  let applied = null;

  const idOf = (address) => world.idOf(name, address);
  const run = (useCase, ...rest) =>
    world.command((session) => useCase(session, name, ...rest)).finally(noteObjects);
  const templateOf = (resources, { sections = {} }) => ({ ...sections, resources });

  async function noteObjects() {
    for (const { id, type } of await world.resources(name).catch(() => [])) {
      if (id && ROUTES[type]) seen.set(id, ROUTES[type]);
    }
  }

  /** The object as the cloud shows it, or `undefined` if it is gone. */
  async function object(id) {
    const [service, collection, key] = seen.get(id);
    return (await unlessMissing(cloud[service].get([collection, id])))?.[key];
  }

  async function remove(id) {
    const [service, collection] = seen.get(id);
    await unlessMissing(cloud[service].delete([collection, id]));
    while (await object(id)) await world.clock.sleep(500);
  }

  /** @param options `sections` holds the template's other sections. */
  async function up(resources, options = {}) {
    const result = await world.up(name, templateOf(resources, options), options).finally(noteObjects);
    applied = [resources, options];
    return result;
  }

  async function expectNothingLeft() {
    const networks = await cloud.network.list(['networks'], 'networks');
    expect(networks.filter((network) => network.name.startsWith(name))).toEqual([]);
    for (const id of seen.keys()) expect(await object(id)).toBeUndefined();
    if (world.sandbox) expect(world.sandbox.objects().map(({ kind }) => kind)).toEqual([]);
  }

  async function down() {
    world.fault = undefined;
    world.onEvent = undefined;
    await world.down(name);
    await expectNothingLeft();
  }

  /** The last update that succeeded changes nothing when it is repeated. */
  async function expectSettled() {
    world.fault = undefined;
    world.onEvent = undefined;
    const { actions, renewedMarks } = await up(...applied);
    expect(actions).toEqual({});
    if (renewedMarks.length > 0) expect((await up(...applied)).actions).toEqual({});
    expect(world.writes).toEqual([]);
  }

  return {
    world,
    cloud,
    name,
    idOf,
    run,
    up,
    down,
    object,
    remove,
    expectSettled,
    expectNothingLeft,
    plan: (resources, options = {}) => world.plan(name, templateOf(resources, options), options),
    live: async (address) => object(await idOf(address)),
    events: async () => listEvents(await world.session(), name),
    status: async () => (await showStack(await world.session(), name)).status,
    statuses: async () =>
      Object.fromEntries((await world.resources(name)).map(({ resource, status }) => [resource, status])),
    /** On the sandbox: the ids of all that the cloud holds. */
    inventory: () =>
      world.sandbox
        .objects()
        .map(({ id }) => id)
        .sort(),

    async finish() {
      await expectSettled();
      await down();
    },

    /** Makes an object that is not the stack's, and gives its id. */
    async outside(type, fields = {}) {
      const [service, collection, key] = ROUTES[`OS::${type}`];
      const body = { [key]: { name: `${name}-outside`, ...fields } };
      const { id } = (await cloud[service].post([collection], body))[key];
      seen.set(id, [service, collection, key]);
      onTestFinished(() => remove(id));
      return id;
    },

    /** Resolves once the run has reported this of a resource, and another command could read it. */
    async reported(address, text) {
      await new Promise<void>((resolve) => {
        world.onEvent = (event) => {
          const said = `${event.action}_${event.status} ${event.reason}`;
          if (event.address === address && said.includes(text)) resolve();
        };
      });
      // An event is reported at once, and stored in the next turn of the event loop.
      await setImmediate();
      await world.clock.sleep(50);
    },
  };
}
