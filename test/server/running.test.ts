import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { expect, test, vi } from 'vitest';
import { readConfiguration } from '../../src/server/config-file.ts';
import { DEFAULT_CONFIG, translateHeatConf, warningsAbout } from '../../src/server/index.ts';
import { Shell } from '../support/cli.ts';
import { TOKEN_USER, TRUSTEE } from './keystone.ts';
import { logIn, startService } from './process.ts';
import { hot, serveSandbox } from './support.ts';

test('a redirect keeps the endpoint that the client used, below a path too', async () => {
  const publicUrl = 'https://cloud.example.org/heat-api';
  const { member, server } = await serveSandbox({ publicUrl, trustedProxies: ['127.0.0.1'] });
  const stack = `/v1/ours${await member.create('a', hot({}))}`;
  const redirect = async (prefix, headers = {}) => {
    const options = { headers: { 'x-auth-token': member.token, ...headers } };
    const [answer] = await once(
      request(`${server.url}${prefix}/v1/ours/stacks/a`, options).end(),
      'response',
    );
    return answer.resume().headers.location;
  };
  expect(await redirect('')).toBe(server.url + stack);
  expect(await redirect('/heat-api')).toBe(`${server.url}/heat-api${stack}`);
  for (const prefix of ['', '/heat-api'])
    expect(await redirect(prefix, { host: 'cloud.example.org' })).toBe(publicUrl + stack);
  const proxied = { host: 'inside:81', 'x-forwarded-for': '10.0.0.9', 'x-forwarded-prefix': '/o/' };
  expect(await redirect('', proxied)).toBe(`http://inside:81/o${stack}`);
  expect((await member.send('PUT', `${server.url}/heat-api/v1/ours/build_info`)).status).toBe(405);
  expect((await member.send('GET', `${server.url}/heat-apiv1/ours/stacks`)).status).toBe(404);
});

test("a guest's signed URL works below a path, and its signal is audited", async () => {
  const cfnUrl = 'https://cloud.example.org/heat-cfn';
  const { member, server, audited } = await serveSandbox({ cfnUrl });
  const resources = { handle: { type: 'AWS::CloudFormation::WaitConditionHandle' } };
  const path = await member.create(
    'a',
    hot({ resources, outputs: { url: { value: { get_resource: 'handle' } } } }),
  );
  const url = (await member.settled(path)).outputs[0].output_value;
  const body = JSON.stringify({ Status: 'SUCCESS', Reason: '', Data: '', UniqueId: '1' });
  const answer = await fetch(server.cfnUrl + url.slice(new URL(cfnUrl).origin.length), {
    method: 'PUT',
    body,
  });
  expect([url.startsWith(`${cfnUrl}/v1/`), answer.status]).toEqual([true, 200]);
  expect(audited.at(-1)).toMatchObject({ action: 'resource:signal', guest: 'handle', stackName: 'a' });
  expect(JSON.stringify(audited)).not.toContain('Signature');
});

test('each request for a change is audited with who sent it, and no other request is', async () => {
  const { as, member, audited } = await serveSandbox();
  const path = await member.create('a', hot({}));
  await member.send('POST', '/validate', { template: hot({}) });
  await as({ user: 'bob', roles: ['reader'] }).send('DELETE', path);
  await member.send('DELETE', '/stacks/a');
  await member.send('DELETE', path);
  const alice = { userName: 'alice', projectId: 'ours', stackId: path.split('/').at(-1), stackName: 'a' };
  expect(audited).toMatchObject([
    { ...alice, action: 'stacks:create', status: 201 },
    { userName: 'bob', action: 'stacks:delete', status: 403 },
    { ...alice, action: 'stacks:delete', status: 204 },
  ]);
});

test("stacks are found under another of Keystone's host names", async () => {
  const overrides = {};
  const { member, sandbox, restart, server } = await serveSandbox(overrides);
  const path = await member.create('a', hot({}));
  const { cloud } = server.service.config;
  const authUrl = Object.assign(new URL(sandbox.login.authUrl), { hostname: 'other.invalid' }).href;
  await restart(() => Object.assign(overrides, { cloud: { ...cloud, authUrl } }));
  expect((await member.get('/stacks')).stacks).toMatchObject([{ stack_name: 'a' }]);
  expect((await member.send('PUT', path, { template: hot({}) })).status).toBe(202);
  expect((await member.settled(path)).stack_status).toBe('UPDATE_COMPLETE');
});

