import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Source } from '../../src/document/index.ts';
import { openConnector, readCloudSettings } from '../../src/openstack/index.ts';
import { DEFAULT_CONFIG, startServer } from '../../src/server/index.ts';
import { readPolicy } from '../../src/server/policy/policy-file.ts';
import { memoryStorage } from '../../src/store/index.ts';
import { labProject } from '../support/project.ts';
import { takeAction } from './signing.ts';
import { Client, hot } from './support.ts';

const REFERENCE = 'http://127.0.0.1:18004';
const PATIENTLY = { timeout: 200_000, interval: 1000 };

/** A member of a new project, as a client of the lab's Heat or of a new Hearth. */
async function clientOf(which, settings = {}) {
  const project = await labProject();
  const { credentials, ...cloud } = readCloudSettings({ env: project.env });
  const config = { ...DEFAULT_CONFIG, port: 0, cloud, settleSeconds: 0, ...settings };
  const log = { info() {}, warn() {}, error: console.error };
  const server = which === 'Hearth' && (await startServer({ config, storage: await memoryStorage(), log }));
  const url = server ? server.url : REFERENCE;
  const { id: token } = await (await openConnector(cloud)).logIn(credentials);
  const client = new Client(() => `${url}/v1/${project.id}`, token);
  onTestFinished(async () => {
    const stacks = async () => (await client.get('/stacks')).stacks;
    for (const { links } of await stacks()) await client.send('DELETE', links[0].href);
    while ((await stacks()).some(({ stack_status }) => stack_status !== 'DELETE_FAILED'))
      await new Promise((resolve) => setTimeout(resolve, 1000));
    if (server) await server.close();
  }, 200_000);

  async function ended(path) {
    const stack = async () => (await client.get(`${path}?resolve_outputs=false`)).stack;
    await expect.poll(async () => (await stack()).stack_status, PATIENTLY).not.toMatch(/IN_PROGRESS/);
    return stack();
  }
  async function patched(path, body) {
    const { status, text } = await client.send('PATCH', path, body);
    expect(status, text).toBe(202);
    return ended(path);
  }
  return { project, client, server, url, ended, patched };
}

describe.each(['Heat', 'Hearth'])('%s', (which) => {
  test('gives Magnum, Tacker and the autoscaler what they read, and takes their updates', async () => {
    const { project, client, ended, patched } = await clientOf(which);
    const network = { type: 'OS::Neutron::Net', properties: { name: 'first' } };
    const resources = {
      volume: { type: 'OS::Cinder::Volume', properties: { size: 1, description: 'first' } },
      nodes: { type: 'OS::Heat::ResourceGroup', properties: { resource_def: { type: 'OS::Neutron::Net' } } },
      scaled: {
        type: 'OS::Heat::AutoScalingGroup',
        properties: { min_size: 2, max_size: 2, resource: network },
      },
    };
    const path = await client.begin('a', hot({ resources }));
    expect((await ended(path)).stack_status).toBe('CREATE_COMPLETE');
    const shown = async (name, stack = path) => (await client.get(`${stack}/resources/${name}`)).resource;
    const stackOf = async (name) => (await shown(name)).links.find(({ rel }) => rel === 'nested').href;

    const nodes = await stackOf('nodes');
    expect((await client.get(nodes)).stack.outputs).toContainEqual(
      expect.objectContaining({
        output_key: 'refs_map',
        output_value: { 0: (await shown('0', nodes)).attributes.id },
      }),
    );

    const scaled = await stackOf('scaled');
    const template = await client.get(`${scaled}/template`);
    const members = Object.keys(template.resources);
    const names = () => Promise.all(members.map(async (name) => (await shown(name, scaled)).attributes.name));
    template.resources[members[0]].properties.name = 'second';
    expect((await patched(scaled, { stack_id: scaled, template })).stack_status).toBe('UPDATE_COMPLETE');
    expect(await names()).toEqual(['second', 'first']);

    const volume = (await shown('volume')).attributes.id;
    await client.send('PATCH', `${path}/resources/volume`, { mark_unhealthy: true });
    expect((await patched(path, {})).stack_status).toBe('UPDATE_COMPLETE');
    expect((await project.objects()).volumes).toEqual([expect.not.stringContaining(volume)]);
    expect(await names()).toEqual(['second', 'first']);

    await project.cloud.volume.put(['volumes', (await shown('volume')).attributes.id], {
      volume: { description: 'changed' },
    });
    expect((await patched(path, { converge: true })).stack_status).toBe('UPDATE_COMPLETE');
    expect((await shown('volume')).attributes.description).toBe('first');
  }, 400_000);

  test('words a server that finds no host as Tacker expects', async () => {
    const { project, client, ended } = await clientOf(which);
    const { compute } = project.admin;
    const sizes = { name: `test-${randomUUID()}`, ram: 64, vcpus: 1, disk: 1 };
    const { flavor } = await compute.post(['flavors'], { flavor: sizes });
    onTestFinished(() => compute.delete(['flavors', flavor.id]));
    await compute.post(['flavors', flavor.id, 'os-extra_specs'], { extra_specs: { 'resources:VGPU': '9' } });

    const properties = { image: 'cirros', flavor: flavor.id, networks: [{ allocate_network: 'none' }] };
    const files = {
      'vdu.yaml': JSON.stringify(hot({ resources: { VDU1: { type: 'OS::Nova::Server', properties } } })),
    };
    const path = await client.begin('a', hot({ resources: { 'VDU1-0': { type: 'vdu.yaml' } } }), { files });
    const reason = (await ended(path)).stack_status_reason;
    expect(reason).toMatch(
      /^Resource CREATE failed: ResourceInError: resources\.VDU1-0\.resources\.VDU1: Went to status ERROR/,
    );
    expect(reason).toContain('No valid host');
  }, 400_000);
});

