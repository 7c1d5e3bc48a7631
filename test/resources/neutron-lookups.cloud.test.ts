import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { canLookUp, freeQuota, lookUp } from '../../src/resources/index.ts';
import { failureOf } from '../openstack/fake-cloud.ts';
import { neutron, startStack } from './neutron-stack.ts';

it.each([
  ['neutron.network', 'public'],
  ['neutron.subnet', 'private-subnet'],
  ['neutron.router', 'router1'],
  ['neutron.security_group', 'default'],
  ['glance.image', 'cirros'],
  ['nova.flavor', 'm1.tiny'],
  ['cinder.vtype', '__DEFAULT__'],
  ['keystone.user', 'demo'],
  ['keystone.project', 'demo'],
])('finds the %s "%s" by name and by id', async (kind, name) => {
  const { cloud } = await startStack();
  const id = await lookUp(cloud, kind, name);
  expect(id).not.toBe(name);
  expect(await lookUp(cloud, kind, id)).toBe(id);
});

it.each([
  ...['network', 'subnet', 'port', 'router', 'floatingip', 'subnetpool', 'qos_policy'].map(
    (kind) => `neutron.${kind}`,
  ),
  ...[
    'glance.image',
    'nova.server',
    'nova.flavor',
    'nova.keypair',
    'cinder.volume',
    'cinder.snapshot',
    'cinder.backup',
  ],
])('finds no %s by a name that means something to the API', async (kind) => {
  const { cloud } = await startStack();
  expect(canLookUp(kind)).toBe(true);
  for (const name of ['detail', '.*(', 'in:cirros', '../x', randomUUID()]) {
    expect((await failureOf(lookUp(cloud, kind, name))).code).toBe('not-found');
  }
});

it('suggests a near name', async () => {
  const { cloud } = await startStack();
  expect(await failureOf(lookUp(cloud, 'glance.image', 'ciros'))).toMatchObject({
    message: 'There is no image "ciros".',
    hint: 'Did you mean "cirros"?',
  });
});

it('lists the ids behind an ambiguous name', async () => {
  const stack = await startStack();
  const name = `twin ${randomUUID()}`;
  await stack.up({ a: neutron('Net', { name }), b: neutron('Net', { name }) });
  const { code, message } = await failureOf(lookUp(stack.cloud, 'neutron.network', name));
  expect(code).toBe('ambiguous-name');
  expect(message).toContain([await stack.idOf('a'), await stack.idOf('b')].sort().join(', '));
  await stack.down();
});

it('leaves out quotas that are unlimited or unknown', async () => {
  const { cloud } = await startStack();
  expect(await freeQuota(cloud, ['network.port', 'compute.cores', 'volume.gigabytes', 'dns.zones'])).toEqual(
    {},
  );
});
