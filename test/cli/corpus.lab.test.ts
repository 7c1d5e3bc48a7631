import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';
import { corpusPath } from '../support/corpus.ts';
import { describeWithCorpus } from '../support/corpus-tests.ts';
import { labProject } from '../support/project.ts';

const SERVER = { key_name: 'key', image: 'cirros', flavor: 'm1.tiny' };
const NECTAR = { ...SERVER, availability_zone: 'nova' };

const TEMPLATES = {
  'heat-templates/hot/hello_world.yaml': { ...SERVER, admin_pass: 'Secret12' },
  'heat-templates/hot/vm_with_cinder.yaml': { ...SERVER, network: 'base' },
  'heat-templates/hot/F20/WordPress_2_Instances.yaml': {
    key_name: 'key',
    image_id: 'fedora',
    instance_type: 'm1.tiny',
  },
  'heat-templates/hot/resource_group/server_with_volumes.yaml': { key_name: 'key', image_id: 'cirros' },
  'heat-templates/hot/software-config/example-templates/example-cloud-init.yaml': SERVER,
  'heat-templates/hot/servers_in_new_neutron_net.yaml': {
    ...SERVER,
    public_net: 'public',
    private_net_name: 'inner',
    private_net_cidr: '10.9.0.0/24',
    private_net_gateway: '10.9.0.1',
    private_net_pool_start: '10.9.0.10',
    private_net_pool_end: '10.9.0.99',
  },
  'nectar/server_with_new_volume.yaml': NECTAR,
  'nectar/cloud_init.yaml': NECTAR,
  'syseleven/networks/2.two-networks.yaml': { public_network: 'public' },
  'syseleven/lamp-single-server/example.yaml': { key_name: 'key', image: 'cirros', public_network: 'public' },
  'onap-demo/heat/OAM-Network/network.yaml': {},
  'tripleo-mitaka/network/ports/external.yaml': { ExternalNetName: 'base' },
};

/** What the templates expect a project to have: a key pair, and one network. */
const BASE = {
  resources: {
    key: { type: 'OS::Nova::KeyPair', properties: { name: 'key' } },
    network: { type: 'OS::Neutron::Net', properties: { name: 'base' } },
    subnet: {
      type: 'OS::Neutron::Subnet',
      properties: { network: { get_resource: 'network' }, cidr: '10.8.0.0/24' },
    },
  },
};

describeWithCorpus("other people's templates", () => {
  test.each(Object.entries(TEMPLATES))('%s comes up and goes down unmodified', async (path, parameters) => {
    const project = await labProject();
    const shell = new Shell(project.env);
    await shell.ok('up', 'base', '-t', shell.write('base.yaml', BASE), '--yes');
    const before = await project.objects();

    const values = Object.entries(parameters).flatMap(([name, value]) => ['-P', `${name}=${value}`]);
    const inputs = ['-t', corpusPath('heat/templates', path), ...values];
    await shell.ok('up', 'theirs', ...inputs, '--yes');
    expect(await project.objects()).not.toEqual(before);
    expect((await shell.json('plan', 'theirs', ...inputs)).changes).toEqual([]);

    await shell.ok('down', 'theirs', '--yes');
    expect(await project.objects()).toEqual(before);
    await shell.ok('down', 'base', '--yes');
  });
});
