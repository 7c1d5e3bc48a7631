import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { toPlain } from '../../src/document/index.ts';
import { readCloudSettings } from '../../src/openstack/index.ts';
import { corpusPath } from '../support/corpus.ts';
import { describeWithCorpus } from '../support/corpus-tests.ts';
import { labProject } from '../support/project.ts';
import { inputsOf, listeningStack } from './guest.ts';

const PUBLIC_KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f test';

/** A stack in a project whose only network is `ctlplane`. */
async function onControlPlane(file) {
  const { cloud, env } = await labProject();
  const { network } = await cloud.network.post(['networks'], { network: { name: 'ctlplane' } });
  await cloud.network.post(['subnets'], {
    subnet: { network_id: network.id, cidr: '192.0.2.0/24', ip_version: 4 },
  });
  await cloud.compute.post(['os-keypairs'], { keypair: { name: 'operator', public_key: PUBLIC_KEY } });
  onTestFinished(async () => {
    await cloud.compute.delete(['os-keypairs', 'operator']);
    await cloud.network.delete(['networks', network.id]);
  }, 120_000);

  const stack = await listeningStack({ settings: readCloudSettings({ env }) });
  const template = readFileSync(corpusPath('heat/tripleo/merged', file), 'utf8');
  const serverOf = async (address) =>
    (await cloud.compute.get(['servers', await stack.idOf(address)])).server;
  return {
    ...stack,
    deploy: (parameters) =>
      stack.world.up(stack.name, template, {
        parameters: { Flavor: 'm1.nano', KeyName: 'operator', ...parameters },
      }),
    addressOf: async (address) => (await serverOf(address)).addresses.ctlplane[0].addr,
    /** What the server's agent is told at boot. */
    async agentOf(address) {
      const { name } = await stack.until(() => serverOf(address).catch(() => undefined));
      return stack.settingsOf(name);
    },
    servers: () => cloud.compute.list(['servers'], 'servers'),
  };
}

describeWithCorpus("TripleO's templates, unmodified", () => {
  test("the overcloud's launch configurations tell each guest the servers' addresses", async () => {
    const stack = await onControlPlane('seed000/overcloud.yaml');
    const { warnings } = await stack.deploy({ NovaImage: 'cirros', notcomputeImage: 'fedora' });
    expect(warnings.filter(({ message }) => /no (image|flavor) "0"/.test(message))).toHaveLength(4);
    const [controller, compute] = [
      await stack.addressOf('notcompute'),
      await stack.addressOf('NovaCompute0'),
    ];

    const expected = {
      notcompute: { 'controller-address': controller, neutron: { ovs: { local_ip: controller } } },
      NovaCompute0: { keystone: { host: controller }, neutron: { ovs: { local_ip: compute } } },
    };
    for (const [server, metadata] of Object.entries(expected)) {
      expect(toPlain(await stack.metadata(`${server}Config`))).toMatchObject(metadata);
      // The template gives no URL: the agent takes it from the file cfn-metadata-server.
      const cfn = { ...(await stack.agentOf(server)).cfn, metadata_url: `${stack.url}/v1/` };
      expect(await stack.collect({ cfn })).toMatchObject(metadata);
    }
    await stack.world.down(stack.name);
    expect(await stack.servers()).toEqual([]);
  });

  test('the undercloud is complete once its guest says so', async () => {
    const stack = await onControlPlane('seed001-after/undercloud-vm.yaml');
    const up = stack.deploy({ undercloudImage: 'cirros', PowerSSHPrivateKey: 'a key' });
    const settings = await Promise.race([stack.agentOf('undercloud'), up]);
    const { deployments } = await stack.until(async () => {
      const metadata = await stack.collect(settings);
      return metadata.deployments.length === 3 && metadata;
    });
    const nova = deployments.find(({ config }) => config.nova).config.nova;
    expect(nova.baremetal.virtual_power.ssh_key).toBe('a key');

    const main = deployments.find(({ config }) => config['completion-signal']);
    expect(main.config['controller-address']).toBe(await stack.addressOf('undercloud'));
    expect(main.config['completion-signal']).toBe(inputsOf(main).deploy_signal_id);
    expect(await stack.status()).toBe('CREATE_IN_PROGRESS');
    await stack.send('POST', main.config['completion-signal'], {});
    await up;
    expect(await stack.status()).toBe('CREATE_COMPLETE');
    await stack.world.down(stack.name);
    expect(await stack.servers()).toEqual([]);
  });
});
