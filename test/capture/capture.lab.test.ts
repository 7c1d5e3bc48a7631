import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { Shell } from '../support/cli.ts';
import { labProject } from '../support/project.ts';
import { emptyProject } from './empty-project.ts';
import { byHand } from './hand-built.ts';
import { portraitOf } from './portrait.ts';

/** A conda-forge environment with `opentofu` and `terraform-provider-openstack`. */
const TOFU = process.env.HEARTH_TOFU_PREFIX;

const PUBLIC_KEY = `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)}`;

const CLIENT_COMMANDS = `
network create --description Offices --mtu 1400 lan
subnet create --network lan --subnet-range 10.71.0.0/24 --dns-nameserver 192.0.2.53 --tag blue lan-v4
router create edge
router set --external-gateway public edge
router add subnet edge lan-v4
router set --route destination=192.0.2.0/24,gateway=10.71.0.9 edge
security group create web
security group create --description Database db
security group rule create --protocol tcp --dst-port 443 --description Visitors web
security group rule create --protocol tcp --dst-port 8080 --remote-group db web
security group rule create --protocol tcp --dst-port 5432 --remote-group web db
server group create --policy soft-anti-affinity spread
port create --network lan --fixed-ip ip-address=10.71.0.20 --security-group db --allowed-address ip-address=10.71.0.250 db-port
volume create --size 1 --property tier=gold data
server create --wait --image cirros --flavor m1.nano --network lan --security-group web --key-name mine --property role=web web
server create --wait --image fedora --boot-from-volume 1 --flavor m1.micro --port db-port db
server add volume db data
floating ip create --port db-port public
`;

async function tenant(roles?) {
  const project = await labProject(roles);
  const shell = new Shell(project.env);
  const run = async (program, args, env = {}) => {
    const options = {
      cwd: shell.folder,
      env: { PATH: process.env.PATH, HOME: shell.folder, ...project.env, ...env },
    };
    return (await promisify(execFile)(program, args, options)).stdout;
  };
  const read = (name) => readFileSync(join(shell.folder, name), 'utf8');
  const { cloud } = project;
  const octavia = async (kind, fields, path = [`${kind}s`]) => {
    const made = (await cloud.loadBalancer.post(['lbaas', ...path], { [kind]: fields }))[kind];
    const statuses = async () =>
      (
        await cloud.loadBalancer.list(['lbaas', 'loadbalancers'], 'loadbalancers', {
          query: { project_id: project.id },
        })
      )[0].provisioning_status;
    await expect.poll(statuses, { timeout: 120_000, interval: 1000 }).toBe('ACTIVE');
    return made.id;
  };
  const addKey = (name) =>
    project.cloud.compute.post(['os-keypairs'], { keypair: { name, public_key: PUBLIC_KEY } });
  onTestFinished(() => emptyProject(project.cloud), 600_000);
  return { ...project, shell, run, read, addKey, octavia };
}

/** The captured files are valid for Hearth and for Heat, import with no write, and build the same again elsewhere. */
async function expectFaithful(original, empty, left = {}) {
  const { shell, run, read, cloud } = original;
  await shell.ok('validate', '--strict');
  await run('openstack', ['orchestration', 'template', 'validate', '-t', 'captured.yaml']);

  const before = await portraitOf(cloud);
  const { stderr } = await shell.ok('up', '--yes', '--debug');
  expect(stderr).toMatch(/\bGET http/);
  expect(
    stderr.match(/\b(POST|PUT|PATCH|DELETE) http\S+/g).filter((call) => !call.includes('/auth/tokens')),
  ).toEqual([]);
  expect(await portraitOf(cloud)).toEqual(before);

  await empty.shell.ok('up', 'copy', '-t', empty.shell.write('copy.yaml', read('captured.yaml')), '--yes');
  expect(await portraitOf(empty.cloud)).toEqual(before);

  await shell.ok('down', '--yes');
  expect(await original.objects()).toEqual(left);
}

