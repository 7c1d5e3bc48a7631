import { createHmac, randomUUID } from 'node:crypto';
import { createServer, request } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect, readCloudSettings } from '../../src/openstack/index.ts';
import { Shell } from '../support/cli.ts';
import { listen } from './fake-cloud.ts';
import { CLIENT, identityProvider, USER } from './identity-provider.ts';

const TOTP_KEY = { bytes: '12345678901234567890', base32: 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ' };

function passcode() {
  const step = Buffer.alloc(8);
  step.writeUInt32BE(Math.floor(Date.now() / 30_000), 4);
  const digest = createHmac('sha1', TOTP_KEY.bytes).update(step).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

/** A project of the test's own, and the means to put more in Keystone until the test ends. */
async function setUp() {
  const { keystone, identity } = await connect(readCloudSettings({ cloud: 'lab-admin', env: process.env }));
  const name = `test-${randomUUID().slice(0, 8)}`;
  async function make(kind, fields) {
    const made = (await keystone.post([`${kind}s`], { [kind]: fields }))[kind];
    onTestFinished(() => keystone.delete([`${kind}s`, made.id]));
    return made;
  }
  const project = await make('project', { name });
  const [role] = await keystone.list(['roles'], 'roles', { query: { name: 'member' } });
  const admit = (kind, { id }) =>
    keystone.put(['projects', project.id, kind, id, 'roles', role.id], undefined);
  const env = { OS_AUTH_URL: identity.authUrl, OS_PROJECT_NAME: name, OS_PROJECT_DOMAIN_ID: 'default' };
  return { keystone, name, project, make, admit, env };
}

const STOCK = 'openstack token issue -f json';
const HEARTH = 'hearth doctor --json';

/** Whom a command logged in as, and where. `undefined` if it could not. */
function loginIn({ stdout }) {
  const json = stdout.slice(stdout.indexOf('{'), stdout.lastIndexOf('}') + 1);
  const { user_id, project_id, login } = JSON.parse(json || '{}');
  return user_id
    ? { userId: user_id, projectId: project_id }
    : login && { userId: login.userId, projectId: login.projectId };
}

/** Runs both clients, each in a new home with the settings that `env` then gives, and expects them to agree. */
async function bothClients(env) {
  const stock = loginIn(await new Shell(await env()).script(STOCK));
  expect(loginIn(await new Shell(await env()).script(HEARTH)) ?? undefined).toEqual(stock);
  return stock;
}

describe('a user with a one-time passcode', () => {
  async function userWith(rule) {
    const lab = await setUp();
    const options = { multi_factor_auth_enabled: true, multi_factor_auth_rules: [rule] };
    const user = await lab.make('user', { name: lab.name, password: 'secret', options });
    await lab.make('credential', { type: 'totp', user_id: user.id, blob: TOTP_KEY.base32 });
    await lab.admit('users', user);
    const env = { ...lab.env, OS_USERNAME: lab.name, OS_USER_DOMAIN_ID: 'default' };
    return { env, login: { userId: user.id, projectId: lab.project.id } };
  }

  it('logs in by v3totp', async () => {
    const { env, login } = await userWith(['totp']);
    expect(await bothClients(() => ({ ...env, OS_AUTH_TYPE: 'v3totp', OS_PASSCODE: passcode() }))).toEqual(
      login,
    );
    expect(await bothClients(() => ({ ...env, OS_AUTH_TYPE: 'v3totp', OS_PASSCODE: '1' }))).toBeUndefined();
  });

  it('logs in by v3multifactor, and is told when a password alone will not do', async () => {
    const { env, login } = await userWith(['password', 'totp']);
    const { OS_AUTH_URL, OS_USERNAME, OS_PROJECT_NAME } = env;
    for (const command of [STOCK, HEARTH]) {
      const shell = new Shell({ OS_CLOUD: 'a' });
      const auth = {
        ...{ auth_url: OS_AUTH_URL, username: OS_USERNAME, password: 'secret', passcode: passcode() },
        ...{ project_name: OS_PROJECT_NAME, user_domain_id: 'default', project_domain_id: 'default' },
      };
      const cloud = { auth_type: 'v3multifactor', auth_methods: ['v3password', 'v3totp'], auth };
      shell.write('clouds.yaml', JSON.stringify({ clouds: { a: cloud } }));
      expect(loginIn(await shell.script(command))).toEqual(login);
    }
    const { stderr } = await new Shell({ ...env, OS_PASSWORD: 'secret' }).run('list');
    expect(stderr).toContain('needs more than one factor');
  });

  it('stays signed on until "hearth logout", which revokes the token', async () => {
    const { env } = await userWith(['totp']);
    const shell = new Shell({ ...env, OS_AUTH_TYPE: 'v3totp', OS_PASSCODE: passcode() });
    await shell.ok('list');
    shell.env.OS_PASSCODE = undefined;
    await shell.ok('list');
    await shell.script('cp -r .cache kept && hearth logout && cp -r kept/hearth .cache');
    expect((await shell.run('list')).stderr).toContain('OS_PASSCODE is not set');
  });
});

it('asks for a missing password at a terminal, and does not show it', async () => {
  const { name, project, make, admit, env } = await setUp();
  const user = await make('user', { name, password: 'typed-secret' });
  await admit('users', user);
  for (const command of [STOCK, '"$NODE" "$BIN" doctor --json']) {
    const shell = new Shell({ ...env, OS_USERNAME: name, OS_USER_DOMAIN_ID: 'default' });
    const typist = 'until grep -qs Password screen; do sleep 0.2; done; echo typed-secret';
    const result = await shell.script(`export NODE BIN; (${typist}) | script -qfc '${command}' screen`);
    expect(loginIn(result)).toEqual({ userId: user.id, projectId: project.id });
    expect(result.stdout).not.toContain('typed-secret');
  }
});

describe('a federated user', () => {
  /** Stands for the web server that checks a bearer token and tells Keystone whose it is. */
  async function frontEnd(keystoneUrl, provider) {
    const server = createServer(async (incoming, response) => {
      const { authorization, ...headers } = incoming.headers;
      if (incoming.url.includes('/OS-FEDERATION/')) {
        headers['oidc-sub'] = await provider.subjectOf(authorization);
        if (!headers['oidc-sub']) return response.writeHead(401).end();
      }
      const onward = request(
        new URL(incoming.url, keystoneUrl),
        { method: incoming.method, headers },
        (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(onward);
    });
    return `http://127.0.0.1:${await listen(server)}/v3`;
  }

  async function federation() {
    const [{ keystone, name, project, make, admit, env }, provider] = [
      await setUp(),
      await identityProvider(),
    ];
    const domain = await make('domain', { name });
    onTestFinished(() => keystone.patch(['domains', domain.id], { domain: { enabled: false } }));
    const group = await make('group', { name });
    await admit('groups', group);
    const rule = {
      remote: [{ type: 'HTTP_OIDC_SUB' }],
      local: [{ user: { name: '{0}' } }, { group: { id: group.id } }],
    };
    for (const [route, body] of [
      [['mappings', name], { mapping: { rules: [rule] } }],
      [['identity_providers', name], { identity_provider: { enabled: true, domain_id: domain.id } }],
      [['identity_providers', name, 'protocols', 'mapped'], { protocol: { mapping_id: name } }],
    ]) {
      await keystone.put(['OS-FEDERATION', ...route], body);
      onTestFinished(() => keystone.delete(['OS-FEDERATION', ...route]));
    }
    const OS_AUTH_URL = await frontEnd(env.OS_AUTH_URL, provider);
    return {
      provider,
      project,
      env: { ...env, OS_AUTH_URL, OS_IDENTITY_PROVIDER: name, OS_PROTOCOL: 'mapped' },
    };
  }

  it('logs in by each grant that needs no browser', async () => {
    const { provider, project, env } = await federation();
    const client = { ...CLIENT, OS_DISCOVERY_ENDPOINT: provider.discovery };
    const as = (type, more) => bothClients(async () => ({ ...env, OS_AUTH_TYPE: type, ...(await more()) }));

    const login = await as('v3oidcpassword', () => ({ ...client, ...USER }));
    expect(login.projectId).toBe(project.id);
    expect(
      await as('v3oidcaccesstoken', async () => ({ OS_ACCESS_TOKEN: await provider.accessToken() })),
    ).toEqual(login);
    expect(
      await as('v3oidcauthcode', async () => ({ ...client, ...(await provider.authorizationCode()) })),
    ).toEqual(login);
    expect((await as('v3oidcclientcredentials', () => client)).userId).not.toBe(login.userId);
    expect(await as('v3oidcpassword', () => ({ ...client, ...USER, OS_PASSWORD: 'wrong' }))).toBeUndefined();
  });

  it('logs in by the device flow', async ({ skip }) => {
    const { provider, project, env } = await federation();
    const logins = [];
    for (const command of [HEARTH, STOCK]) {
      const client = { ...CLIENT, OS_DISCOVERY_ENDPOINT: provider.discovery };
      const shell = new Shell({ ...env, ...client, OS_AUTH_TYPE: 'v3oidcdeviceauthz' });
      const running = shell.script(`${command} 2>said; touch ended`);
      const { stdout: code } = await shell.script(
        `until grep -sE 'user_code=' said || [ -e ended ]; do sleep 0.2; done`,
      );
      skip(command === STOCK && !code, "Zed's client has no device flow");
      await provider.answerDevice(code);
      logins.push(loginIn(await running));
      const { stdout: said } = await shell.script('cat said');
      expect(logins.at(-1), said).toEqual({ userId: logins[0].userId, projectId: project.id });
    }
  });
});

it("takes a vendor's profile from the installed SDK", () => {
  const shell = new Shell();
  shell.write('clouds.yaml', 'clouds: {a: {profile: ovh, region_name: GRA, auth: {token: t}}}');
  const env = { PATH: process.env.PATH, OS_CLIENT_CONFIG_FILE: `${shell.folder}/clouds.yaml` };
  expect(readCloudSettings({ env }).authUrl).toBe('https://auth.cloud.ovh.net');
});