test('readiness notices a wrong password and a missing worker, and metrics show what waits', async () => {
  const trustee = { user: { id: 'trustee' }, password: 'wrong' };
  const { server, member } = await serveSandbox({ trustee, metrics: { host: '127.0.0.1', port: 0 } });
  await server.service.worker.stop();
  vi.spyOn(server.service.worker, 'engines').mockResolvedValue([]);
  await member.begin('a', hot({}));

  const answer = await fetch(`${server.url}/readiness`);
  expect([answer.status, await answer.json()]).toEqual([
    503,
    { ready: false, checks: { state: 'ok', cloud: 'ok', service_user: 'failed', worker: 'failed' } },
  ]);
  const metrics = await (await fetch(`${server.metricsUrl}/metrics`)).text();
  expect(metrics).toMatch(/^hearth_jobs_waiting 1$/m);
  expect(metrics).toMatch(/^hearth_workers 0$/m);
  expect(Number(/^hearth_oldest_waiting_job_seconds (.*)$/m.exec(metrics)[1])).toBeGreaterThan(0);
});

test('a trust that cannot be made is counted', async () => {
  const trustee = { user: { name: 'nobody', domain: { name: 'Default' } }, password: 'wrong' };
  const { server, member } = await serveSandbox({ trustee, metrics: { host: '127.0.0.1', port: 0 } });
  await member.create('a', hot({}));
  await server.service.trusts.settled();
  expect(await (await fetch(`${server.metricsUrl}/metrics`)).text()).toContain(
    'failures_total{step="make"} 1',
  );
});

test("only the types that the cloud's services can deploy are listed", async () => {
  const { member } = await serveSandbox();
  const { resource_types: listed } = await member.get('/resource_types');
  expect(listed).toContain('OS::Nova::Server');
  expect(listed).not.toContain('OS::Designate::Zone');
  expect((await member.send('GET', '/resource_types/OS::Designate::Zone')).body.error.type).toBe(
    'ResourceTypeUnavailable',
  );
});

test('SIGHUP reloads the policy, and keeps the old one if the new has a mistake', async () => {
  const shell = new Shell();
  shell.write('policy.yaml', '');
  const config = shell.write('service.yaml', 'policy_file: policy.yaml');
  const { child, login } = await startService(shell, '--sandbox', '--config', config);
  const { heat } = await logIn(login);
  const statusAfter = async (policy, logged) => {
    shell.write('policy.yaml', policy);
    let log = '';
    child.stderr.on('data', (chunk) => (log += chunk));
    child.kill('SIGHUP');
    await expect.poll(() => log, { timeout: 20_000 }).toContain(logged);
    return (await heat.send('GET', '/stacks')).status;
  };
  expect(await statusAfter('stacks:index: "!"', 'were read again')).toBe(403);
  expect(await statusAfter('stacks:index: "@ or"', 'policy.yaml:1')).toBe(403);
});

test('the command line finds stacks under another host name, and --check-config logs in', async () => {
  const shell = new Shell();
  const { login } = await startService(shell, '--sandbox');
  const team = new Shell({
    OS_USERNAME: login.username,
    OS_PASSWORD: login.password,
    OS_PROJECT_NAME: login.project,
    OS_USER_DOMAIN_ID: 'default',
    OS_PROJECT_DOMAIN_ID: 'default',
    OS_AUTH_URL: login.authUrl,
  });
  await team.ok('up', 'kept', '-t', team.write('t.yaml', {}), '--yes', '--ignore-existing');
  team.env.OS_AUTH_URL = login.authUrl.replace('127.0.0.1', 'localhost');
  expect((await team.ok('list')).stdout).toContain('kept');

  const check = (password) => {
    const user = { name: login.username, project: login.project, password };
    const settings = JSON.stringify({ cloud: { auth_url: login.authUrl }, service_user: user });
    return shell.run('serve', '--check-config', '--config', shell.write('check.yaml', settings));
  };
  expect(await check(login.password)).toMatchObject({ status: 0 });
  expect(await check('wrong')).toMatchObject({ status: 1, stderr: expect.stringContaining('login-failed') });
});

