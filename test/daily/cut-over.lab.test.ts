import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { openConnector, readCloudSettings } from '../../src/openstack/index.ts';
import { attr, ref, resource } from '../catalogue/table.ts';
import { agent } from '../guests/agents.ts';
import { Client, hot } from '../server/support.ts';
import { checkout, Shell } from '../support/cli.ts';
import { labProject } from '../support/project.ts';

/** Follows docs/replacing-heat.md. It stops the lab's Heat for a minute or two, so run nothing else beside it. */

const HEAT = 'http://127.0.0.1:18004';
const HEATS_PROCESSES = ['heat-engine', 'heat-api', 'heat-api-cfn'];
const PATIENTLY = { timeout: 180_000, interval: 1000 };
const PASSWORD = 'correct horse';

const run = promisify(execFile);
const lab = (...args) => run(join(checkout, 'tools/openstack-lab/openstack-lab'), args, { cwd: checkout });
const outputs = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
const server = (more = {}) =>
  resource('OS::Nova::Server', {
    image: 'cirros',
    flavor: 'm1.nano',
    networks: [{ allocate_network: 'none' }],
    ...more,
  });

const SCALING = {
  resources: {
    group: resource('OS::Heat::AutoScalingGroup', { min_size: 1, max_size: 3, resource: server() }),
    grow: resource('OS::Heat::ScalingPolicy', {
      auto_scaling_group_id: ref('group'),
      adjustment_type: 'change_in_capacity',
      scaling_adjustment: 1,
    }),
  },
  outputs: outputs({ alarm: attr('grow', 'alarm_url') }),
};

const DEPLOYING = {
  parameters: { version: { type: 'string', default: 'one' } },
  resources: {
    server: server({ user_data_format: 'SOFTWARE_CONFIG' }),
    config: resource('OS::Heat::SoftwareConfig', {
      config: 'echo "running $version"',
      inputs: [{ name: 'version' }],
    }),
    deployment: resource('OS::Heat::SoftwareDeployment', {
      server: ref('server'),
      config: ref('config'),
      input_values: { version: { get_param: 'version' } },
    }),
  },
  outputs: outputs({ said: attr('deployment', 'deploy_stdout') }),
};

/** One resource for each other kind of credential that Heat gives out. */
const CREDENTIALS = {
  resources: {
    signed: resource('AWS::CloudFormation::WaitConditionHandle'),
    token: resource('OS::Heat::WaitConditionHandle'),
    swift: resource('OS::Heat::WaitConditionHandle', { signal_transport: 'TEMP_URL_SIGNAL' }),
    machine: resource('OS::Heat::DeployedServer', { software_config_transport: 'POLL_SERVER_HEAT' }),
    user: resource('AWS::IAM::User'),
    key: resource('AWS::IAM::AccessKey', { UserName: ref('user') }),
    described: { ...resource('OS::Heat::None'), metadata: { role: 'web' } },
  },
  outputs: outputs({
    signed: ref('signed'),
    token: attr('token', 'token'),
    endpoint: attr('token', 'endpoint'),
    swift: attr('swift', 'signal'),
    access: ref('key'),
    secret: attr('key', 'SecretAccessKey'),
  }),
};

const HIDDEN = {
  parameters: { password: { type: 'string', hidden: true } },
  resources: { server: server({ metadata: { password: { get_param: 'password' } } }) },
};

const FAILING = {
  parameters: { fail: { type: 'boolean' } },
  resources: {
    net: resource('OS::Neutron::Net'),
    broken: { ...resource('OS::Heat::TestResource', { fail: { get_param: 'fail' } }), depends_on: 'net' },
    unreached: {
      ...resource('OS::Neutron::Subnet', { network: ref('net'), cidr: '10.0.0.0/24' }),
      depends_on: 'broken',
    },
  },
};

