import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { unlessMissing } from '../../src/openstack/index.ts';
import { entry, failureOf, fakeCloud, listen } from './fake-cloud.ts';

const LOGIN = 'POST /identity/v3/auth/tokens';

describe('logging in', () => {
  it('takes one request, and contacts no other service', async () => {
    const fake = await fakeCloud();
    const cloud = await fake.connect();
    expect(fake.requests.map(({ route }) => route)).toEqual([LOGIN]);
    expect(cloud.identity).toMatchObject({ projectId: 'p1', userName: 'ann', region: 'north' });
  });

  it('comes to one identity however the address is written', async () => {
    const fake = await fakeCloud();
    const unversioned = await fake.connect({ OS_AUTH_URL: `${fake.url}/identity/`, OS_REGION_NAME: 'north' });
    expect(unversioned.identity).toEqual((await fake.connect()).identity);
  });

  it('sends an application credential with no scope', async () => {
    const fake = await fakeCloud();
    await fake.connect({ OS_APPLICATION_CREDENTIAL_ID: 'c1', OS_APPLICATION_CREDENTIAL_SECRET: 's' });
    expect(fake.sent(LOGIN)[0].body.auth).toEqual({
      identity: { methods: ['application_credential'], application_credential: { id: 'c1', secret: 's' } },
    });
  });

  it.each([
    ['a password', {}],
    ['a token', { OS_PASSWORD: '', OS_TOKEN: 'own' }],
  ])('asks for the project of a trust, with %s', async (_, proof) => {
    const fake = await fakeCloud();
    await fake.connect({ ...proof, OS_PROJECT_NAME: '', OS_TRUST_ID: 't1' });
    expect(fake.sent(LOGIN)[0].body.auth.scope).toEqual({ 'OS-TRUST:trust': { id: 't1' } });
  });

  it.each([
    ['a project', {}],
    [
      'an application credential',
      { OS_APPLICATION_CREDENTIAL_ID: 'c1', OS_APPLICATION_CREDENTIAL_SECRET: 's' },
    ],
  ])('refuses a trust beside %s', async (_, other) => {
    const fake = await fakeCloud();
    const failure = await failureOf(() => fake.connect({ ...other, OS_TRUST_ID: 't1' }));
    expect(failure).toMatchObject({
      code: 'invalid-cloud-settings',
      message: expect.stringContaining('trust'),
    });
    expect(fake.requests).toEqual([]);
  });

  it.each(['BLOCK_STORAGE', 'VOLUMEV3', 'VOLUMEV2'])(
    'sends one service to the region in OS_%s_REGION_NAME',
    async (type) => {
      const catalog = (url) =>
        ['north', 'south'].flatMap((region) => [
          entry('volumev3', `${url}/${region}/v3`, region),
          entry('network', `${url}/${region}/v2.0`, region),
        ]);
      const fake = await fakeCloud({ catalog });
      fake.on('GET /south/v3/volumes', [200, { volumes: ['south'] }]);
      fake.on('GET /north/v2.0/networks', [200, { networks: ['north'] }]);
      const cloud = await fake.connect({ OS_REGION_NAME: 'north', [`OS_${type}_REGION_NAME`]: 'south' });
      expect(await cloud.volume.list(['volumes'], 'volumes')).toEqual(['south']);
      expect(await cloud.network.list(['networks'], 'networks')).toEqual(['north']);
    },
  );

  it('names the user and project when the password is wrong, and tries only once', async () => {
    const fake = await fakeCloud();
    fake.on(LOGIN, [401, { error: { message: 'The request you have made requires authentication.' } }]);
    expect(await failureOf(fake.connect())).toMatchObject({
      code: 'login-failed',
      message: 'Keystone did not accept the login of "ann" to the project "web" (request req-1).',
      hint: expect.stringContaining('password'),
    });
    expect(fake.requests).toHaveLength(1);
  });

  it('gives up on an unreachable cloud within a second', async () => {
    const fake = await fakeCloud();
    fake.server.close();
    expect(await failureOf(fake.connect())).toMatchObject({
      code: 'cloud-unreachable',
      message: `Cannot reach Keystone at ${fake.url}: the connection was refused.`,
    });
    expect(fake.slept).toEqual([250, 500]);
  });

  it('recognises an address that is not an API', async () => {
    const fake = await fakeCloud();
    fake.on('GET /identity/', [200, '<html>Sign in</html>']);
    expect((await failureOf(fake.connect({ OS_AUTH_URL: `${fake.url}/identity` }))).code).toBe(
      'unexpected-answer',
    );
  });
});

describe('an expired token', () => {
  it('is replaced once, however many writes find out', async () => {
    const fake = await fakeCloud();
    let made = 0;
    fake.on('POST /compute/v2.1/servers', () => [202, { made: ++made }]);
    const cloud = await fake.connect();
    fake.expireTokens();
    await Promise.all(Array.from({ length: 20 }, () => cloud.compute.post(['servers'], {})));
    expect({ made, logins: fake.logins }).toEqual({ made: 20, logins: 2 });
  });

  it('is replaced shortly before it expires', async () => {
    const fake = await fakeCloud();
    fake.on('GET /compute/v2.1/limits', [200, {}]);
    const cloud = await fake.connect();
    fake.time = 58 * 60_000;
    await cloud.compute.get(['limits']);
    expect(fake.sent('GET /compute/v2.1/limits').map(({ headers }) => headers['x-auth-token'])).toEqual([
      'token-2',
    ]);
  });

  it('does not make an object look deleted when Keystone answers 404', async () => {
    const fake = await fakeCloud();
    const cloud = await fake.connect();
    fake.expireTokens();
    fake.on(LOGIN, [404, { error: { message: 'Could not find the credential.' } }]);
    await expect(unlessMissing(cloud.compute.get(['servers', 's1']))).rejects.toThrow(
      'Could not find the credential',
    );
  });
});

