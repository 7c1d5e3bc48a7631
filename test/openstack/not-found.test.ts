import { expect, test } from 'vitest';
import { unlessMissing } from '../../src/openstack/index.ts';
import { failureOf, fakeCloud } from './fake-cloud.ts';

const NO_REQUEST_ID = { 'x-openstack-request-id': '' };

async function answering(method, ...replies) {
  const fake = await fakeCloud();
  fake.on(`${method} /network/v2.0/ports/1`, ...replies);
  const { network } = await fake.connect();
  return () => unlessMissing(network[method.toLowerCase()](['ports', '1']));
}

test.each([
  ['Nova and Cinder', { itemNotFound: { code: 404, message: 'No such thing.' } }, {}],
  ['Neutron', { NeutronError: { type: 'PortNotFound', message: 'No such thing.' } }, {}],
  ['Keystone', { error: { code: 404, title: 'Not Found', message: 'No such thing.' } }, {}],
  ['Barbican', { code: 404, title: 'Not Found', description: 'No such thing.' }, {}],
  ['Octavia', { faultcode: 'Client', faultstring: 'No such thing.' }, {}],
  ['Aodh', { error_message: { faultstring: 'No such thing.' } }, {}],
  ['Designate', { code: 404, type: 'zone_not_found', request_id: 'req-1' }, {}],
  ['Swift', '', { 'x-trans-id': 'tx1' }],
  ['any service with a request id', 'Not Found', { 'x-openstack-request-id': 'req-1' }],
])('the 404 of %s means that the object is gone', async (_service, body, headers) => {
  const read = await answering('GET', [404, body, { ...NO_REQUEST_ID, ...headers }]);
  expect(await read()).toBeUndefined();
});

test.each([
  ['GET', '404 page not found'],
  ['GET', ''],
  ['GET', 'null'],
  ['GET', { message: 'no Route matched with those values' }],
  ['GET', { error: { code: 404, message: 'Not Found' } }],
  ['DELETE', '<html><title>404 Not Found</title></html>'],
])("a proxy's 404 to a %s, saying %j, is an error", async (method, body) => {
  const send = await answering(method, [404, body, NO_REQUEST_ID]);
  const failure = await failureOf(send);
  expect([failure.code, failure.status]).toEqual(['cloud-unreachable', undefined]);
});

test("a request is sent again after a proxy's 404", async () => {
  const read = await answering('GET', [404, '', NO_REQUEST_ID], [200, { port: { id: '1' } }]);
  expect(await read()).toEqual({ port: { id: '1' } });
});
