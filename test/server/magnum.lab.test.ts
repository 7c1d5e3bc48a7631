import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { labProject } from '../support/project.ts';
import {
  deleteStacks,
  HEAT_URL,
  operatorShell,
  PATIENTLY,
  serveHearth,
  startClient,
  tokenFor,
} from './lab-service.ts';
import { playNodes } from './magnum-nodes.ts';
import { Client } from './support.ts';

const GLANCE_URL = 'http://127.0.0.1:19292';

/** Stands in for etcd's public discovery service, which Magnum asks for the number of masters. */
async function serveDiscovery() {
  const server = createServer((_, response) => response.end('{"node": {"value": "1"}}'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/cluster`;
}

/** Magnum picks its Heat driver by the image's `os_distro`. */
async function uploadImage({ cloud }, token) {
  const { id } = await cloud.image.post(['images'], {
    name: 'coreos',
    disk_format: 'raw',
    container_format: 'bare',
    os_distro: 'fedora-coreos',
  });
  onTestFinished(() => cloud.image.delete(['images', id]), 120_000);
  const upload = await fetch(`${GLANCE_URL}/v2/images/${id}/file`, {
    method: 'PUT',
    headers: { 'x-auth-token': token, 'content-type': 'application/octet-stream' },
    body: Buffer.alloc(1024),
  });
  expect(upload.status).toBe(204);
  return id;
}

/** A member of a new project, with a Magnum that calls the server at `firstUrl`. */
async function magnumUser() {
  const [project, magnum] = await Promise.all([labProject(), startClient('magnum')]);
  const token = await tokenFor(project.env);
  const image = await uploadImage(project, token);

  let orchestrationUrl: string;
  const nodes = playNodes(project, () => orchestrationUrl);

  async function send(method, path, body?) {
    const response = await fetch(`${magnum.url}/v1${path}`, {
      method,
      headers: {
        'x-auth-token': token,
        'content-type': 'application/json',
        accept: 'application/json',
        'openstack-api-version': 'container-infra latest',
        connection: 'close',
      },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    expect(response.status, text).toBeLessThan(300);
    return text && JSON.parse(text);
  }
  const clusters = async () => (await send('GET', '/clusters')).clusters;
  const show = () => send('GET', '/clusters/k8s');

  async function reaches(status) {
    await expect.poll(async () => (await show()).status, PATIENTLY).not.toMatch(/PROGRESS/);
    const shown = await show();
    expect(shown.status, JSON.stringify([shown.status_reason, shown.faults])).toBe(status);
    return shown;
  }

  async function remove() {
    await send('DELETE', '/clusters/k8s');
    const statuses = async () => (await clusters()).map(({ status }) => status);
    await expect.poll(statuses, PATIENTLY).toSatisfy((all) => all.every((one) => one === 'DELETE_FAILED'));
    if ((await clusters()).length > 0) throw new Error(JSON.stringify((await show()).faults));
  }

  return {
    project,
    nodes,
    remove,
    stacksAt: (url) => new Client(() => `${url}/v1/${project.id}`, token),
    pointAt(url) {
      orchestrationUrl = url;
      magnum.pointAt(url);
    },
    /** The servers' ids, by the ends of their names, such as `node-0`. */
    async servers() {
      const all = await project.cloud.compute.list(['servers'], 'servers');
      return Object.fromEntries(all.map(({ name, id }) => [/\w+-\d+$/.exec(name)[0], id]));
    },
    async create() {
      const template = await send('POST', '/clustertemplates', {
        name: 'coreos',
        coe: 'kubernetes',
        image_id: image,
        flavor_id: 'm1.nano',
        master_flavor_id: 'm1.nano',
        external_network_id: 'public',
        // With a floating IP, Magnum would try to ask the cluster about its health.
        floating_ip_enabled: false,
      });
      const cluster = { name: 'k8s', cluster_template_id: template.uuid, node_count: 2 };
      await send('POST', '/clusters', { ...cluster, discovery_url: await serveDiscovery() });
      onTestFinished(async () => {
        if ((await clusters()).length > 0) await remove();
      }, PATIENTLY.timeout);
      return reaches('CREATE_COMPLETE');
    },
    async resize(node_count, nodes_to_remove = []) {
      await send('POST', '/clusters/k8s/actions/resize', { node_count, nodes_to_remove });
      // Magnum answers before it begins, so the status may still be that of the last change.
      const hasEnded = ({ status, node_addresses }) =>
        /FAILED/.test(status) || node_addresses.length === node_count;
      await expect.poll(show, PATIENTLY).toSatisfy(hasEnded);
      await reaches('UPDATE_COMPLETE');
    },
  };
}

/** Removes the first node, which a plain shrink would keep, then adds one, and deletes the cluster. */
async function resizeAndDelete(user) {
  const { 'node-0': removed, ...kept } = await user.servers();
  const signalsBefore = user.nodes.signals.length;

  await user.resize(1, [removed]);
  expect(await user.servers()).toEqual(kept);

  await user.resize(2);
  expect(await user.servers()).toEqual({ ...kept, 'node-2': expect.any(String) });
  expect(user.nodes.signals.slice(signalsBefore)).toEqual([
    expect.stringMatching(/node-2 node_config_deployment$/),
  ]);

  await user.remove();
  expect(await user.project.objects()).toEqual({});
}

test('Magnum creates, resizes and deletes a cluster through Hearth', { timeout: 1_800_000 }, async () => {
  const hearthUrl = await serveHearth(await operatorShell());
  const user = await magnumUser();
  user.pointAt(hearthUrl);

  const cluster = await user.create();
  expect(Object.keys(await user.servers()).sort()).toEqual(['master-0', 'node-0', 'node-1']);
  expect(user.nodes.signals).toHaveLength(4);
  expect(cluster.api_address).toBe(`https://${cluster.master_addresses[0]}:6443`);
  expect(cluster.coe_version).toMatch(/^v1\./);

  await resizeAndDelete(user);
});

test('Magnum resizes and deletes a cluster that Heat built and Hearth adopted', {
  timeout: 1_800_000,
}, async () => {
  const operator = await operatorShell();
  const hearthUrl = await serveHearth(operator);
  const user = await magnumUser();
  // Heat keeps its record of the stack, whatever Hearth does with it.
  onTestFinished(() => deleteStacks(user.stacksAt(HEAT_URL)), PATIENTLY.timeout);
  user.pointAt(HEAT_URL);
  const { stack_id } = await user.create();
  const servers = await user.servers();

  await operator.ok('adopt', stack_id, '--from-heat', '--all-projects', '--config', 'service.yaml', '--yes');
  user.pointAt(hearthUrl);
  expect(await user.servers()).toEqual(servers);

  await resizeAndDelete(user);
});