test('a real system-scoped token passes only the rules that name it, and readiness logs in', async () => {
  const policy = readPolicy([new Source('policy.yaml', 'stacks:show: role:reader and system_scope:all')]);
  const { credentials: admin } = readCloudSettings({ cloud: 'lab-admin', env: process.env });
  const { client, url, project } = await clientOf('Hearth', { policy, trustee: admin });
  const path = await client.begin('a', hot({}));

  const identity = { methods: ['password'], password: { user: { ...admin.user, password: admin.password } } };
  const login = await fetch(`${project.admin.identity.authUrl}/auth/tokens`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ auth: { identity, scope: { system: { all: true } } } }),
  });
  const system = new Client(() => `${url}/v1/${project.id}`, login.headers.get('x-subject-token'));
  expect((await system.get(path)).stack.stack_name).toBe('a');
  expect((await system.send('DELETE', path)).status).toBe(403);
  expect((await client.send('GET', path)).status).toBe(403);
  expect(await (await fetch(`${url}/readiness`)).json()).toMatchObject({ ready: true });
  expect((await client.get('/resource_types')).resource_types).toContain('OS::Neutron::Trunk');
}, 200_000);

test("a stack made through the CFN API gets a trust, at the latest from an update through Heat's API", async () => {
  const { credentials: trustee } = readCloudSettings({ cloud: 'lab-admin', env: process.env });
  const settings = { trustee, cfnPort: 0, metrics: { host: '127.0.0.1', port: 0 } };
  const { project, client, server, ended, patched } = await clientOf('Hearth', settings);
  const pairs = ['users', project.cloud.identity.userId, 'credentials', 'OS-EC2'];
  const { credential } = await project.cloud.keystone.post(pairs, { tenant_id: project.id });
  const trusts = async () => {
    await server.service.trusts.settled();
    const all = await project.admin.keystone.list(['OS-TRUST', 'trusts'], 'trusts');
    return all.filter(({ project_id }) => project_id === project.id).length;
  };

  await takeAction(server.cfnUrl, credential, {
    Action: 'CreateStack',
    StackName: 'a',
    TemplateBody: JSON.stringify(hot({})),
  });
  const path = (await client.get('/stacks')).stacks[0].links[0].href;
  expect((await ended(path)).stack_status).toBe('CREATE_COMPLETE');
  // Whether a signed request may make a trust depends on Keystone's release.
  const failures = 1 - (await trusts());
  expect(await (await fetch(`${server.metricsUrl}/metrics`)).text()).toContain(`{step="make"} ${failures}`);
  await patched(path, {});
  expect(await trusts()).toBe(1);
}, 200_000);