/** A project, with a client that knows only Heat's address. */
async function tenant() {
  const project = await labProject();
  const { credentials, ...cloud } = readCloudSettings({ env: project.env });
  const { id: token } = await (await openConnector(cloud)).logIn(credentials);
  const client = new Client(() => `${HEAT}/v1/${project.id}`, token);
  const paths = [];
  const show = async (path) => (await client.get(path)).stack;
  const reaches = (path, status) =>
    expect.poll(async () => (await show(path)).stack_status, PATIENTLY).toBe(status);
  const ask = async (method, path, body?) => {
    const { status, text } = await client.send(method, path, body);
    expect(status, text).toBeLessThan(300);
  };
  // By then Heat is back, with its own records of the stacks.
  onTestFinished(async () => {
    for (const path of paths) await client.send('DELETE', path);
    for (const path of paths)
      await expect.poll(async () => (await show(path)).stack_status, PATIENTLY).not.toMatch(/PROGRESS/);
  }, 300_000);
  return {
    ...project,
    client,
    paths,
    show,
    reaches,
    ask,
    async create(name, template, parameters = {}) {
      const path = await client.begin(name, hot(template), { parameters });
      paths.push(path);
      return path;
    },
    outputs: async (path) =>
      Object.fromEntries((await show(path)).outputs.map((one) => [one.output_key, one.output_value])),
    metadata: async (path, name) => (await client.get(`${path}/resources/${name}/metadata`)).metadata,
    /** All that a tenant would notice a change in, but for what a run has yet to do. */
    async view(path) {
      const { id, stack_status, stack_status_reason, creation_time } = await show(path);
      const { resources } = await client.get(`${path}/resources`);
      const { events } = await client.get(`${path}/events`);
      const { snapshots } = await client.get(`${path}/snapshots`);
      return {
        stack: [id, stack_status, stack_status.endsWith('FAILED') && stack_status_reason, creation_time],
        resources: resources.map((one) => `${one.resource_name} ${one.resource_status}`).sort(),
        events: events
          .filter(({ resource_status }) => !resource_status.startsWith('ADOPT'))
          .map(
            (one) =>
              `${one.event_time} ${one.resource_name} ${one.resource_status} ${one.resource_status_reason}`,
          ),
        snapshots: snapshots.map((one) => `${one.id} ${one.name} ${one.status}`),
      };
    },
  };
}

/** Calls `collect` until there is a config for `version`, runs it, and signals. */
async function runDeployment(collect, version) {
  const pending = async () => {
    const { deployments = [] } = await collect();
    return deployments
      .map(({ config, inputs }) => ({
        config,
        inputs: Object.fromEntries(inputs.map(({ name, value }) => [name, value])),
      }))
      .find(({ inputs }) => inputs.version === version);
  };
  await expect.poll(pending, PATIENTLY).toBeDefined();
  const { config, inputs } = await pending();
  const { stdout } = await run('/bin/sh', ['-c', config], { env: inputs });
  expect(await signal(inputs.deploy_signal_id, { deploy_stdout: stdout, deploy_status_code: 0 })).toBe(200);
}

/** Reads its own metadata as a guest with the transport POLL_SERVER_HEAT does. */
async function pollAs({ auth_url, user_id, password, project_id, stack_id, resource_name }) {
  const { credentials, ...cloud } = readCloudSettings({
    env: { OS_AUTH_URL: auth_url, OS_USER_ID: user_id, OS_PASSWORD: password, OS_PROJECT_ID: project_id },
  });
  const { id: token } = await (await openConnector(cloud)).logIn(credentials);
  const client = new Client(() => `${HEAT}/v1/${project_id}`, token);
  return (await client.get(`/stacks/${stack_id}/resources/${resource_name}/metadata`)).metadata;
}

async function signal(url, body, method = 'POST', headers = {}) {
  const all = { 'content-type': 'application/json', connection: 'close', ...headers };
  return (await fetch(url, { method, headers: all, body: JSON.stringify(body) })).status;
}

