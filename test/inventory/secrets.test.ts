import { describe, expect, test } from 'vitest';
import { explanationOf, parametersOf } from '../../src/console/inventory.ts';
import { openInventory } from '../../src/inventory/index.ts';
import { hearth, modelWith } from './support.ts';

const modelOf = (parameters: string, files = {}) =>
  modelWith({ 'nodes/n.yml': `parameters: ${parameters}`, ...files });

/** All that the console's pages can show of the node. */
function pagesOf(root: string, showsSecrets = false) {
  const inventory = openInventory({ inventory_base_uri: root });
  const entries = parametersOf(inventory, 'n', showsSecrets);
  const explained = (members, above) =>
    members.map(({ name, members = [] }) => [
      explanationOf(inventory, 'n', [...above, name], showsSecrets),
      explained(members, [...above, name]),
    ]);
  return JSON.stringify([entries, explained(entries, [])]).replaceAll(root, '');
}

// The value is written HUSH. It is a short word, so that only the rule under test can find it.
describe.each([
  '{password: HUSH}',
  '{apiKey: HUSH}',
  '{API_TOKEN: HUSH}',
  '{rootpw: HUSH}',
  '{ceph_keyring: HUSH}',
  '{secret_id: HUSH}',
  '{password_hash: HUSH}',
  '{monkey_password: HUSH}',
  '{max_password: HUSH}',
  '{~password: HUSH}',
  '{passwords: {user: HUSH}}',
  '{token: {admin: HUSH}}',
  '{keys: [HUSH]}',
  '{env: [{name: DB_PASSWORD, value: HUSH}]}',
  '{env: {db: {name: DB_PASSWORD, value: HUSH}}}',
  '{env: ["A=1 DB_PASSWORD=HUSH"]}',
  '{db: "mysql://nova:HUSH@db/nova"}',
  `{json: '{"user":"nova","password":"HUSH"}'}`,
  `{json: '{"passwords": {"nova": "HUSH"}}'}`,
  `{json: '{"env": [{"name": "DB_PASSWORD", "value": "HUSH"}]}'}`,
  String.raw`{json: '{"inner": "{\"keys\": [\"HUSH\"]}"}'}`,
  String.raw`{yaml: "db:\n  password: two HUSH\n  user: nova\n"}`,
  String.raw`{yaml: "token: |\n  one\n  HUSH\n"}`,
  String.raw`{yaml: "a: 1\n---\npassword: two HUSH\n"}`,
  `{command: 'curl -d {"api_key":"HUSH"} localhost'}`,
  `{command: 'curl -H "Authorization: Bearer HUSH" localhost'}`,
  `{command: 'curl -H "X-Auth-Token: HUSH" localhost'}`,
  '{command: "mysql --password HUSH nova"}',
  '{headers: {Authorization: Bearer HUSH}}',
  '{headers: {Authorization: Basic HUSH1234=}}',
  '{login: eyJhbGciOiJub25lIn0.eyJhIjoxfQ.HUSH}',
  '{xml: "<db><password>HUSH</password></db>"}',
  '{pem: "-----BEGIN RSA PRIVATE KEY-----HUSH"}',
  '{word: HUSH, step: "${word}", password: "x${step}"}',
  '{words: {a: HUSH}, passwords: "${words}"}',
  '{password: HUSH, step: "${password}", command: "mysql -p${step}"}',
  '{passwords: {a: HUSH}, copy: "${passwords}", text: "all: ${copy}"}',
  '{password: HUSH-1234, command: "mysql -pHUSH-1234"}',
])('the secret in %s', (parameters) => {
  const having = (word: string) => parameters.replaceAll('HUSH', word);

  test('is masked by diff, which still shows the change', async () => {
    const diff = (...flags) =>
      hearth(modelOf(having('hushb')), 'inventory', 'diff', modelOf(having('husha')), ...flags);
    for (const { stdout } of [await diff('--all'), await diff('--json')]) {
      expect(stdout).toMatch(/\*{6}|a secret in this text/);
      expect(stdout).not.toContain('hush');
    }
    expect((await diff('--show-secrets')).stdout).toMatch(/husha.*hushb/s);
  });

  test('is masked by the console, and so is the value that it overrides', () => {
    const root = modelWith({
      'classes/base.yml': `parameters: ${having('husha')}`,
      'nodes/n.yml': `classes: [base]\nparameters: ${having('hushb')}`,
    });
    expect(pagesOf(root)).not.toContain('hush');
    expect(pagesOf(root, true)).toContain('hushb');
  });
});

test('plain values stay readable, even where a password happens to be the same word', async () => {
  const plain = `keystone: {token: {provider: fernet, expiration: 3600}, max_active_keys: 3}, password_auth: true,
    user: admin, key_file: a.pem, key: /etc/ssl/a.key, ssh_key: ssh-rsa AAAA, public_key: AAAA, private_address: 10.0.0.1,
    monkey: x, proxy_pass: backend, image: "app:1@sha256:ab", url: "http://host:80/a@b", empty_password: "",
    json: '{"token": {"provider": "fernet"}, "password_auth": true, "key_file": "a.pem"}', title: Basic settings`;
  const root = modelOf(`{${plain}, cluster_name: lab, password: admin, secret: "\${cluster_name}-1"}`);
  const { nodes } = (await hearth(root, 'inventory', 'diff', modelOf('{}'), '--json')).json();
  const masked = nodes[0].changes.filter(({ after }) => JSON.stringify(after).includes('***'));
  expect(masked.map(({ key }) => key)).toEqual(['password', 'secret']);
  expect(pagesOf(modelOf(`{${plain}}`))).not.toContain('***');
});

test('what is a secret on one side of a diff is masked on both', async () => {
  const before = modelOf('{word: husha, password: "${word}", login: hushc}');
  const after = modelOf('{word: hushb, password: hushd, login: "${password}"}');
  const { stdout } = await hearth(after, 'inventory', 'diff', before);
  expect(stdout).toContain('~ word: "******" -> "******"');
  expect(stdout).not.toContain('hush');
});

test('a secret stays one when it is exported, and on the node that queries it', async () => {
  const exporting = (word: string) =>
    modelOf('{peers: "$[ exports:login ]"}', {
      'nodes/db.yml': `{parameters: {password: ${word}}, exports: {login: "\${password}"}}`,
    });
  const { stdout } = await hearth(exporting('hushb'), 'inventory', 'diff', exporting('husha'));
  expect(stdout).toContain('~ peers:db: "******" -> "******"');
  expect(stdout).not.toContain('hush');
});

test("an error shows no line that spells out a secret, and reclass's stand-in masks nothing", async () => {
  const good = modelOf('{password: hush}');
  const broken = await hearth(modelOf('{password: "hush${typo}"}'), 'inventory', 'diff', good);
  expect(broken.stdout).toContain('Cannot resolve ${typo}');
  expect(broken.stdout).not.toContain('hush');
  expect((await hearth(good, 'reclass', '-b', '.', '-n', 'n')).stdout).toContain('password: hush');
});
