// The `cloud` workload with only the calls that it cannot do without, each sent as soon as it may be.
// It keeps no state and survives nothing. Logging in and looking up names are not timed.
import { deepStrictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';

const MEMBERS = 5;
/** Polling takes processor time from a cloud on the same machine, so faster is not sooner. */
const POLL_MILLISECONDS = Number(process.env.FLOOR_POLL_MILLISECONDS ?? 400);

/** The seconds that creating and deleting take. */
export async function floor() {
  const cloud = await logIn(process.env);
  const started = performance.now();
  const objects = await create(cloud);
  const created = performance.now();
  await destroy(cloud, objects);
  return { create: (created - started) / 1000, delete: (performance.now() - created) / 1000 };
}

async function create(cloud) {
  const { neutron, external } = cloud;
  const makeSubnet = async () => {
    const { network } = await neutron('POST', 'networks', { network: { name: 'floor' } });
    const fields = { network_id: network.id, cidr: '192.0.2.0/24', ip_version: 4 };
    return (await neutron('POST', 'subnets', { subnet: fields })).subnet;
  };
  const [subnet, { router }] = await Promise.all([
    makeSubnet(),
    neutron('POST', 'routers', {
      router: { name: 'floor', external_gateway_info: { network_id: external } },
    }),
  ]);
  await neutron('PUT', `routers/${router.id}/add_router_interface`, { subnet_id: subnet.id });
  const members = await Promise.all(Array.from({ length: MEMBERS }, () => createMember(cloud, subnet)));
  return { subnet, router, members };
}

async function createMember({ neutron, nova, cinder, external, image, flavor }, { network_id }) {
  const making = neutron('POST', 'ports', { port: { network_id } });
  const makeAddress = async () => {
    const fields = { floating_network_id: external, port_id: (await making).port.id };
    return (await neutron('POST', 'floatingips', { floatingip: fields })).floatingip.id;
  };
  const makeServer = async () => {
    const fields = {
      name: 'floor',
      imageRef: image,
      flavorRef: flavor,
      networks: [{ port: (await making).port.id }],
    };
    const { id } = (await nova('POST', 'servers', { server: fields })).server;
    await until('ACTIVE', nova, 'server', id);
    return id;
  };
  const makeVolume = async () => {
    const { id } = (await cinder('POST', 'volumes', { volume: { size: 1 } })).volume;
    await until('available', cinder, 'volume', id);
    return id;
  };
  const makeAttached = async () => {
    const [server, volume] = await Promise.all([makeServer(), makeVolume()]);
    await nova('POST', `servers/${server}/os-volume_attachments`, { volumeAttachment: { volumeId: volume } });
    await until('in-use', cinder, 'volume', volume);
    return { server, volume };
  };
  const [{ port }, address, attached] = await Promise.all([making, makeAddress(), makeAttached()]);
  return { port: port.id, address, ...attached };
}

async function destroy(cloud, { subnet, router, members }) {
  const { neutron } = cloud;
  await Promise.all(members.map((member) => destroyMember(cloud, member)));
  await neutron('PUT', `routers/${router.id}/remove_router_interface`, { subnet_id: subnet.id });
  const destroyNetwork = async () => {
    await neutron('DELETE', `subnets/${subnet.id}`);
    await neutron('DELETE', `networks/${subnet.network_id}`);
  };
  await Promise.all([neutron('DELETE', `routers/${router.id}`), destroyNetwork()]);
}

async function destroyMember({ neutron, nova, cinder }, { port, address, server, volume }) {
  const detach = async () => {
    await nova('DELETE', `servers/${server}/os-volume_attachments/${volume}`);
    await until('available', cinder, 'volume', volume);
  };
  const remove = async (service, kind, id) => {
    await service('DELETE', `${kind}s/${id}`);
    await until('gone', service, kind, id);
  };
  const detached = detach();
  const users = [
    neutron('DELETE', `floatingips/${address}`),
    detached.then(() => remove(nova, 'server', server)),
  ];
  await Promise.all([
    Promise.all(users).then(() => neutron('DELETE', `ports/${port}`)),
    detached.then(() => remove(cinder, 'volume', volume)),
  ]);
}

async function until(wanted, service, kind, id) {
  for (;;) {
    await sleep(POLL_MILLISECONDS);
    const { status } = (await service('GET', `${kind}s/${id}`))?.[kind] ?? { status: 'gone' };
    if (status === wanted) return;
    if (/error|gone/i.test(status)) throw new Error(`The ${kind} ${id} is ${status}.`);
  }
}

async function logIn({ OS_AUTH_URL, OS_USERNAME, OS_PASSWORD, OS_PROJECT_NAME }) {
  const domain = { name: 'Default' };
  const identity = {
    methods: ['password'],
    password: { user: { name: OS_USERNAME, password: OS_PASSWORD, domain } },
  };
  const auth = { identity, scope: { project: { name: OS_PROJECT_NAME, domain } } };
  const response = await send('POST', `${OS_AUTH_URL}/auth/tokens`, { auth });
  const { catalog } = (await response.json()).token;

  const service = (type, version = '') => {
    const { url } = catalog
      .find((entry) => entry.type === type)
      .endpoints.find((each) => each.interface === 'public');
    const headers = { 'x-auth-token': response.headers.get('x-subject-token') };
    return async (method, path, body) => {
      const answer = await send(method, `${url}${version}/${path}`, body, headers);
      const text = await answer.text();
      return answer.ok && text ? JSON.parse(text) : undefined;
    };
  };
  const [neutron, nova] = [service('network', '/v2.0'), service('compute')];
  const { networks } = await neutron('GET', 'networks?name=public');
  const { images } = await service('image', '/v2')('GET', 'images?name=cirros');
  const flavors = (await nova('GET', 'flavors')).flavors.filter(({ name }) => name === 'm1.tiny');
  deepStrictEqual([networks.length, images.length, flavors.length], [1, 1, 1]);
  return {
    neutron,
    nova,
    cinder: service('volumev3'),
    external: networks[0].id,
    image: images[0].id,
    flavor: flavors[0].id,
  };
}

async function send(method, url, body, headers = {}) {
  const request = {
    method,
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/json', ...headers },
  };
  const response = await fetch(url, request);
  if (response.ok || (response.status === 404 && method === 'GET')) return response;
  throw new Error(`${method} ${url}: ${response.status} ${await response.text()}`);
}