test('a reload gives new connections the new certificate', async () => {
  const { folder } = new Shell();
  const certificateFor = (name) => {
    const options = [
      '-nodes',
      '-newkey',
      'ed25519',
      '-subj',
      `/CN=${name}`,
      '-keyout',
      'key',
      '-out',
      'cert',
    ];
    execFileSync('openssl', ['req', '-x509', ...options], { cwd: folder, stdio: 'ignore' });
    return {
      cert: readFileSync(join(folder, 'cert'), 'utf8'),
      key: readFileSync(join(folder, 'key'), 'utf8'),
    };
  };
  const { server } = await serveSandbox({ tls: certificateFor('old') });
  expect(() => server.reload({})).toThrow('takes a restart');
  server.reload({ tls: certificateFor('new') });
  for (const url of [server.url, server.cfnUrl]) {
    const socket = connect({ host: '127.0.0.1', port: Number(new URL(url).port), rejectUnauthorized: false });
    await once(socket, 'secureConnect');
    expect(socket.getPeerCertificate().subject.CN).toBe('new');
    socket.destroy();
  }
});

const HEAT_CONF = `[DEFAULT]
# A comment
host = heat.example.org
heat_metadata_server_url = https://$host/heat-cfn
heat_waitcondition_server_url = https://\${host}/heat-cfn/v1/waitcondition
stack_user_domain_id = 0a1b
stack_domain_admin = keeper
stack_domain_admin_password = "a#b;c$$d"
max_stacks_per_tenant = 7
max_resources_per_stack = -1
enable_stack_abandon = True
transport_url = rabbit://heat:broker-marker@broker

[trustee]
auth_url = https://keystone.example.org/v3
username = heat
password: 0123
user_domain_id = default

[keystone_authtoken]
username = heat
project_name = service

[heat_api]
bind_port = 18004
`;

test('heat.conf becomes a configuration that loads, and what is left out is named', async () => {
  const shell = new Shell();
  shell.write('policy.yaml', 'stacks:index: "!"');
  const text = translateHeatConf(
    join(shell.folder, shell.write('heat.conf', HEAT_CONF.replaceAll('\n', '\r\n'))),
  );
  const configuration = await readConfiguration(join(shell.folder, shell.write('service.yaml', text)));
  expect(configuration).toMatchObject({
    port: 18004,
    cfnPort: 8000,
    cfnUrl: 'https://heat.example.org/heat-cfn',
    cloud: { authUrl: 'https://keystone.example.org/v3' },
    trustee: { user: { name: 'heat' }, password: '0123', project: { name: 'service' } },
    stackDomain: { domain: { id: '0a1b' }, user: 'keeper', password: 'a#b;c$d' },
    allowAbandon: true,
    limits: { stacksPerProject: 7 },
  });
  expect(configuration.policy.allows('stacks:index', { roles: ['admin'] }, {})).toBe(false);
  expect([...text.matchAll(/^# +\[\w+\] (\w+)/gm)].map(([, name]) => name)).toEqual([
    'host',
    'max_resources_per_stack',
    'transport_url',
  ]);
  expect(text).not.toContain('broker-marker');
});

test('a heat.conf whose trustee does not check tokens keeps both of its users', async () => {
  const shell = new Shell();
  const conf = HEAT_CONF.replace(
    'username = heat\nproject_name',
    'username = checker\npassword = p\nproject_name',
  );
  const text = translateHeatConf(join(shell.folder, shell.write('heat.conf', conf)));
  expect(await readConfiguration(join(shell.folder, shell.write('service.yaml', text)))).toMatchObject({
    trustee: { user: { name: 'heat' }, password: '0123', project: undefined },
    tokenUser: { user: { name: 'checker' }, password: 'p', project: { name: 'service' } },
  });
});

test("a trust's token, with which Magnum polls, is checked by the token user", async () => {
  const { as } = await serveSandbox({ tokenUser: TOKEN_USER });
  expect(await as({ isTrust: true }).get('/stacks')).toEqual({ stacks: [] });
  expect((await as({ isTrust: true, roles: [] }).send('GET', '/stacks')).status).toBe(403);
});

test("with nobody to check a trust's token, the refusal and a warning name the setting", async () => {
  const refusal = await (await serveSandbox()).as({ isTrust: true }).send('GET', '/stacks');
  expect(refusal).toMatchObject({ status: 401, text: expect.stringContaining('service_user.project') });

  const settings = { ...DEFAULT_CONFIG, cloud: {}, role: 'both', trustee: TRUSTEE };
  expect(warningsAbout(settings)).toEqual([expect.stringContaining('service_user.project')]);
  expect(warningsAbout({ ...settings, tokenUser: TOKEN_USER })).toEqual([]);
});
