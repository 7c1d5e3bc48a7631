import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readConfiguration } from '../../src/server/config-file.ts';
import { CONFIG_SCHEMA } from '../../src/server/config-schema.ts';
import { DEFAULT_CONFIG } from '../../src/server/index.ts';
import { checkout, Shell } from '../support/cli.ts';
import { logIn, startService } from './process.ts';
import { hot } from './support.ts';

const server = (more = {}) => ({
  type: 'OS::Nova::Server',
  properties: { image: 'cirros', flavor: 'm1.tiny', networks: [{ network: 'private' }] },
  ...more,
});

test('killed or stopped in the middle of a stack, the service finishes it at its next start', async () => {
  const shell = new Shell();
  const held = (name) => ({ [name]: { hooks: 'pre-create' } });
  const environment = { resource_registry: { resources: held('last') } };
  const template = hot({
    parameters: { password: { type: 'string', hidden: true } },
    resources: {
      first: server(),
      second: server({ depends_on: 'first' }),
      last: { type: 'OS::Heat::None', depends_on: 'second' },
    },
  });
  let path = '';
  let log = '';

  // Each signal comes as soon as one more server is being built. The hook keeps the stack from ending before.
  for (const [index, signal] of ['SIGKILL', 'SIGTERM'].entries()) {
    const { child, result, login } = await startService(shell, '--sandbox');
    const { heat, nova } = await logIn(login);
    path ||= await heat.begin('web', template, { environment, parameters: { password: 'hidden-marker' } });
    while ((await nova.get('/servers')).servers.length <= index) await setTimeout(10);
    expect((await heat.get(`${path}?signature=query-marker`)).stack.stack_status).toBe('CREATE_IN_PROGRESS');
    child.kill(signal);
    const { status, stderr } = await result;
    expect(status).toBe(signal === 'SIGTERM' ? 0 : null);
    log += stderr;
  }

  const { heat, nova } = await logIn((await startService(shell, '--sandbox')).login);
  const clearHook = () => heat.send('POST', `${path}/resources/last/signal`, { unset_hook: 'pre-create' });
  while ((await clearHook()).status !== 200) await setTimeout(50);
  expect((await heat.settled(path)).stack_status).toBe('CREATE_COMPLETE');
  expect((await nova.get('/servers/detail')).servers).toMatchObject([
    { status: 'ACTIVE' },
    { status: 'ACTIVE' },
  ]);

  const lines = log
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(
    expect.objectContaining({
      level: 'info',
      method: 'POST',
      status: 201,
      userId: expect.any(String),
      requestId: expect.stringMatching(/^req-/),
    }),
  );
  expect(log).not.toMatch(/-marker|sandbox-token/);
});

test('a template that takes too long to check is refused, and other requests are answered meanwhile', async () => {
  const shell = new Shell();
  const config = shell.write('service.yaml', 'limits: {check_seconds: 1}');
  const { heat } = await logIn((await startService(shell, '--sandbox', '--config', config)).login);
  const value = { yaql: { expression: 'range(100).select(range(100).sum()).sum()' } };
  const resources = Array.from({ length: 2500 }, (_, n) => [
    `r${n}`,
    { type: 'OS::Heat::Value', properties: { value } },
  ]);

  let refusal = null;
  const sent = heat.send('POST', '/stacks', {
    stack_name: 'heavy',
    template: JSON.stringify(hot({ resources: Object.fromEntries(resources) })),
  });
  sent.then((answer) => {
    refusal = answer;
  });
  let answered = 0;
  for (; !refusal; answered++) await heat.get('/stacks').then(() => setTimeout(20));
  expect(refusal.body.error).toMatchObject({
    type: 'RequestLimitExceeded',
    message: expect.stringContaining('1 seconds'),
  });
  expect(answered).toBeGreaterThan(3);
});

test('it speaks HTTPS with the configured certificate', async () => {
  const shell = new Shell();
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const files = ['-keyout', 'key.pem', '-out', 'cert.pem'];
  execFileSync('openssl', ['req', '-x509', '-nodes', '-newkey', 'ed25519', ...subject, ...files], {
    cwd: shell.folder,
    stdio: 'ignore',
  });
  const config = shell.write('service.yaml', 'tls: {certificate_file: cert.pem, key_file: key.pem}');
  const { url } = await startService(shell, '--sandbox', '--config', config);
  const [response] = await once(
    get(`${url}/healthcheck`, { ca: readFileSync(join(shell.folder, 'cert.pem')) }),
    'response',
  );
  expect(response.statusCode).toBe(200);

  const second = await shell.run('serve', '--sandbox', '--port', new URL(url).port);
  expect(second.status).toBe(1);
  expect(second.stderr).toMatch(/error\[cannot-listen\].*address already in use/);
});

async function configured(text, files = {}) {
  const shell = new Shell();
  for (const [name, content] of Object.entries(files)) shell.write(name, content);
  return readConfiguration(join(shell.folder, shell.write('service.yaml', text)));
}

const mistakesIn = (text, files = {}) =>
  configured(text, files).then(
    () => [],
    ({ diagnostics }) =>
      diagnostics.map(
        ({ span, message, concealed }) =>
          `${span.source.position(span.start).line}${concealed ? ' concealed' : ''}: ${message}`,
      ),
  );

test('an empty configuration is the default one, and a password is read as it is written', async () => {
  expect(await configured('')).toEqual({ ...DEFAULT_CONFIG, logLevel: 'info', state: {} });
  const text =
    '\ufeffservice_user: {name: heat, password: 0123}\r\nstack_domain: {name: d, admin_user: a, password_file: p}\r\n';
  expect(await configured(text, { p: 'é no\r\n' })).toMatchObject({
    trustee: { password: '0123' },
    stackDomain: { password: 'é no' },
  });
});

test('each mistake in the configuration has its line, and none shows a password', async () => {
  expect(
    await mistakesIn('prot: 1\nlimits:\n  body_bytes: many\nservice_user: {name: a, pasword: b}'),
  ).toEqual([
    '1: There is no setting "prot".',
    expect.stringMatching(/^3: .*"limits.body_bytes" must be an integer/),
    '4 concealed: There is no setting "service_user.pasword".',
  ]);
  const text =
    'public_url: https://example.org/heat/v1\ntrusted_proxies: [proxy]\nservice_user: {name: a}\nenvironment_folder: .\nfetch: {allow: ["file:///"]}';
  expect(
    await mistakesIn(text.replace('folder: .', 'folder: env'), {
      'env/a.yaml': '\nparameter_defaults: {a: 1}',
    }),
  ).toEqual([
    expect.stringMatching(/^1: .*ends before \/v1/),
    expect.stringMatching(/^2: .*IP address/),
    expect.stringMatching(/^3 concealed: .*"password_file"/),
    expect.stringMatching(/^2: .*"parameter_defaults" would have no effect/),
    expect.stringMatching(/^5: .*no path/),
  ]);
});

test('the manual has a row for every setting', () => {
  const page = readFileSync(join(checkout, 'docs/service-configuration.md'), 'utf8');
  const keys = Object.entries(CONFIG_SCHEMA).flatMap(([key, { fields }]) =>
    fields ? Object.keys(fields).map((field) => `${key}.${field}`) : [key],
  );
  expect([...page.matchAll(/^\| `([\w.]+)` \|/gm)].map(([, key]) => key).sort()).toEqual(keys.sort());
});