test('a project that the openstack client built is captured', async () => {
  const [original, empty] = [await tenant(), await tenant()];
  const { cloud, shell, run, octavia } = original;
  for (const one of [original, empty]) await one.addKey('mine');
  for (const line of CLIENT_COMMANDS.trim().split('\n')) await run('openstack', line.split(' '));

  const [{ id: vip_subnet_id }] = await cloud.network.list(['subnets'], 'subnets', {
    query: { name: 'lan-v4' },
  });
  const loadbalancer_id = await octavia('loadbalancer', { name: 'front', vip_subnet_id });
  const listener_id = await octavia('listener', {
    name: 'http',
    loadbalancer_id,
    protocol: 'HTTP',
    protocol_port: 80,
  });
  const pool_id = await octavia('pool', {
    name: 'backs',
    listener_id,
    protocol: 'HTTP',
    lb_algorithm: 'ROUND_ROBIN',
  });
  await octavia('member', { address: '10.71.0.20', protocol_port: 8080 }, ['pools', pool_id, 'members']);
  await octavia('healthmonitor', { pool_id, type: 'HTTP', delay: 5, timeout: 3, max_retries: 2 });

  const captured = await shell.json('capture');
  expect(captured).toMatchObject({ leftOut: [], passedOver: [] });
  expect(Object.keys(captured.imports)).toHaveLength(22);
  await expectFaithful(original, empty, { keyPairs: ['mine'] });
});

test("the less common types are captured, by an administrator who also sees others' objects", async () => {
  const [original, empty] = [await tenant(['member', 'admin']), await tenant(['member', 'admin'])];
  const { cloud, shell, octavia } = original;
  const { neutron, network, idOf } = byHand(original);
  const { policy } = await cloud.network.post(['qos', 'policies'], { policy: { name: 'slow' } });
  await cloud.network.post(['qos', 'policies', policy.id, 'bandwidth_limit_rules'], {
    bandwidth_limit_rule: { max_kbps: 1000 },
  });
  const scope = await neutron('address_scope', { name: 'corporate', ip_version: 4 });
  await neutron('subnetpool', {
    name: 'ranges',
    prefixes: ['10.80.0.0/16'],
    default_prefixlen: 24,
    address_scope_id: scope.id,
  });

  const lan = await network('lan', '10.74.0.0/24', {
    name: 'v4',
    allocation_pools: [{ start: '10.74.0.100', end: '10.74.0.199' }],
  });
  await neutron('subnet', { name: 'v6', network_id: lan.id, cidr: 'fd00:74::/64', ip_version: 6 });
  await cloud.network.post(['rbac-policies'], {
    rbac_policy: {
      object_type: 'network',
      object_id: lan.id,
      action: 'access_as_shared',
      target_tenant: original.admin.identity.projectId,
    },
  });
  const port = (name, last, fields = {}) =>
    neutron('port', { name, network_id: lan.id, fixed_ips: [{ ip_address: `10.74.0.${last}` }], ...fields });
  const parent = await port('parent', 10, { qos_policy_id: policy.id, security_groups: [] });
  const child = await port('child', 11, { port_security_enabled: false });
  const sub_ports = [{ port_id: child.id, segmentation_type: 'vlan', segmentation_id: 7 }];
  await neutron('trunk', { name: 'vlans', port_id: parent.id, sub_ports });
  const outside = await idOf('network', 'networks', 'public');
  const router = await neutron('router', { name: 'edge', external_gateway_info: { network_id: outside } });
  await cloud.network.put(['routers', router.id, 'add_router_interface'], {
    port_id: (await port('side', 2)).id,
  });
  const address = await neutron('floatingip', { floating_network_id: outside, description: 'For SSH' });
  await cloud.network.post(['floatingips', address.id, 'port_forwardings'], {
    port_forwarding: {
      protocol: 'tcp',
      external_port: 2222,
      internal_port: 22,
      internal_port_id: parent.id,
      internal_ip_address: '10.74.0.10',
    },
  });

  const loadbalancer_id = await octavia('loadbalancer', { name: 'front', vip_subnet_id: lan.subnet.id });
  const listener_id = await octavia('listener', {
    name: 'http',
    loadbalancer_id,
    protocol: 'HTTP',
    protocol_port: 80,
  });
  const first = await octavia('l7policy', { name: 'z', listener_id, action: 'REJECT' }, ['l7policies']);
  await octavia('l7policy', { name: 'a', listener_id, action: 'REJECT' }, ['l7policies']);
  await octavia('rule', { type: 'PATH', compare_type: 'STARTS_WITH', value: '/admin' }, [
    'l7policies',
    first,
    'rules',
  ]);

  const captured = await shell.json('capture');
  expect(captured).toMatchObject({ leftOut: [], passedOver: [], omissions: [] });
  expect(Object.keys(captured.imports)).toHaveLength(21);
  await expectFaithful(original, empty);
});

