// A team that reviews every change as a plan: each commit is applied from a saved plan, with no other command.
import { expect, onTestFinished, test } from 'vitest';
import { net, param, ref, resource, volume } from '../stacks/stack.ts';
import { Shell } from '../support/cli.ts';
import { labProject } from '../support/project.ts';

const PASSWORD = 'from-the-command';
const strings = (...names) => Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
const passed = (...names) => Object.fromEntries(names.map((name) => [name, param(name)]));
const outputs = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));

const port = resource('Neutron::Port', {
  network: param('network'),
  fixed_ips: [{ subnet: param('subnet') }],
});
const server = (portId, properties) =>
  resource('Nova::Server', { flavor: 'm1.tiny', networks: [{ port: portId }], ...properties });
const storage = (serverId) => ({
  disk: volume(),
  attachment: resource('Cinder::VolumeAttachment', { instance_uuid: serverId, volume_id: ref('disk') }),
});

function templates({ isNested, legacy, members }) {
  const memberInputs = ['network', 'subnet', 'database', 'image'];
  const memberServer = { image: param('image'), metadata: passed('database') };
  return {
    'network.yaml': {
      parameters: strings('cidr'),
      resources: {
        net: net(),
        subnet: resource('Neutron::Subnet', { network: ref('net'), cidr: param('cidr') }),
        ...(legacy && { legacy: net() }),
      },
      outputs: outputs({ network: ref('net'), subnet: ref('subnet') }),
    },
    'data.yaml': {
      parameters: { ...strings('network', 'subnet'), password: { type: 'string', hidden: true } },
      resources: {
        port,
        server: server(ref('port'), { image: 'cirros', metadata: passed('password') }),
        ...(isNested
          ? { storage: { type: 'storage.yaml', properties: { server: ref('server') } } }
          : storage(ref('server'))),
      },
      outputs: outputs({ address: { get_attr: ['port', 'fixed_ips', 0, 'ip_address'] } }),
    },
    'web.yaml': {
      parameters: strings(...memberInputs),
      resources: {
        servers: resource('Heat::ResourceGroup', {
          ...members,
          resource_def: {
            type: 'member.yaml',
            properties: { name: 'web-%index%', ...passed(...memberInputs) },
          },
        }),
      },
    },
    'member.yaml': {
      parameters: strings('name', ...memberInputs),
      resources: {
        ...(isNested ? { nic: { type: 'nic.yaml', properties: passed('network', 'subnet') } } : { port }),
        server: server(isNested ? { get_attr: ['nic', 'id'] } : ref('port'), {
          ...memberServer,
          ...passed('name'),
        }),
      },
    },
    'storage.yaml': { parameters: strings('server'), resources: storage(param('server')) },
    'nic.yaml': {
      parameters: strings('network', 'subnet'),
      resources: { port },
      outputs: outputs({ id: ref('port') }),
    },
  };
}

function stacks({ cidr, image, isNested, dataKey, legacy }) {
  const links = { network: 'network/network', subnet: 'network/subnet' };
  const ifNested = (moves) => (isNested ? moves : []);
  return {
    network: { template: 'network.yaml', parameters: { cidr }, imports: legacy && { legacy } },
    [dataKey]: {
      template: 'data.yaml',
      renamed_from: dataKey === 'data' ? undefined : 'data',
      parameters_from_stacks: links,
      secrets: { password: { command: ['cat', 'password.txt'] } },
      moved: ifNested(['disk', 'attachment'].map((name) => ({ from: name, to: `storage/${name}` }))),
    },
    web: {
      template: 'web.yaml',
      parameters: { image },
      parameters_from_stacks: { ...links, database: `${dataKey}/address` },
      moved: ifNested([{ from: 'servers/*/port', to: 'servers/*/nic/port' }]),
    },
  };
}

