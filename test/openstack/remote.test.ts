import { expect, test } from 'vitest';
import { connect, openConnector, passwordSettings } from '../../src/openstack/index.ts';
import { createSandbox } from '../../src/sandbox/index.ts';
import { errorsOf } from '../support/world.ts';

const entry = (type, regions) => ({
  type,
  endpoints: regions.map((region) => ({
    interface: 'public',
    region,
    url: `http://${type}.${region}.invalid/v1`,
  })),
});

/** The sandbox, with Barbican and two regions' orchestration services added. Nothing reaches the network. */
function cloudWith(secret) {
  const sandbox = createSandbox({ pace: 0 });
  const hosts = [];
  const answer = (body) => ({ status: 200, headers: {}, body: JSON.stringify(body) });
  async function transport(request) {
    const { hostname } = new URL(request.url);
    hosts.push(hostname);
    if (hostname.startsWith('key-manager')) return answer(secret);
    if (hostname.startsWith('orchestration')) return answer({ hostname });
    const response = await sandbox.transport(request);
    if (!request.url.endsWith('/auth/tokens')) return response;
    const body = JSON.parse(response.body);
    body.token.catalog.push(
      entry('orchestration', ['RegionOne', 'two']),
      entry('key-manager', ['RegionOne']),
    );
    return { ...response, body: JSON.stringify(body) };
  }
  return { settings: passwordSettings(sandbox.login), transport, hosts };
}

test("another region's orchestration service comes from the catalog", async () => {
  const { settings, transport } = cloudWith({});
  const { remotes } = await connect(settings, { transport });
  expect(remotes.regions).toEqual(['RegionOne', 'two']);
  expect(await (await remotes.orchestration('two')).get(['stacks'])).toEqual({
    hostname: 'orchestration.two.invalid',
  });
});

test("a service does not call a Keystone that a user's secret names", async () => {
  const auth = { auth_url: 'http://elsewhere.invalid/v3', username: 'u', password: 'hush-hush' };
  const { settings, transport, hosts } = cloudWith({ auth_type: 'password', auth });
  const connector = await openConnector(settings, { transport });
  const { remotes } = connector.cloud(
    await connector.logIn(settings.credentials),
    async () => settings.credentials,
  );
  const [error] = await errorsOf(remotes.orchestration(undefined, 'id'));
  expect(error.message).toContain('another cloud');
  expect(hosts).not.toContain('elsewhere.invalid');
});

test('a secret that is no login is refused without being quoted', async () => {
  const { settings, transport } = cloudWith({ auth: { password: 'hush-hush' } });
  const { remotes } = await connect(settings, { transport });
  const [error] = await errorsOf(remotes.orchestration(undefined, 'id'));
  expect(error.message).toBe('The login in the secret id has no "auth_url" under "auth".');
});
