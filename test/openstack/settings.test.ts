import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { renderDiagnostic } from '../../src/document/index.ts';
import { configFolders } from '../../src/openstack/config-files.ts';
import { readCloudSettings, readServiceSettings } from '../../src/openstack/index.ts';
import { failureOf } from './fake-cloud.ts';

function homeWith(files) {
  const home = mkdtempSync(join(tmpdir(), 'hearth-home-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, '.config/openstack'), { recursive: true });
  for (const [name, text] of Object.entries(files))
    writeFileSync(join(home, '.config/openstack', name), text);
  return { HOME: home };
}

const CLOUDS = `
clouds:
  production:
    auth: {auth_url: "https://cloud.test:5000/v3/", username: ann, project_name: web, user_domain_name: Staff}
    regions:
      - north
      - {name: south, values: {interface: internal}}
    cacert: /etc/ca.pem
    block-storage_endpoint_override: https://volumes.test/v3/p1
  staging:
    profile: vendor
    auth_type: v3applicationcredential
    verify: false
    auth: {application_credential_id: abc, application_credential_secret: xyz}
`;
const FILES = {
  'clouds.yaml': CLOUDS,
  'secure.yaml': 'clouds: {production: {auth: {password: 0123}}}',
  'clouds-public.yaml':
    'public-clouds: {vendor: {auth: {auth_url: "https://vendor.test"}, region_name: east}}',
};
const OPENRC = {
  OS_AUTH_URL: 'http://[fd00::1]:5000',
  OS_USERNAME: 'bob',
  OS_PASSWORD: 'pw',
  OS_PROJECT_ID: 'p9',
};

describe('clouds.yaml', () => {
  it('is merged with secure.yaml, and a password keeps its spelling', () => {
    expect(readCloudSettings({ cloud: 'production', env: homeWith(FILES) })).toMatchObject({
      authUrl: 'https://cloud.test:5000/v3',
      region: 'north',
      interfaces: ['public'],
      endpoints: { 'block-storage': 'https://volumes.test/v3/p1' },
      connection: { caFile: '/etc/ca.pem', insecure: false },
      credentials: {
        method: 'password',
        password: '0123',
        user: { name: 'ann', domain: { name: 'Staff' } },
        project: { name: 'web', domain: { id: 'default' } },
      },
    });
  });

  it('takes the settings of the chosen region', () => {
    const env = { ...homeWith(FILES), OS_CLOUD: 'production', OS_REGION_NAME: 'south' };
    expect(readCloudSettings({ env })).toMatchObject({ region: 'south', interfaces: ['internal'] });
  });

  it('builds on a profile', () => {
    expect(readCloudSettings({ cloud: 'staging', env: homeWith(FILES) })).toMatchObject({
      authUrl: 'https://vendor.test',
      region: 'east',
      connection: { insecure: true },
      credentials: { method: 'application_credential', credential: { id: 'abc' }, secret: 'xyz' },
    });
  });

  it('takes a missing password from the environment, but never a user or project', () => {
    const env = { ...homeWith({ 'clouds.yaml': CLOUDS }), ...OPENRC };
    expect(readCloudSettings({ cloud: 'production', env }).credentials).toMatchObject({
      password: 'pw',
      user: { name: 'ann' },
      project: { name: 'web' },
    });
  });

  it('takes a missing project from variables that are no login of their own', () => {
    const clouds = 'clouds: {a: {auth: {auth_url: "http://a.test", username: ann, password: x}}}';
    const env = { ...homeWith({ 'clouds.yaml': clouds }), OS_PROJECT_NAME: 'web' };
    expect(readCloudSettings({ env }).credentials.project).toMatchObject({ name: 'web' });
    expect(readCloudSettings({ cloud: 'a', env: { ...env, ...OPENRC } }).credentials.project).toBeUndefined();
  });

  it('reads lists, placeholders, older names and paths in the home folder', () => {
    const env = homeWith({
      'clouds.yaml': `clouds:
        a:
          auth_plugin: token
          auth: {auth_url: "https://{region_name}.cloud.test/v3", auth-token: t}
          region_name: [north, south]
          interface: [internal, publicURL]
          compute_endpoint_type: admin
          image_endpoint: https://images.test
          verify: ~/ca.pem`,
    });
    expect(readCloudSettings({ env: { ...env, REQUESTS_CA_BUNDLE: '/other.pem' } })).toMatchObject({
      authUrl: 'https://north.cloud.test/v3',
      credentials: { method: 'token', token: 't' },
      interfaces: ['internal', 'public'],
      serviceInterfaces: { compute: ['admin'] },
      endpoints: { image: 'https://images.test' },
      connection: { caFile: join(env.HOME, 'ca.pem'), insecure: false },
    });
  });

  it.each([
    ['darwin', '/h/Library/Application Support/openstack', '/Library/Application Support/openstack'],
    ['win32', '/local/OpenStack/openstack', '/data/OpenStack/openstack'],
    ['linux', '/h/.config/openstack', '/etc/xdg/openstack'],
  ])('is sought in the folders of %s', (platform, user, site) => {
    const folders = configFolders({ HOME: '/h', LOCALAPPDATA: '/local', PROGRAMDATA: '/data' }, platform);
    expect([folders[1], folders.at(-2)]).toEqual([user, site]);
  });

  it('must have the password for a service, which cannot ask', async () => {
    const env = homeWith({ 'clouds.yaml': CLOUDS });
    const { message } = await failureOf(() => readServiceSettings({ cloud: 'production', env }));
    expect(message).toBe('The cloud "production" has no "password".');
  });

  it('reads a file with a byte order mark and CRLF, and uses its only cloud', () => {
    const text =
      '\ufeffclouds:\r\n  só:\r\n    auth:\r\n      auth_url: http://a.test\r\n      token: né\r\n';
    expect(readCloudSettings({ env: homeWith({ 'clouds.yaml': text }) })).toMatchObject({
      name: 'só',
      credentials: { method: 'token', token: 'né' },
    });
  });

  it('points at a broken line without showing it', async () => {
    const env = homeWith({ 'clouds.yaml': 'clouds:\n  a:\n    password: *hunter2\n' });
    const shown = renderDiagnostic(await failureOf(() => readCloudSettings({ cloud: 'a', env })));
    expect(shown).toContain('clouds.yaml:3');
    expect(shown).not.toContain('hunter2');
  });
});

describe('OS_* variables', () => {
  it('are used when no cloud is named', () => {
    const env = { ...homeWith(FILES), ...OPENRC, OS_ENDPOINT_TYPE: 'internalURL', OS_REGION_NAME: '' };
    expect(readCloudSettings({ env })).toMatchObject({
      authUrl: 'http://[fd00::1]:5000',
      region: undefined,
      interfaces: ['internal'],
      credentials: { user: { name: 'bob' }, project: { id: 'p9' } },
    });
  });
});

it.each([
  [{}, 'missing-cloud-settings', /No cloud is chosen.*production, staging/],
  [{ OS_CLOUD: 'prodution' }, 'unknown-cloud', /no cloud "prodution" in .*Did you mean "production"/],
  [{ OS_CLOUD: 'constructor' }, 'unknown-cloud', /one of: production, staging/],
  [{ OS_CLOUD: 'a', OS_CLIENT_CONFIG_FILE: '/no/such.yaml' }, 'unreadable-file', /such.yaml/],
  [
    { ...OPENRC, OS_AUTH_TYPE: 'v3oidcpassword' },
    'missing-cloud-settings',
    /OS_DISCOVERY_ENDPOINT is not set/,
  ],
  [{ ...OPENRC, OS_AUTH_URL: 'https://{region_name}.test' }, 'missing-cloud-settings', /OS_REGION_NAME/],
  [
    { ...OPENRC, OS_SYSTEM_SCOPE: 'all' },
    'invalid-cloud-settings',
    /"system_scope" asks for a login outside/,
  ],
  [{ ...OPENRC, OS_PROJECT_ID: '', OS_DOMAIN_NAME: 'Staff' }, 'invalid-cloud-settings', /"domain_name" asks/],
  [
    { ...OPENRC, OS_AUTH_TYPE: 'v3multifactor', OS_AUTH_METHODS: 'v3password,v3token' },
    'invalid-cloud-settings',
    /"v3token" is not supported/,
  ],
  [{ ...OPENRC, OS_AUTH_URL: 'cloud.test:5000' }, 'invalid-cloud-settings', /"auth_url" is not a URL/],
  [
    { ...OPENRC, OS_AUTH_TYPE: 'v3samlpassword' },
    'invalid-cloud-settings',
    /"v3samlpassword" is not supported/,
  ],
  [{ ...OPENRC, OS_API_TIMEOUT: 'soon' }, 'invalid-cloud-settings', /"api_timeout"/],
])('explains bad settings: %j', async (variables, code, text) => {
  const env = { ...homeWith({ 'clouds.yaml': CLOUDS }), ...variables };
  const failure = await failureOf(() => readCloudSettings({ env }));
  expect(failure.code).toBe(code);
  expect(`${failure.message} ${failure.hint}`).toMatch(text);
});