describe('the catalog', () => {
  const catalog = (url) => [
    entry('compute', `${url}/compute/v2.1`),
    entry('compute', `${url}/south/v2.1`, 'south'),
    entry('compute', `${url}/inside/v2.1`, 'south', 'internal'),
  ];

  it.each([
    [{ OS_REGION_NAME: 'south' }, 'south'],
    [{ OS_REGION_NAME: 'south', OS_INTERFACE: 'internal' }, 'inside'],
  ])('is searched by %j', async (env, folder) => {
    const fake = await fakeCloud({ catalog });
    fake.on(`GET /${folder}/v2.1/limits`, [200, { from: folder }]);
    expect(await (await fake.connect(env)).compute.get(['limits'])).toEqual({ from: folder });
  });

  it.each([
    [{}, 'compute', /several regions.*north, south/],
    [{ OS_REGION_NAME: 'soth' }, 'compute', /no region "soth".*Did you mean "south"/],
    [{ OS_REGION_NAME: 'north' }, 'volume', /no Cinder \(block-storage\) in the region "north"/],
    [
      { OS_REGION_NAME: 'north', OS_INTERFACE: 'admin' },
      'compute',
      /no usable "admin" endpoint.*one of: public/,
    ],
  ])('says what it lacks for %j', async (env, service, text) => {
    const fake = await fakeCloud({ catalog });
    const { message, hint } = await failureOf(async () => (await fake.connect(env))[service].get(['limits']));
    expect(`${message} ${hint}`).toMatch(text);
  });
});

describe('the connection', () => {
  function selfSigned() {
    const folder = mkdtempSync(join(tmpdir(), 'hearth-tls-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const command =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem ' +
      '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', command.split(' '), { cwd: folder, stdio: 'ignore' });
    const [certFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
    return { certFile, keyFile, cert: readFileSync(certFile), key: readFileSync(keyFile) };
  }

  it('trusts a private CA only when told to', async () => {
    const { cert, key, certFile } = selfSigned();
    const fake = await fakeCloud({ tls: { cert, key } });
    for (const env of [{}, { OS_CACERT: selfSigned().certFile }]) {
      expect(await failureOf(fake.connect(env))).toMatchObject({
        code: 'tls-failed',
        hint: expect.stringContaining('OS_CACERT'),
      });
    }
    expect((await failureOf(fake.connect({ OS_CACERT: `${certFile}.gone` }))).code).toBe('unreadable-file');
    expect(fake.requests).toEqual([]);

    await fake.connect({ OS_CACERT: certFile });
    await fake.connect({ OS_INSECURE: 'true' });
    expect(fake.logins).toBe(2);
  });

  it('presents a client certificate', async () => {
    const { cert, key, certFile, keyFile } = selfSigned();
    const fake = await fakeCloud({ tls: { cert, key, ca: cert, requestCert: true } });
    await expect(fake.connect({ OS_CACERT: certFile })).rejects.toThrow();
    await fake.connect({ OS_CACERT: certFile, OS_CERT: certFile, OS_KEY: keyFile });
    expect(fake.logins).toBe(1);
  });

  it('says so when https meets a plain server', async () => {
    const fake = await fakeCloud();
    const env = { OS_AUTH_URL: `${fake.url.replace('http', 'https')}/identity/v3` };
    expect((await failureOf(fake.connect(env))).code).toBe('tls-failed');
  });

  it('goes through a proxy, except to the hosts in NO_PROXY', async () => {
    const fake = await fakeCloud();
    const relayed = [];
    const proxy = createServer((incoming, response) => {
      relayed.push(incoming.url);
      const { method, headers } = incoming;
      const onward = request(fake.url + new URL(incoming.url).pathname, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(onward);
    });
    const http_proxy = `127.0.0.1:${await listen(proxy)}`;
    await fake.connect({ http_proxy });
    await fake.connect({ http_proxy, NO_PROXY: '127.0.0.1' });
    expect(relayed).toEqual([`${fake.url}/identity/v3/auth/tokens`]);
    expect(fake.logins).toBe(2);
  });
});

it('logs each exchange with no secret in it', async () => {
  const fake = await fakeCloud();
  fake.on('POST /compute/v2.1/servers', [202, { server: { id: 's1', adminPass: 'MARKER' } }]);
  const lines = [];
  const cloud = await fake.connect({ OS_PASSWORD: 'MARKER' }, { debug: (line) => lines.push(line) });
  const server = {
    name: 'MARKER',
    imageRef: 'i1',
    tags: ['MARKER', ['MARKER']],
    metadata: { client_id: 'MARKER' },
  };
  await cloud.compute.post(['servers'], { server }, { query: { name: 'MARKER' } });

  expect(lines.join('\n')).not.toMatch(/MARKER|token-1/);
  expect(lines.at(-2)).toContain('"imageRef":"i1"');
  expect(lines.at(-1)).toMatch(/^< 202 POST \S+servers\S* \d+ ms req-1 .*"id":"s1"/);
});
