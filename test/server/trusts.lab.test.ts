import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { openConnector, readCloudSettings } from '../../src/openstack/index.ts';
import { DEFAULT_CONFIG, startServer } from '../../src/server/index.ts';
import { memoryStorage } from '../../src/store/index.ts';
import { labProject } from '../support/project.ts';
import { Client, hot } from './support.ts';

const PATIENTLY = { timeout: 120_000, interval: 250 };

const template = hot({
  resources: {
    slow: { type: 'OS::Heat::TestResource', properties: { action_wait_secs: { create: 10 } } },
    net: { type: 'OS::Neutron::Net', depends_on: 'slow' },
  },
});

test("a real Keystone's trust carries work past a revoked token, and follows the stack's owner", async () => {
  const project = await labProject();
  const { keystone } = project.admin;
  const { credentials, ...cloud } = readCloudSettings({ env: project.env });
  const password = randomUUID();
  const newUser = async () => {
    const { user } = await keystone.post(['users'], { user: { name: `test-${randomUUID()}`, password } });
    onTestFinished(() => keystone.delete(['users', user.id]));
    return { id: user.id };
  };
  const [trustee, colleague] = [await newUser(), await newUser()];
  const [role] = await keystone.list(['roles'], 'roles', { query: { name: 'member' } });
  await keystone.put(['projects', project.id, 'users', colleague.id, 'roles', role.id], undefined);

  const warnings: object[] = [];
  const note = (facts: object) => warnings.push(facts);
  const options = {
    config: { ...DEFAULT_CONFIG, port: 0, cloud, trustee: { user: trustee, password }, settleSeconds: 0 },
    storage: await memoryStorage(),
    log: { info() {}, warn: note, error: note },
  };
  let server = await startServer(options);
  onTestFinished(() => server.close());
  const connector = await openConnector(cloud);
  const logIn = async (as) =>
    new Client(() => `${server.url}/v1/${project.id}`, (await connector.logIn(as)).id);
  const trusts = async () =>
    (await keystone.list(['OS-TRUST', 'trusts'], 'trusts')).filter(
      ({ project_id }) => project_id === project.id,
    );
  const trustors = async () => (await trusts()).map(({ trustor_user_id }) => trustor_user_id);

  const owner = await logIn(credentials);
  const path = await owner.begin('web', template);
  await expect.poll(trustors, PATIENTLY).toEqual([project.cloud.identity.userId]);
  await server.close();
  const headers = { 'x-auth-token': owner.token, 'x-subject-token': owner.token };
  expect((await fetch(`${connector.authUrl}/auth/tokens`, { method: 'DELETE', headers })).status).toBe(204);
  server = await startServer(options);

  const other = await logIn({ method: 'password', user: colleague, password, project: { id: project.id } });
  expect((await owner.send('GET', path)).status).toBe(401);
  expect((await other.settled(path)).stack_status).toBe('CREATE_COMPLETE');
  expect((await project.objects()).networks).toHaveLength(1);

  await other.send('PATCH', path, {});
  await expect.poll(trustors, PATIENTLY).toEqual([colleague.id]);
  await keystone.delete(['OS-TRUST', 'trusts', (await trusts())[0].id]);
  await other.send('PATCH', path, {});
  expect((await other.settled(path)).stack_status).toBe('UPDATE_COMPLETE');
  await expect.poll(trustors, PATIENTLY).toEqual([colleague.id]);

  await other.send('DELETE', path);
  expect((await other.settled(path)).stack_status).toBe('DELETE_COMPLETE');
  await expect.poll(trustors, PATIENTLY).toEqual([]);
  expect(await project.objects()).toEqual({});
  expect(warnings).toEqual([]);
});