test.skipIf(!TOFU)('a project that OpenTofu built is captured under its names', async () => {
  const [original, empty] = [await tenant(), await tenant()];
  const { shell, run, read } = original;
  copyFileSync(join(import.meta.dirname, 'tofu.tf'), join(shell.folder, 'main.tf'));
  // With a mirror and no "direct" block, OpenTofu never asks a registry.
  shell.write(
    'tofurc',
    `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(join(TOFU, 'plugins'))} }\n}\n`,
  );
  const env = { TF_CLI_CONFIG_FILE: join(shell.folder, 'tofurc'), CHECKPOINT_DISABLE: '1', TF_INPUT: '0' };
  const tofu = (...args) => run(join(TOFU, 'bin', 'tofu'), args, env);
  await tofu('init');
  await tofu('apply', '-auto-approve');

  const captured = await shell.json('capture', '--from-tofu', 'terraform.tfstate');
  expect(captured.leftOut).toEqual([]);
  expect(Object.keys(captured.imports).sort()).toEqual([
    ...['deploy', 'edge', 'entrance', 'firewall', 'lan_network', 'lan_subnet', 'uplink'],
    ...['uploads_volume', 'uploads_volume_attachment', 'web_0', 'web_1'],
  ]);
  expect(read('captured.yaml')).not.toContain('never-in-the-template');
  await expectFaithful(original, empty);
});

test("Heat's objects are passed over, and the sandbox can be made like the cloud", async () => {
  const { shell, run, cloud } = await tenant();
  shell.write('inner.yaml', { resources: { group: { type: 'OS::Neutron::SecurityGroup' } } });
  shell.write('heats.yaml', { resources: { inner: { type: 'inner.yaml' } } });
  onTestFinished(
    () => run('openstack', ['stack', 'delete', '--yes', '--wait', 'heats']).then(() => {}),
    300_000,
  );
  await run('openstack', ['stack', 'create', '--wait', '--poll', '1', '-t', 'heats.yaml', 'heats']);
  const { network } = await cloud.network.post(['networks'], { network: { name: 'office' } });
  await cloud.network.post(['subnets'], {
    subnet: { name: 'desks', network_id: network.id, cidr: '10.73.0.0/24', ip_version: 4 },
  });

  const captured = await shell.json('capture', '--out', 'captured');
  expect(Object.keys(captured.imports)).toEqual(['office', 'desks']);
  expect(captured.passedOver).toMatchObject([{ owner: `Heat's stack "heats"` }]);

  await shell.ok('sandbox', 'like');
  const [image] = await cloud.image.list(['images'], 'images', { query: { name: 'fedora' } });
  const networks = [{ network: network.id, subnet: 'desks', fixed_ip: '10.73.0.7' }];
  shell.write('real.yaml', {
    resources: {
      server: { type: 'OS::Nova::Server', properties: { image: image.id, flavor: 'm1.small', networks } },
      address: { type: 'OS::Neutron::FloatingIP', properties: { floating_network: 'public' } },
    },
  });
  await shell.ok('up', 'real', '-t', 'real.yaml', '--sandbox', '--yes');
});
