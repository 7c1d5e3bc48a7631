import { expect, test } from 'vitest';
import { readCloudSettings } from '../../src/openstack/index.ts';
import { ref, resource, unique } from '../catalogue/table.ts';
import { createWorld } from '../support/world.ts';

test("Octavia's zone and its profile are found again when the replies to their creation are lost", async () => {
  const world = await createWorld({ settings: readCloudSettings({ cloud: 'lab-admin', env: process.env }) });
  const name = unique('lost');
  const resources = {
    profile: resource('OS::Octavia::AvailabilityZoneProfile', {
      name,
      provider_name: 'lab',
      availability_zone_data: '{}',
    }),
    zone: resource('OS::Octavia::AvailabilityZone', { name, availability_zone_profile: ref('profile') }),
  };
  const profiles = () =>
    world.cloud.loadBalancer.list(['lbaas', 'availabilityzoneprofiles'], 'availability_zone_profiles', {
      query: { name },
    });
  world.fault = ({ method, url }) =>
    method === 'POST' && url.includes('/lbaas/') ? { kind: 'reply-lost' } : undefined;

  await world.up(name, { resources });
  expect(world.writes).toHaveLength(2);
  expect(await profiles()).toMatchObject([{ id: await world.idOf(name, 'profile') }]);
  expect(await world.idOf(name, 'zone')).toBe(name);
  await world.down(name);
  expect(await profiles()).toEqual([]);
});
