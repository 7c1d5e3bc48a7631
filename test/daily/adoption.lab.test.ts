import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { unlessMissing } from '../../src/openstack/index.ts';
import { attr, ref, resource } from '../catalogue/table.ts';
import { startService } from '../server/process.ts';
import { Shell } from '../support/cli.ts';
import { labProject } from '../support/project.ts';
import { SAMPLE_STACK, SECRET } from './sample-stack.ts';

/** The stock client, in a project of its own. It talks to the real Heat unless it is given another address. */
async function tenant() {
  const project = await labProject();
  const shell = new Shell({ ...project.env, SECRET });
  const client =
    (env) =>
    async (...args) => {
      const options = { cwd: shell.folder, env: { PATH: process.env.PATH, ...env } };
      return (await promisify(execFile)('openstack', args, options)).stdout;
    };
  const openstack = client(project.env);
  const stack = (...args) => openstack('stack', ...args);
  return {
    ...project,
    shell,
    stack,
    async at(url) {
      const token = (await openstack('token', 'issue', '-f', 'value', '-c', 'id')).trim();
      const direct = client({
        OS_AUTH_TYPE: 'admin_token',
        OS_TOKEN: token,
        OS_ENDPOINT: `${url}/v1/${project.id}`,
      });
      return (...args) => direct('stack', ...args);
    },
    async create(name, ...args) {
      onTestFinished(() => stack('delete', '--yes', '--wait', name).then(() => {}), 300_000);
      await stack('create', '--wait', '--poll', '1', ...args, name);
    },
  };
}

async function shownBy(stack, name) {
  const shown = JSON.parse(await stack('show', name, '-f', 'json'));
  return {
    ...shown,
    outputs: Object.fromEntries(shown.outputs.map((one) => [one.output_key, one.output_value])),
  };
}

test("Heat's nested stack is adopted with no change, and is then updated in place", async () => {
  const { shell, stack, create, cloud, objects } = await tenant();
  for (const [name, content] of Object.entries(SAMPLE_STACK)) shell.write(name, content);
  await create('sample', '-t', 'sample.yaml', '--parameter', `secret=${SECRET}`);
  // Heat remembers a removed index after the list has forgotten it.
  for (const removed of ['1', ''])
    await stack('update', '--wait', '--existing', '--parameter', `removed=${removed}`, 'sample');
  const [heats, before] = [await shownBy(stack, 'sample'), await objects()];
  expect(Object.keys(heats.outputs.ports).sort()).toEqual(['0', '2', '3']);

  const { stderr } = await shell.ok(
    'adopt',
    'sample',
    '--from-heat',
    '--parameter-env',
    'secret=SECRET',
    '--yes',
    '--debug',
  );
  expect(
    stderr
      .split('\n')
      .filter((line) => /\b(POST|PUT|PATCH|DELETE) /.test(line) && !line.includes('/auth/tokens')),
  ).toEqual([]);
  expect(stderr).not.toContain('warning[');
  const own = ['sample', '-t', 'sample.yaml', '--parameter-env', 'secret=SECRET'];
  expect((await shell.json('plan', ...own)).changes).toEqual([]);
  expect((await shell.json('plan', 'sample', '--existing')).changes).toEqual([]);
  expect(await shell.json('outputs', 'sample')).toEqual(heats.outputs);
  expect((await shell.json('drift', 'sample')).drifted).toEqual([]);

  const { changes } = await shell.json('up', ...own, '-P', 'tier=second', '--yes');
  expect(changes.map(({ resource: address, action }) => `${action} ${address}`).sort()).toEqual([
    'update node',
    'update node/server',
    'update node/volume',
  ]);
  expect(await objects()).toEqual(before);
  expect(await shell.json('outputs', 'sample')).toEqual(heats.outputs);
  expect((await cloud.compute.get(['servers', heats.outputs.node.server])).server.metadata).toEqual({
    tier: 'second',
  });

  await shell.ok('down', 'sample', '--yes');
  expect(await objects()).toEqual({});
});

test("a new stack is refused while the project's Heat has one of its name", async () => {
  const [ours, theirs] = [await tenant(), await tenant()];
  for (const { shell } of [ours, theirs])
    shell.write('one.yaml', { resources: { one: resource('OS::Heat::None') } });
  await ours.create('web', '-t', 'one.yaml');

  expect((await ours.shell.run('up', 'web', '-t', 'one.yaml', '--yes')).stderr).toMatch(
    /error\[exists-in-heat\].*hearth adopt web/s,
  );
  await ours.shell.ok('plan', 'Web', '-t', 'one.yaml');
  await theirs.shell.ok('plan', 'web', '-t', 'one.yaml');
  const operator = new Shell({
    OS_CLIENT_CONFIG_FILE: process.env.OS_CLIENT_CONFIG_FILE,
    OS_CLOUD: 'lab-admin',
  });
  operator.write('one.yaml', {});
  await operator.ok('plan', 'web', '-t', 'one.yaml');

  await ours.shell.ok('adopt', 'web', '--from-heat', '--yes');
  await ours.shell.ok('up', 'web', '-t', 'one.yaml', '--yes');
});

