// Five servers with ports, floating IPs and volumes, behind a router: the command line beside OpenTofu's, on the
// cloud that the OS_* variables name.
import { deepStrictEqual, match, ok } from 'node:assert';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { HEARTH, repeat, timeProcess, timesBetter } from './measure.mjs';
import { offlineOpenTofu } from './opentofu.mjs';
import { hot, total, writeFiles } from './templates.mjs';

const SERVERS = 5;
const CIDR = '192.0.2.0/24';
const PHASES = ['create', 'unchanged run', 'delete'];

function template() {
  const resource = (type, properties, depends_on = []) => ({ type: `OS::${type}`, properties, depends_on });
  const ref = (name) => ({ get_resource: name });
  const member = (index) => {
    const [port, server, disk] = ['port', 'server', 'disk'].map((name) => name + index);
    return {
      [port]: resource('Neutron::Port', { network: ref('net') }, ['uplink']),
      [server]: resource('Nova::Server', {
        image: 'cirros',
        flavor: 'm1.tiny',
        networks: [{ port: ref(port) }],
      }),
      [`address${index}`]: resource('Neutron::FloatingIP', {
        floating_network: 'public',
        port_id: ref(port),
      }),
      [disk]: resource('Cinder::Volume', { size: 1 }),
      [`attach${index}`]: resource('Cinder::VolumeAttachment', {
        instance_uuid: ref(server),
        volume_id: ref(disk),
      }),
    };
  };
  const shared = {
    net: resource('Neutron::Net', {}),
    subnet: resource('Neutron::Subnet', { network: ref('net'), cidr: CIDR }),
    router: resource('Neutron::Router', { external_gateway_info: { network: 'public' } }),
    uplink: resource('Neutron::RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
  };
  const members = Array.from({ length: SERVERS }, (_, index) => member(index));
  return hot(Object.assign(shared, ...members), ref('net'));
}

const CONFIGURATION = `
terraform {
  required_providers {
    openstack = { source = "registry.terraform.io/hashicorp/openstack" }
  }
}
data "openstack_networking_network_v2" "public" { name = "public" }
resource "openstack_networking_network_v2" "net" { admin_state_up = true }
resource "openstack_networking_subnet_v2" "subnet" {
  network_id = openstack_networking_network_v2.net.id
  cidr       = "${CIDR}"
}
resource "openstack_networking_router_v2" "router" {
  external_network_id = data.openstack_networking_network_v2.public.id
}
resource "openstack_networking_router_interface_v2" "uplink" {
  router_id = openstack_networking_router_v2.router.id
  subnet_id = openstack_networking_subnet_v2.subnet.id
}
resource "openstack_networking_port_v2" "port" {
  count          = ${SERVERS}
  network_id     = openstack_networking_network_v2.net.id
  admin_state_up = true
  depends_on     = [openstack_networking_router_interface_v2.uplink]
}
resource "openstack_compute_instance_v2" "server" {
  count       = ${SERVERS}
  name        = "bench-\${count.index}"
  image_name  = "cirros"
  flavor_name = "m1.tiny"
  network { port = openstack_networking_port_v2.port[count.index].id }
}
resource "openstack_networking_floatingip_v2" "address" {
  count   = ${SERVERS}
  pool    = "public"
  port_id = openstack_networking_port_v2.port[count.index].id
}
resource "openstack_blockstorage_volume_v3" "disk" {
  count = ${SERVERS}
  size  = 1
}
resource "openstack_compute_volume_attach_v2" "attach" {
  count       = ${SERVERS}
  instance_id = openstack_compute_instance_v2.server[count.index].id
  volume_id   = openstack_blockstorage_volume_v3.disk[count.index].id
}`;

/** Times a create, an unchanged run and a delete. The delete runs whatever has failed. */
function timePhases(apply, destroy) {
  const phases = [];
  try {
    phases.push(apply(), apply());
  } finally {
    phases.push(destroy());
  }
  return phases;
}

function inHearth(scratch) {
  writeFiles({ 'main.yaml': template() }, scratch);
  const env = { HEARTH_HOME: join(scratch, 'state') };
  const run = (command, ...args) =>
    timeProcess([...HEARTH, command, `bench-${process.pid}`, ...args, '--yes'], scratch, { env });
  const phases = timePhases(
    () => run('up', '-t', 'main.yaml', '--json'),
    () => run('down'),
  );
  deepStrictEqual(JSON.parse(phases[1].text).changes, []);
  return phases;
}

function inOpenTofu(scratch, providers) {
  const folder = mkdtempSync(join(scratch, 'opentofu-'));
  writeFiles({ 'main.tf': CONFIGURATION }, folder);
  const run = offlineOpenTofu(folder, providers);
  run('init');
  const phases = timePhases(
    () => run('apply', '-auto-approve'),
    () => run('destroy', '-auto-approve'),
  );
  match(phases[1].text, /0 added, 0 changed, 0 destroyed/);
  return phases;
}

export async function* measure({ runs, scratch }) {
  const providers = process.env.TOFU_PROVIDERS;
  ok(providers, 'TOFU_PROVIDERS must name a filesystem mirror with the OpenStack provider.');
  const pairs = await repeat(runs, () => [inHearth(scratch), inOpenTofu(scratch, providers)]);
  const seconds = (pick) => pairs.map((pair) => pair.map((phases) => pick(phases).seconds));
  yield timesBetter('Five servers, beside OpenTofu', seconds(total));
  for (const [index, phase] of PHASES.entries())
    yield timesBetter(
      `The same, ${phase}`,
      seconds((phases) => phases[index]),
    );
}
