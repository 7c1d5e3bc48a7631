import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { renderDiagnostic } from '../../src/document/index.ts';
import { readCloudSettings } from '../../src/openstack/index.ts';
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
      interface: 'public',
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
    expect(readCloudSettings({ env })).toMatchObject({ region: 'south', interface: 'internal' });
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
      interface: 'internal',
      credentials: { user: { name: 'bob' }, project: { id: 'p9' } },
    });
  });
});

it.each([
  [{}, 'missing-cloud-settings', /No cloud is chosen.*production, staging/],
  [{ OS_CLOUD: 'prodution' }, 'unknown-cloud', /no cloud "prodution" in .*Did you mean "production"/],
  [{ OS_CLOUD: 'constructor' }, 'unknown-cloud', /one of: production, staging/],
  [{ OS_CLOUD: 'production' }, 'missing-cloud-settings', /"production" has no "password".*secure.yaml/],
  [{ OS_CLOUD: 'a', OS_CLIENT_CONFIG_FILE: '/no/such.yaml' }, 'unreadable-file', /such.yaml/],
  [{ ...OPENRC, OS_PASSWORD: '' }, 'missing-cloud-settings', /OS_PASSWORD is not set/],
  [{ ...OPENRC, OS_AUTH_URL: 'cloud.test:5000' }, 'invalid-cloud-settings', /"auth_url" is not a URL/],
  [
    { ...OPENRC, OS_AUTH_TYPE: 'v3oidcpassword' },
    'invalid-cloud-settings',
    /"v3oidcpassword" is not supported/,
  ],
  [{ ...OPENRC, OS_API_TIMEOUT: 'soon' }, 'invalid-cloud-settings', /"api_timeout"/],
])('explains bad settings: %j', async (variables, code, text) => {
  const env = { ...homeWith({ 'clouds.yaml': CLOUDS }), ...variables };
  const failure = await failureOf(() => readCloudSettings({ env }));
  expect(failure.code).toBe(code);
  expect(`${failure.message} ${failure.hint}`).toMatch(text);
});
