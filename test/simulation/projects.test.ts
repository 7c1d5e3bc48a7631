import { expect, test } from 'vitest';
import { applyStacks } from '../../src/operations/index.ts';
import { crash } from '../stacks/crash.ts';
import { net, resource, server } from '../stacks/stack.ts';
import { linkedStacks, planAll, upAll } from '../support/linked.ts';
import { createWorld } from '../support/world.ts';
import { chance, SeededRandom } from './seeded-random.ts';
import { seeds } from './seeds.ts';

const VERSIONS = 3;

const ref = (name) => ({ get_resource: name });
const param = (name) => ({ get_param: name });

/** Two to four stacks. Each has a subnet, and may have ports and a server on that of an earlier one. */
function projectOf(seed: number, version: number) {
  const random = new SeededRandom(seed, version);
  const stacks = Array.from({ length: random.fixed.pick('stacks', [2, 3, 4]) }, (_, index) => {
    const range = Math.floor(chance(seed, version, index) * 3);
    const resources: Record<string, object> = {
      net: net({ name: `net${index}` }),
      subnet: resource('Neutron::Subnet', { network: ref('net'), cidr: `10.${index}.${range}.0/24` }),
    };
    const outputs = { net: ref('net'), subnet: ref('subnet') };
    if (index === 0 || !random.fixed.often(`linked ${index}`, index === 1 ? 4 : 3))
      return { resources, outputs };

    const source = random.fixed.pick(`source ${index}`, [0, index - 1]);
    const port = (name) =>
      resource('Neutron::Port', {
        name,
        network: param('their_net'),
        fixed_ips: [{ subnet: param('their_subnet') }],
      });
    resources.ports = resource('Heat::ResourceGroup', {
      count: random.pick(`count ${index}`, [0, 1, 2]),
      resource_def: port(`port${index}-%index%`),
    });
    if (random.often(`server ${index}`, 2)) {
      resources.nic = port(`nic${index}`);
      resources.server = server({ name: `server${index}`, networks: [{ port: ref('nic') }] });
    }
    return { resources, outputs, takes: { their_net: `s${source}/net`, their_subnet: `s${source}/subnet` } };
  });
  return Object.fromEntries(stacks.map((stack, index) => [`s${index}`, stack]));
}

/** What the cloud holds, without ids and the last part of each address. */
function shapeOf(world) {
  const describe = ({ kind, name, body }) => {
    const ranges = body.fixed_ips?.map(({ ip_address }) => ip_address.replace(/\d+$/, '')) ?? [];
    return [kind, body.cidr ?? name, ...ranges, body.status].join(' ');
  };
  return world.sandbox.objects().map(describe).sort();
}

test.each(seeds(4))('a project that is killed at any point resumes: seed %i', async (seed) => {
  const [calm, killed] = [await createWorld(), await createWorld()];
  for (let version = 0; version < VERSIONS; version++) {
    const project = projectOf(seed, version);
    await upAll(calm, project);

    // Each run dies at a write or, as often, at one of the reads that follow it.
    let writesLeft = Math.floor(chance(seed, version, 'write') * calm.writes.length) + 1;
    let readsLeft = Math.max(0, Math.floor(chance(seed, version, 'read') * 8) - 3);
    const isLast = ({ method, url }) => {
      if (writesLeft === 0) return --readsLeft <= 0;
      if (method !== 'GET' && !url.includes('/auth/tokens')) writesLeft--;
      return writesLeft === 0 && readsLeft === 0;
    };
    await crash(killed, isLast, (session) => applyStacks(linkedStacks(session, project), () => {})).catch(
      (error) => expect(error.message).toBe('It ended before it could die'),
    );
    await upAll(killed, project);

    expect(shapeOf(killed)).toEqual(shapeOf(calm));
    expect(await planAll(killed, project)).toEqual({});
  }
});