/** What the projects have in every service, and in Keystone's stack domain. */
async function holdings(tenants, userProjects) {
  const { keystone } = tenants[0].admin;
  const isOurs = (id) => userProjects.includes(id) || tenants.some((one) => one.id === id);
  const all = {
    trusts: (await keystone.list(['OS-TRUST', 'trusts'], 'trusts')).filter(({ project_id }) =>
      isOurs(project_id),
    ),
    projects: (await keystone.list(['projects'], 'projects')).filter(({ id }) => userProjects.includes(id)),
    users: (await keystone.list(['users'], 'users')).filter(({ default_project_id }) =>
      isOurs(default_project_id),
    ),
    keyPairs: (await keystone.list(['credentials'], 'credentials')).filter(({ project_id }) =>
      isOurs(project_id),
    ),
    containers: [],
    images: [],
    objects: [],
  };
  for (const { id, cloud, objects } of tenants) {
    all.containers.push(...(await cloud.swift.names([])));
    all.images.push(...(await cloud.image.list(['images'], 'images', { query: { owner: id } })));
    all.objects.push(...Object.values(await objects()).flat());
  }
  return Object.fromEntries(
    Object.entries(all).map(([kind, found]) => [kind, found.map((one) => one.id ?? one).sort()]),
  );
}

