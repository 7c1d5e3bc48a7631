import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { connect, openConnector, readCloudSettings } from '../../src/openstack/index.ts';
import { DEFAULT_CONFIG, startServer } from '../../src/server/index.ts';
import { memoryStorage } from '../../src/store/index.ts';
import { Client, hot } from '../server/support.ts';
import { ref } from '../stacks/stack.ts';
import { heat, inputsOf } from './guest.ts';

/** A domain of the test's own, with an administrator. */
async function makeDomain() {
  const { keystone } = await connect(readCloudSettings({ cloud: 'lab-admin', env: process.env }));
  const [name, password] = [`guests-${randomUUID().slice(0, 8)}`, randomUUID()];
  const { domain } = await keystone.post(['domains'], { domain: { name } });
  onTestFinished(async () => {
    await keystone.patch(['domains', domain.id], { domain: { enabled: false } });
    await keystone.delete(['domains', domain.id]);
  }, 120_000);
  const { user } = await keystone.post(['users'], { user: { name, password, domain_id: domain.id } });
  const [admin] = await keystone.list(['roles'], 'roles', { query: { name: 'admin' } });
  await keystone.put(['domains', domain.id, 'users', user.id, 'roles', admin.id], undefined);
  const names = async (kind) =>
    (await keystone.list([kind], kind, { query: { domain_id: domain.id } })).map((one) => one.name);
  return {
    config: { domain: { name }, user: name, password, role: 'heat_stack_user' },
    guests: async () =>
      [...(await names('users')), ...(await names('projects'))].filter((other) => other !== name),
  };
}

test('guests that log in to Keystone reach their own resource only, and their users go with the stack', async () => {
  const domain = await makeDomain();
  const { credentials, ...cloud } = readCloudSettings({ env: process.env });
  const server = await startServer({
    config: { ...DEFAULT_CONFIG, port: 0, cloud, stackDomain: domain.config },
    storage: await memoryStorage(),
    log: { info() {}, warn() {}, error: console.error },
  });
  onTestFinished(() => server.close());
  const connector = await openConnector(cloud);
  const clientOf = ({ id, project }) => new Client(() => `${server.url}/v1/${project.id}`, id);
  const guestOf = async ({ user_id, password, project_id }) =>
    clientOf(
      await connector.logIn({
        method: 'password',
        user: { id: user_id },
        password,
        project: { id: project_id },
      }),
    );
  const member = clientOf(await connector.logIn(credentials));

  const resources = {
    machine: heat('DeployedServer', { software_config_transport: 'POLL_SERVER_HEAT' }),
    deploy: heat('SoftwareDeployment', { server: ref('machine'), signal_transport: 'HEAT_SIGNAL' }),
  };
  const stack = await member.begin('logins', hot({ resources }));
  const machine = `${stack}/resources/machine`;
  while (!(await member.get(`${machine}/metadata`)).metadata.deployments?.length) await setTimeout(200);
  const { attributes, physical_resource_id } = (await member.get(machine)).resource;
  const settings = attributes.os_collect_config.heat;
  expect(settings).toMatchObject({
    auth_url: connector.authUrl,
    stack_id: stack.slice('/stacks/'.length),
    resource_name: 'machine',
  });

  const collector = await guestOf(settings);
  const { deployments } = (await collector.get(`${machine}/metadata`)).metadata;
  expect((await collector.get(`/software_deployments/metadata/${physical_resource_id}`)).metadata).toEqual(
    deployments,
  );
  const signal = `${stack}/resources/deploy/signal`;
  const beyond = [
    ['POST', signal],
    ['GET', stack],
    ['DELETE', stack],
    ['POST', '/stacks'],
    ['GET', '/software_deployments/metadata/other'],
  ];
  for (const request of beyond)
    expect((await collector.send(...request)).status, request.join(' ')).toBe(403);

  const { deploy_user_id, deploy_password, deploy_project_id } = inputsOf(deployments[0]);
  const notifier = await guestOf({
    user_id: deploy_user_id,
    password: deploy_password,
    project_id: deploy_project_id,
  });
  expect((await notifier.send('GET', `${machine}/metadata`)).status).toBe(403);
  expect((await notifier.send('POST', signal, { deploy_status_code: 0 })).status).toBe(200);
  expect((await member.settled(stack)).stack_status).toBe('CREATE_COMPLETE');

  expect(await domain.guests()).toHaveLength(4);
  await member.send('DELETE', stack);
  expect((await member.settled(stack)).stack_status).toBe('DELETE_COMPLETE');
  expect(await domain.guests()).toEqual([]);
});
