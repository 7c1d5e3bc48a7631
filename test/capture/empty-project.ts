import { setTimeout as sleep } from 'node:timers/promises';
import type { Cloud } from '../../src/openstack/index.ts';

/** Deletes what a test built in its own project, however far the test got. */
export async function emptyProject({ network, compute, volume, loadBalancer, identity }: Cloud) {
  const query = { project_id: identity.projectId };
  const deleteAll = async (service, route, key, options = {}) => {
    const list = () => service.list(route, key, service === volume ? {} : { query });
    for (let tries = 0; tries < 60; tries++) {
      const left = await list();
      if (left.length === 0) return;
      // An object that is busy, or already going, is refused now and tried again.
      await Promise.allSettled(left.map(({ id }) => service.delete([...route, id], options)));
      await sleep(2000);
    }
    throw new Error(`Some ${key} of the project ${identity.projectId} could not be deleted.`);
  };
  await deleteAll(loadBalancer, ['lbaas', 'loadbalancers'], 'loadbalancers', { query: { cascade: true } });
  await deleteAll(compute, ['servers'], 'servers');
  await deleteAll(compute, ['os-server-groups'], 'server_groups');
  await deleteAll(volume, ['volumes'], 'volumes');
  for (const { id } of await network.list(['floatingips'], 'floatingips', { query })) {
    const route = ['floatingips', id, 'port_forwardings'];
    for (const forward of await network.list(route, 'port_forwardings'))
      await network.delete([...route, forward.id]);
  }
  await deleteAll(network, ['floatingips'], 'floatingips');
  for (const { id } of await network.list(['routers'], 'routers', { query })) {
    await network.put(['routers', id], { router: { routes: [] } });
    const own = { device_id: id, device_owner: 'network:router_interface' };
    for (const port of await network.list(['ports'], 'ports', { query: own }))
      await network.put(['routers', id, 'remove_router_interface'], { port_id: port.id });
  }
  for (const kind of ['routers', 'trunks', 'ports', 'networks', 'subnetpools', 'address-scopes'])
    await deleteAll(network, [kind], kind.replace('-', '_'));
  await deleteAll(network, ['qos', 'policies'], 'policies');
  for (const { keypair } of await compute.list(['os-keypairs'], 'keypairs'))
    await compute.delete(['os-keypairs', keypair.name]);
}