test('six commits to three linked stacks replace only a subnet', async () => {
  const lab = await labProject();
  const { compute, network } = lab.cloud;
  const shell = new Shell(lab.env);
  onTestFinished(() => shell.run('down', '--yes'), 600_000);
  shell.write('password.txt', `${PASSWORD}\n`);

  const project = {};
  /** Applies the changes from a saved plan. Gives the plan's text, and what the cloud then has. */
  async function commit(changes) {
    Object.assign(project, changes);
    for (const [name, template] of Object.entries(templates(project))) shell.write(name, template);
    shell.write('hearth.yaml', JSON.stringify({ stacks: stacks(project) }));
    const { stdout: plan } = await shell.ok('plan', '--out', 'all.plan');
    const { stdout, stderr } = await shell.ok('up', '--plan', 'all.plan');
    expect(plan + stdout + stderr).not.toContain(PASSWORD);
    const servers = await compute.list(['servers', 'detail'], 'servers');
    const web = servers
      .filter(({ name }) => name.startsWith('web-'))
      .sort((a, b) => a.name.localeCompare(b.name));
    return { plan, objects: await lab.objects(), web, data: servers.find((one) => !web.includes(one)) };
  }
  const portOf = async ({ id }) => (await network.list(['ports'], 'ports', { query: { device_id: id } }))[0];
  const addressOf = async (one) => (await portOf(one)).fixed_ips.map(({ ip_address }) => ip_address).join();

  const first = await commit({
    cidr: '10.18.0.0/24',
    image: 'cirros',
    dataKey: 'data',
    members: { count: 3 },
  });
  expect(first.web.map(({ name }) => name)).toEqual(['web-0', 'web-1', 'web-2']);
  expect(first.data.metadata).toEqual({ password: PASSWORD });
  // Later plans and runs use the stored secret.
  shell.write('password.txt', '');

  const rebuilt = await commit({ image: 'fedora' });
  expect(rebuilt.plan).toContain('3 disks are erased');
  expect(rebuilt.objects).toEqual(first.objects);
  for (const { image } of rebuilt.web) expect(image.id).not.toBe(first.data.image.id);

  const ranged = await commit({ cidr: '10.19.0.0/24' });
  expect(ranged.objects).toEqual({ ...first.objects, subnets: [expect.any(String)] });
  for (const one of [ranged.data, ...ranged.web]) expect(await addressOf(one)).toMatch(/^10\.19\.0\.\d+$/);
  const database = await addressOf(ranged.data);
  for (const { metadata } of ranged.web) expect(metadata).toEqual({ database });

  const nested = await commit({ isNested: true });
  expect(nested.objects).toEqual(ranged.objects);
  expect(nested.data['os-extended-volumes:volumes_attached']).toMatchObject([
    { id: first.objects.volumes[0] },
  ]);

  expect((await commit({ dataKey: 'db' })).objects).toEqual(ranged.objects);
  expect((await shell.json('list')).map(({ name }) => name).sort()).toEqual(['db', 'network', 'web']);

  const legacy = (await network.post(['networks'], { network: { name: 'legacy' } })).network.id;
  const imported = await commit({ legacy });
  expect(imported.objects).toEqual({
    ...ranged.objects,
    networks: [...first.objects.networks, legacy].sort(),
  });

  const [, middle] = first.web;
  const middlePort = await portOf(middle);
  const shrunk = await commit({ members: { count: 2, removal_policies: [{ resource_list: ['1'] }] } });
  expect(shrunk.plan).toContain('1 server is deleted: web:servers/1/server');
  expect(shrunk.objects).toEqual({
    ...imported.objects,
    servers: first.objects.servers.filter((id) => id !== middle.id),
    ports: first.objects.ports.filter((id) => id !== middlePort.id),
  });

  await shell.ok('plan', '--exit-code');
  await shell.ok('drift');
  await shell.ok('down', '--yes');
  expect(await lab.objects()).toEqual({});
}, 1_800_000);
