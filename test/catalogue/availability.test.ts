import { expect, test } from 'vitest';
import { createWorld, errorsOf } from '../support/world.ts';
import { resource } from './table.ts';

test('a type whose service or extension the cloud lacks is refused by name, before anything changes', async () => {
  const world = await createWorld();
  const resources = {
    net: resource('OS::Neutron::Net'),
    zone: resource('OS::Designate::Zone', { name: 'example.org.', email: 'dns@example.org' }),
    scope: resource('OS::Neutron::AddressScope'),
  };
  const errors = await errorsOf(world.up('s', { resources }));
  expect(errors.map(({ code, message }) => `${code}: ${message}`).sort()).toEqual([
    expect.stringMatching(/^missing-service: OS::Designate::Zone .* no Designate/),
    expect.stringMatching(/^missing-service: OS::Neutron::AddressScope .* "address-scope"/),
  ]);
  expect(world.writes).toEqual([]);
});

test('a type of a retired service is refused with what to use in its place', async () => {
  const world = await createWorld();
  const resources = {
    balancer: resource('OS::Neutron::LBaaS::LoadBalancer', { vip_subnet: 'private-subnet' }),
  };
  expect(await errorsOf(world.up('s', { resources }))).toMatchObject([
    { code: 'not-deployable', hint: expect.stringContaining('OS::Octavia') },
  ]);
});
