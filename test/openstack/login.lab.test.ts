import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { connect, readCloudSettings } from '../../src/openstack/index.ts';
import { networkTransport } from '../../src/openstack/network-transport.ts';
import { labProject } from '../support/project.ts';
import { failureOf } from './fake-cloud.ts';

const settings = () => readCloudSettings({ env: process.env });
const using = (variables) =>
  connect(readCloudSettings({ env: { OS_AUTH_URL: settings().authUrl, ...variables } }));

/** A login whose latest token the test can see. */
async function watchedLogin(login = settings()) {
  const network = await networkTransport(settings().connection);
  const tokens = [];
  const transport = async (request) => {
    const response = await network(request);
    if (response.headers['x-subject-token']) tokens.push(response.headers['x-subject-token']);
    return response;
  };
  return { cloud: await connect(login, { transport }), tokens, network };
}

it('refuses a wrong password', async () => {
  const { credentials } = settings();
  const failure = await failureOf(
    connect({ ...settings(), credentials: { ...credentials, password: 'wrong' } }),
  );
  expect(failure).toMatchObject({ code: 'login-failed', requestId: expect.stringMatching(/^req-/) });
});

it('logs in by application credential, by its id or its name', async () => {
  const { keystone, identity } = await connect(settings());
  const route = ['users', identity.userId, 'application_credentials'];
  const made = await keystone.post(route, { application_credential: { name: `login-${randomUUID()}` } });
  const { id, name, secret } = made.application_credential;
  onTestFinished(() => keystone.delete([...route, id]));

  for (const naming of [
    { OS_APPLICATION_CREDENTIAL_ID: id },
    { OS_APPLICATION_CREDENTIAL_NAME: name, OS_USERNAME: identity.userName },
  ]) {
    expect((await using({ ...naming, OS_APPLICATION_CREDENTIAL_SECRET: secret })).identity).toEqual(identity);
  }
});

it('logs in by token, with or without a project', async () => {
  const { cloud, tokens } = await watchedLogin();
  for (const scope of [{}, { OS_PROJECT_ID: cloud.identity.projectId }]) {
    const again = await using({ OS_TOKEN: tokens[0], ...scope });
    expect(again.identity).toEqual(cloud.identity);
    expect(await again.compute.list(['flavors'], 'flavors')).not.toEqual([]);
  }
  expect((await failureOf(using({ OS_TOKEN: 'nonsense' }))).code).toBe('login-failed');
});

it("logs in to a trust's project, by password or by token", async () => {
  const { keystone, identity } = await connect(settings());
  const trustee = await labProject();
  const { trust } = await keystone.post(['OS-TRUST', 'trusts'], {
    trust: {
      trustor_user_id: identity.userId,
      trustee_user_id: trustee.cloud.identity.userId,
      project_id: identity.projectId,
      roles: [{ name: 'member' }],
      impersonation: false,
    },
  });
  onTestFinished(() => keystone.delete(['OS-TRUST', 'trusts', trust.id]));
  const { tokens } = await watchedLogin(readCloudSettings({ env: trustee.env }));

  for (const proof of [{ ...trustee.env, OS_PROJECT_NAME: '' }, { OS_TOKEN: tokens[0] }]) {
    const cloud = await using({ ...proof, OS_TRUST_ID: trust.id });
    expect(cloud.identity.projectId).toBe(identity.projectId);
    expect(await cloud.network.list(['networks'], 'networks', { query: { name: 'private' } })).toHaveLength(
      1,
    );
  }
});

it('logs in again when its token is revoked', async () => {
  const { cloud, tokens, network } = await watchedLogin();
  const headers = { 'x-auth-token': tokens[0], 'x-subject-token': tokens[0] };
  await network({ method: 'DELETE', url: `${cloud.identity.authUrl}/auth/tokens`, headers });
  expect(await cloud.network.list(['networks'], 'networks')).not.toEqual([]);
  expect(tokens).toHaveLength(2);
});

it.each([
  ['compute', 'flavors', {}],
  ['image', 'images', {}],
  ['network', 'networks', { name: ['public', 'private', 'heat-net'] }],
])('pages through %s', async (service, key, filter) => {
  const cloud = await connect(settings());
  const ids = async (query) => (await cloud[service].list([key], key, { query })).map(({ id }) => id).sort();
  const all = await ids(filter);
  expect(all.length).toBeGreaterThan(1);
  expect(await ids({ ...filter, limit: 1 })).toEqual(all);
});
