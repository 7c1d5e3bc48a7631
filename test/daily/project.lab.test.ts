import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';
import { labProject } from '../support/project.ts';

const ref = (name) => ({ get_resource: name });
const param = (name) => ({ get_param: name });
const resource = (type, properties = {}) => ({ type: `OS::${type}`, properties });
const text = { type: 'string' };

const TEMPLATES = {
  'network.yaml': {
    parameters: { cidr: text },
    resources: {
      net: resource('Neutron::Net'),
      subnet: resource('Neutron::Subnet', { network: ref('net'), cidr: param('cidr') }),
    },
    outputs: { net: { value: ref('net') }, subnet: { value: ref('subnet') } },
  },
  'edge.yaml': {
    parameters: { subnet: text },
    resources: {
      router: resource('Neutron::Router'),
      link: resource('Neutron::RouterInterface', { router: ref('router'), subnet: param('subnet') }),
    },
  },
  'app.yaml': {
    parameters: { net: text, subnet: text, password: { ...text, hidden: true } },
    resources: {
      port: resource('Neutron::Port', { network: param('net'), fixed_ips: [{ subnet: param('subnet') }] }),
      server: resource('Nova::Server', {
        image: 'cirros',
        flavor: 'm1.tiny',
        networks: [{ port: ref('port') }],
        metadata: { password: param('password') },
      }),
    },
  },
};

function writeProject(shell, { cidr = '10.61.0.0/24', password = { env: 'PASSWORD' }, pin }) {
  const stacks = {
    network: { template: 'network.yaml', parameters: { cidr } },
    edge: { template: 'edge.yaml', parameters_from_stacks: { subnet: 'network/subnet' } },
    app: {
      template: 'app.yaml',
      parameters_from_stacks: { net: 'network/net', subnet: 'network/subnet' },
      secrets: { password },
    },
  };
  for (const [name, template] of Object.entries(TEMPLATES)) shell.write(name, template);
  shell.write('hearth.yaml', JSON.stringify({ stacks, targets: { lab: { project_id: pin } } }));
}

test('three linked stacks follow a new subnet range through one saved plan, and keep their server', async () => {
  const lab = await labProject();
  const shell = new Shell({ ...lab.env, PASSWORD: 'hush' });
  const applySaved = async (settings) => {
    writeProject(shell, { pin: lab.id, ...settings });
    await shell.ok('plan', '--out', 'all.plan');
    await shell.ok('up', '--plan', 'all.plan');
    return lab.objects();
  };
  try {
    const before = await applySaved({});
    shell.env.PASSWORD = undefined;
    const after = await applySaved({ cidr: '10.62.0.0/24' });

    const { networks, routers, servers } = before;
    expect(after).toMatchObject({ networks, routers, servers, subnets: [expect.any(String)] });
    const ports = await lab.cloud.network.list(['ports'], 'ports', { query: { network_id: networks[0] } });
    const used = ports.filter(({ device_id }) => [...routers, ...servers].includes(device_id));
    const inNewRange = { fixed_ips: [{ ip_address: expect.stringMatching(/^10\.62\./) }] };
    expect(used).toMatchObject([inNewRange, inNewRange]);
    await shell.ok('plan', '--exit-code');
  } finally {
    await shell.ok('down', '--yes');
  }
  expect(await lab.objects()).toEqual({});
}, 600_000);

test('a secret comes from Barbican by its name or its URL', async () => {
  const lab = await labProject(['member', 'creator']);
  const shell = new Shell(lab.env);
  const { keyManager } = lab.cloud;
  const body = { name: 'database', payload: 'hüsh\n', payload_content_type: 'text/plain' };
  const { secret_ref } = await keyManager.post(['secrets'], body);
  const stack = (barbican) => ({ template: 'echo.yaml', secrets: { password: { barbican } } });
  shell.write('echo.yaml', {
    parameters: { password: { ...text, hidden: true } },
    outputs: { said: { value: param('password') } },
  });
  try {
    shell.write('hearth.yaml', JSON.stringify({ stacks: { a: stack('database'), b: stack(secret_ref) } }));
    await shell.ok('up', '--yes');
    const said = await keyManager.get(['secrets', secret_ref.split('/').at(-1), 'payload'], {
      accept: 'text/plain',
      raw: true,
    });
    expect(said).toContain('hüsh');
    for (const key of ['a', 'b']) expect(await shell.json('outputs', key)).toEqual({ said });

    shell.write('hearth.yaml', JSON.stringify({ stacks: { a: stack('data%') } }));
    expect((await shell.run('up', '--yes')).stderr).toContain('Barbican has no secret "data%"');
  } finally {
    await keyManager.delete(['secrets', secret_ref.split('/').at(-1)]);
  }
});

test("a login to another project than the target's is refused by every command", async () => {
  const lab = await labProject();
  const shell = new Shell({ ...lab.env, PASSWORD: 'hush' });
  writeProject(shell, { pin: 'f'.repeat(32) });
  for (const command of ['plan', 'up --yes', 'down app --yes', 'outputs app', 'drift', 'list'])
    expect((await shell.run(...command.split(' '))).stderr, command).toContain('error[wrong-cloud]');
  expect(await lab.objects()).toEqual({});
});
