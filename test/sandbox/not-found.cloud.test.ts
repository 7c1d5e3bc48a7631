import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { NOTHING } from './support.ts';

test.each([
  ['compute', ['servers', NOTHING], 'itemNotFound'],
  ['volume', ['volumes', NOTHING], 'itemNotFound'],
  ['network', ['ports', NOTHING], 'PortNotFound'],
  ['image', ['images', NOTHING], undefined],
  ['loadBalancer', ['lbaas', 'loadbalancers', NOTHING], undefined],
])('a 404 of %s has a request id', async (service, route, fault) => {
  const { cloud } = await createWorld();
  const facts = { status: 404, fault, requestId: expect.stringMatching(/^req-/) };
  await expect(cloud[service].get(route)).rejects.toMatchObject({ facts });
});

test.each(['HEAD', 'GET', 'DELETE'])("Swift's 404 to a %s has a transaction id", async (method) => {
  const { cloud } = await createWorld();
  const facts = { status: 404, requestId: expect.stringMatching(/^tx/) };
  await expect(cloud.swift.send(method, [NOTHING])).rejects.toMatchObject({ facts });
});