test('Hearth takes the place of Heat, and no tenant notices', { timeout: 900_000 }, async () => {
  const tenants = [await tenant(), await tenant()];
  const [shop, bank] = tenants;
  const scaling = await shop.create('scaling', SCALING);
  const deploying = await shop.create('deploying', DEPLOYING);
  const credentials = await shop.create('credentials', CREDENTIALS);
  const hidden = await bank.create('hidden', HIDDEN, { password: PASSWORD });
  const failed = await bank.create('failed', FAILING, { fail: true });
  const suspended = await bank.create('suspended', { resources: { server: server() } });

  const agentSettings = async () => (await shop.metadata(deploying, 'server'))['os-collect-config']?.cfn;
  await expect.poll(agentSettings, PATIENTLY).toBeDefined();
  const cfn = await agentSettings();
  // Heat 24's default policy refuses every guest on the CFN API, so this first config is read as a member.
  await runDeployment(() => shop.metadata(deploying, 'server'), 'one');
  for (const path of shop.paths) await shop.reaches(path, 'CREATE_COMPLETE');
  for (const path of [hidden, suspended]) await bank.reaches(path, 'CREATE_COMPLETE');
  await bank.ask('POST', `${hidden}/snapshots`, { name: 'before' });
  await bank.ask('POST', `${suspended}/actions`, { suspend: null });
  await bank.reaches(hidden, 'SNAPSHOT_COMPLETE');
  await bank.reaches(suspended, 'SUSPEND_COMPLETE');
  await bank.reaches(failed, 'CREATE_FAILED');

  const { alarm } = await shop.outputs(scaling);
  const given = await shop.outputs(credentials);
  const login = (await shop.metadata(credentials, 'machine'))['os-collect-config'].heat;
  const onEach = (read) => Promise.all(tenants.flatMap((one) => one.paths.map((path) => read(one, path))));
  const views = () => onEach((one, path) => one.view(path));
  const inHeat = await views();
  const userProjects = await onEach(async (one, path) => (await one.show(path)).stack_user_project_id);
  const before = await holdings(tenants, userProjects);
  expect(Object.values(before).filter((ids) => ids.length === 0)).toEqual([]);
  const [shopsServers, banksServers] = [(await shop.objects()).servers, (await bank.objects()).servers];

  // Configure, rehearse, adopt, and swap the services.
  const { OS_CLIENT_CONFIG_FILE } = process.env;
  const operator = new Shell({ OS_CLIENT_CONFIG_FILE, OS_CLOUD: 'lab-admin' });
  const heatConf = join(dirname(OS_CLIENT_CONFIG_FILE), 'heat.conf');
  operator.write('service.yaml', (await operator.ok('serve', '--from-heat-conf', heatConf)).stdout);
  const adopt = async (...flags) => {
    const { stdout, stderr } = await operator.run(
      'adopt',
      '--from-heat',
      '--all-projects',
      '--config',
      'service.yaml',
      '--json',
      ...flags,
    );
    expect(stdout, stderr).not.toBe('');
    const isOurs = ({ projectId }) => tenants.some(({ id }) => id === projectId);
    const { adopted, refused } = JSON.parse(stdout);
    expect(refused.filter(isOurs)).toEqual([]);
    return Object.fromEntries(adopted.filter(isOurs).map((one) => [one.stack, one]));
  };
  const clean = { ties: [], warnings: [] };
  const report = {
    scaling: clean,
    deploying: clean,
    credentials: { ties: [] },
    hidden: clean,
    suspended: { ...clean, status: 'SUSPEND_COMPLETE' },
    failed: { status: 'CREATE_FAILED' },
  };
  expect(await adopt('--dry-run')).toMatchObject(report);
  expect(await holdings(tenants, userProjects)).toEqual(before);
  expect(await adopt('--yes')).toMatchObject(report);

  let hearth: ReturnType<Shell['start']> | undefined;
  const goBack = async () => {
    hearth?.child.kill('SIGTERM');
    await hearth?.result;
    await lab('start', ...HEATS_PROCESSES);
  };
  onTestFinished(goBack, 300_000);
  await lab('stop', ...HEATS_PROCESSES);
  hearth = operator.start('serve', '--config', 'service.yaml');
  await expect.poll(async () => (await fetch(`${HEAT}/readiness`)).status, PATIENTLY).toBe(200);
  expect((await shop.client.get('/build_info')).api.revision).toMatch(/^hearth /);
  expect(await views()).toEqual(inHeat);

  // No member has called yet, so these work through Heat's trusts.
  expect(await signal(alarm.replace('Signature=', 'Signature=A'), {})).toBe(403);
  expect(await signal(alarm, {})).toBe(200);
  await expect
    .poll(async () => (await shop.objects()).servers, PATIENTLY)
    .toHaveLength(shopsServers.length + 1);

  const success = { Status: 'SUCCESS', Reason: '', Data: 'late', UniqueId: '1' };
  expect(await signal(given.signed, success, 'PUT')).toBe(200);
  expect(await signal(given.endpoint, { data: 'late' }, 'POST', { 'x-auth-token': given.token })).toBe(200);
  expect(await signal(JSON.parse(given.swift).alarm_url, { data: 'late' }, 'PUT')).toBe(201);
  for (const handle of ['signed', 'token', 'swift'])
    expect(JSON.stringify(await shop.metadata(credentials, handle)), handle).toContain('late');
  expect((await pollAs(login))['os-collect-config'].heat).toEqual(login);
  const byKey = { ...cfn, access_key_id: given.access, secret_access_key: given.secret };
  expect(
    await agent('collect', 'cfn', { ...byKey, stack_name: 'credentials', path: 'described.Metadata' }),
  ).toEqual({ role: 'web' });

  await shop.ask('PATCH', deploying, { parameters: { version: 'two' } });
  await runDeployment(() => agent('collect', 'cfn', cfn), 'two');
  await shop.reaches(deploying, 'UPDATE_COMPLETE');
  expect(await shop.outputs(deploying)).toEqual({ said: 'running two\n' });
  expect(await agentSettings()).toEqual(cfn);

  await bank.ask('PATCH', hidden, {});
  await bank.ask('PATCH', failed, { parameters: { fail: false } });
  await bank.ask('POST', `${suspended}/actions`, { resume: null });
  for (const path of [hidden, failed]) await bank.reaches(path, 'UPDATE_COMPLETE');
  await bank.reaches(suspended, 'RESUME_COMPLETE');
  const banks = await bank.cloud.compute.list(['servers', 'detail'], 'servers');
  expect(banks.map(({ status }) => status)).toEqual(['ACTIVE', 'ACTIVE']);
  expect(banks.map(({ metadata }) => metadata.password)).toContain(PASSWORD);
  expect(await bank.objects()).toMatchObject({ servers: banksServers, subnets: [expect.anything()] });
  expect((await shop.objects()).servers).toEqual(expect.arrayContaining(shopsServers));

  await onEach((one, path) => one.ask('DELETE', path));
  await onEach((one, path) => one.reaches(path, 'DELETE_COMPLETE'));
  await expect
    .poll(
      async () => Object.entries(await holdings(tenants, userProjects)).filter(([, ids]) => ids.length > 0),
      PATIENTLY,
    )
    .toEqual([]);
  expect(await signal(alarm, {})).toBe(403);

  // The way back: Heat's own records are as it left them.
  await goBack();
  const withoutEvents = (all) => all.map(({ events, ...rest }) => rest);
  await expect.poll(async () => withoutEvents(await views()), PATIENTLY).toEqual(withoutEvents(inHeat));
});