test('what still leads to Heat is named', async () => {
  const { shell, create } = await tenant();
  const resources = {
    handle: resource('OS::Heat::WaitConditionHandle'),
    group: resource('OS::Heat::AutoScalingGroup', {
      min_size: 2,
      max_size: 3,
      resource: resource('OS::Heat::RandomString'),
    }),
    policy: resource('OS::Heat::ScalingPolicy', {
      auto_scaling_group_id: ref('group'),
      adjustment_type: 'change_in_capacity',
      scaling_adjustment: 1,
    }),
  };
  await create(
    'tied',
    '-t',
    shell.write('tied.yaml', { resources, outputs: { words: { value: attr('group', 'outputs', 'value') } } }),
  );

  const { ties, warnings } = await shell.json('adopt', 'tied', '--from-heat', '--yes');
  expect(ties.map((tie) => tie.resource).sort()).toEqual(['handle', 'policy']);
  expect(warnings).toEqual([]);
});

test('after a cut-over, each project sees its own stacks through the service, with their ids', async () => {
  const tenants = [await tenant(), await tenant()];
  const template = {
    parameters: { label: { type: 'string' }, secret: { type: 'string', hidden: true, default: 'own' } },
    resources: {
      net: resource('OS::Neutron::Net', { name: { get_param: 'label' } }),
      words: resource('OS::Heat::ResourceGroup', {
        count: 2,
        resource_def: resource('OS::Heat::RandomString'),
      }),
    },
    outputs: { net: { value: ref('net') }, words: { value: attr('words', 'value') } },
  };
  for (const { shell, create, id } of tenants)
    await create('same', '-t', shell.write('t.yaml', template), '--parameter', 'label=one', '--tags', id);
  const heats = await Promise.all(tenants.map(({ stack }) => shownBy(stack, 'same')));

  const { admin } = tenants[0];
  const operator = new Shell({
    OS_CLIENT_CONFIG_FILE: process.env.OS_CLIENT_CONFIG_FILE,
    OS_CLOUD: 'lab-admin',
  });
  const heatUrl = `http://127.0.0.1:18004/v1/${admin.identity.projectId}`;
  const cutOver = () => operator.json('adopt', '--heat-url', heatUrl, '--all-projects', '--yes');
  const ids = heats.map(({ id }) => id);
  expect((await cutOver()).adopted.map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
  expect(await cutOver()).toMatchObject({ adopted: [], refused: [] });

  const settings = {
    cloud: { auth_url: admin.identity.authUrl },
    service_user: { name: 'heat', password: 'secret', project: 'service' },
  };
  const { url } = await startService(
    operator,
    '--cfn-port',
    '0',
    '-c',
    operator.write('service.yaml', JSON.stringify(settings)),
  );
  for (const [index, { at, stack: heat, cloud, objects }] of tenants.entries()) {
    const stack = await at(url);
    const { id, tags, stack_owner, stack_status, creation_time, outputs } = heats[index];
    expect(JSON.parse(await stack('list', '-f', 'json')).map(({ ID }) => ID)).toEqual([id]);
    expect(await shownBy(stack, 'same')).toMatchObject({
      id,
      tags,
      stack_owner,
      stack_status,
      creation_time,
      outputs,
    });
    await expect(stack('show', ids[1 - index])).rejects.toThrow(/not found/i);

    await stack('update', '--wait', '--existing', '--parameter', 'label=two', 'same');
    expect((await cloud.network.get(['networks', outputs.net])).network.name).toBe('two');
    await stack('delete', '--yes', '--wait', 'same');
    expect(await objects()).toEqual({});
    expect(await shownBy(heat, 'same')).toMatchObject({ stack_status: 'CREATE_COMPLETE' });
  }
});

test('the Swift containers that Heat made for guests go with the adopted stack', async () => {
  const { shell, create, cloud } = await tenant();
  const polling = { software_config_transport: 'POLL_TEMP_URL' };
  const vm = {
    image: 'cirros',
    flavor: 'm1.nano',
    networks: [{ allocate_network: 'none' }],
    user_data_format: 'SOFTWARE_CONFIG',
  };
  shell.write('t.yaml', {
    resources: {
      one: { type: 'OS::Heat::SwiftSignalHandle' },
      two: { type: 'OS::Heat::SwiftSignalHandle' },
      vm: { type: 'OS::Nova::Server', properties: { ...vm, ...polling } },
      machine: { type: 'OS::Heat::DeployedServer', properties: polling },
    },
  });
  await create('guests', '-t', 't.yaml');
  const containers = async () => JSON.parse((await cloud.swift.send('GET', [])).data || '[]');
  const names = (await containers()).map(({ name }) => name);
  expect(names).toHaveLength(3);
  for (const container of names) {
    for (const { name } of JSON.parse((await cloud.swift.send('GET', [container])).data))
      if (name.startsWith('guests-one')) await cloud.swift.send('PUT', [container, name], { body: '{}' });
  }

  await shell.ok('adopt', 'guests', '--from-heat', '--yes');
  await shell.ok('down', 'guests', '--yes');
  for (const name of names) expect(await unlessMissing(cloud.swift.send('HEAD', [name]))).toBeUndefined();
});
