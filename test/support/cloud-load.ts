// Workloads that count Hearth's calls to the sandbox, in simulated time. Tests and benchmarks share them.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { connect, passwordSettings } from '../../src/openstack/index.ts';
import { createSandbox, VirtualClock } from '../../src/sandbox/index.ts';
import { memoryStorage } from '../../src/store/index.ts';
import { World } from './world.ts';

const SERVER = { image: 'cirros', flavor: 'm1.tiny' };

const group = (count, resource_def) => ({
  type: 'OS::Heat::ResourceGroup',
  properties: { count, resource_def },
});

/** A world that notes the status of each answer. The caller closes it. */
async function watchedWorld(options, requestsPerSecond?: number) {
  const clock = new VirtualClock();
  const sandbox = createSandbox({ clock, ...options });
  const plain = passwordSettings(sandbox.login);
  const settings = { ...plain, connection: { ...plain.connection, requestsPerSecond } };
  const statuses: number[] = [];
  const transport = async (request) => {
    const response = await sandbox.transport(request);
    statuses.push(response.status);
    return response;
  };
  const cloud = await connect(settings, { transport, clock });
  const world = new World(clock, settings, transport, cloud, await memoryStorage(), sandbox);
  return { world, statuses };
}

async function secondsOf({ clock }: World, work: () => Promise<unknown>) {
  const began = clock.now();
  await work();
  return (clock.now() - began) / 1000;
}

async function requireActive({ cloud }: World, count: number) {
  const servers = await cloud.compute.list<{ status: string }>(['servers', 'detail'], 'servers');
  deepStrictEqual(
    servers.map(({ status }) => status),
    Array(count).fill('ACTIVE'),
  );
}

/** Creates the web example, whose second server waits for the first. */
export async function buildWebExample(folder: string, options) {
  const { world } = await watchedWorld(options);
  const read = (name) => readFileSync(`${folder}/${name}`, 'utf8');
  const seconds = await secondsOf(world, () =>
    world.up('web', read('web.yaml'), { files: { 'boot.sh': read('boot.sh') } }),
  );
  const novaReads = world.requests.filter(({ service, method }) => service === 'Nova' && method === 'GET');
  await requireActive(world, 2);
  await world.close();
  return { seconds, novaReads: novaReads.length };
}

/** The requests of an `up` that changes nothing, for servers that each have a port and a volume. */
export async function repeatUp(count: number, options = {}) {
  const { world } = await watchedWorld(options);
  const ref = (name) => ({ get_resource: name });
  const member = {
    resources: {
      port: { type: 'OS::Neutron::Port', properties: { network: { get_param: 'network' } } },
      server: { type: 'OS::Nova::Server', properties: { ...SERVER, networks: [{ port: ref('port') }] } },
      volume: { type: 'OS::Cinder::Volume', properties: { size: 1 } },
      attachment: {
        type: 'OS::Cinder::VolumeAttachment',
        properties: { instance_uuid: ref('server'), volume_id: ref('volume') },
      },
    },
    parameters: { network: { type: 'string' } },
    outputs: { addresses: { value: { get_attr: ['server', 'addresses'] } } },
  };
  const template = {
    resources: {
      network: { type: 'OS::Neutron::Net' },
      subnet: { type: 'OS::Neutron::Subnet', properties: { network: ref('network'), cidr: '10.9.0.0/16' } },
      members: {
        ...group(count, { type: 'member.yaml', properties: { network: ref('network') } }),
        depends_on: 'subnet',
      },
    },
    outputs: { addresses: { value: { get_attr: ['members', 'addresses'] } } },
  };
  const up = () => world.up('fleet', template, { files: { 'member.yaml': member } });
  await up();
  const { actions, outputs } = await up();
  deepStrictEqual([actions, world.writes], [{}, []]);
  strictEqual(new Set(outputs.addresses.map((addresses) => JSON.stringify(addresses))).size, count);
  await world.close();
  return world.requests;
}

/** Creates a group of servers. @param rate The setting `rate_limit`. */
export async function buildServers(count: number, options, rate?: number) {
  const { world, statuses } = await watchedWorld(options, rate);
  const server = { type: 'OS::Nova::Server', properties: { ...SERVER, networks: [{ network: 'private' }] } };
  const seconds = await secondsOf(world, () =>
    world.up('fleet', { resources: { all: group(count, server) } }),
  );
  const result = {
    seconds,
    requests: statuses.length,
    refused: statuses.filter((status) => status === 429).length,
  };
  await requireActive(world, count);
  await world.close();
  return result;
}

/** The seconds that a script takes for the same servers, if it knows the cloud's rate and looks each second. */
export async function floorOfServers(count: number, options, rate: number) {
  const { world } = await watchedWorld(options, rate);
  const { compute, image, network } = world.cloud;
  const idOf = async (service, kind, name) =>
    (await service.list([kind], kind)).find((one) => one.name === name).id;
  const server = {
    name: 'floor',
    imageRef: await idOf(image, 'images', SERVER.image),
    flavorRef: await idOf(compute, 'flavors', SERVER.flavor),
    networks: [{ uuid: await idOf(network, 'networks', 'private') }],
  };
  const seconds = await secondsOf(world, async () => {
    await Promise.all(Array.from({ length: count }, () => compute.post(['servers'], { server })));
    while ((await compute.list(['servers'], 'servers', { query: { status: 'BUILD' } })).length > 0)
      await world.clock.sleep(1000);
  });
  await requireActive(world, count);
  await world.close();
  return seconds;
}
