import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createConnection } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { unlessMissing } from '../../src/openstack/index.ts';
import { Shell } from '../support/cli.ts';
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
    entry('compute21', `${url}/typed/v2.1`, 'south'),
    { ...entry('compute', `${url}/named/v2.1`, 'south'), name: 'next' },
  ];

  it.each([
    [{ OS_REGION_NAME: 'south' }, 'south'],
    [{ OS_REGION_NAME: 'south', OS_INTERFACE: 'internal' }, 'inside'],
    [{ OS_REGION_NAME: 'south', OS_INTERFACE: 'admin,internal,public' }, 'inside'],
    [{ OS_REGION_NAME: 'south', OS_COMPUTE_INTERFACE: 'internal' }, 'inside'],
    [{ OS_REGION_NAME: 'south', OS_NETWORK_INTERFACE: 'internal' }, 'south'],
    [{ OS_REGION_NAME: 'south', OS_COMPUTE_SERVICE_TYPE: 'compute21' }, 'typed'],
    [{ OS_REGION_NAME: 'south', OS_COMPUTE_SERVICE_NAME: 'next' }, 'named'],
  ])('is searched by %j', async (env, folder) => {
    const fake = await fakeCloud({ catalog });
    fake.on(`GET /${folder}/v2.1/limits`, [200, { from: folder }]);
    expect(await (await fake.connect(env)).compute.get(['limits'])).toEqual({ from: folder });
  });

  it('may call Cinder block-store, and gives way to an address with a place for the project', async () => {
    const fake = await fakeCloud({ catalog: (url) => [entry('block-store', `${url}/volume/v3`)] });
    fake.on('GET /volume/v3/limits', [200, 1]);
    fake.on('GET /own/v3/p1/limits', [200, 2]);
    const env = { OS_BLOCK_STORAGE_ENDPOINT: `${fake.url}/own/v3/%(project_id)s` };
    expect(await (await fake.connect()).volume.get(['limits'])).toBe(1);
    expect(await (await fake.connect(env)).volume.get(['limits'])).toBe(2);
  });

  it.each(['', '/p1'])("may list Nova's legacy /v2%s, which has no microversions", async (project) => {
    const fake = await fakeCloud({ catalog: (url) => [entry('compute', `${url}/compute/v2${project}`)] });
    fake.on(`GET /compute/v2${project}/limits`, [200, 2]);
    fake.on(`GET /compute/v2.1${project}/limits`, [200, 2.1]);
    expect(await (await fake.connect()).compute.get(['limits'])).toBe(2);

    fake.on('GET /compute/', [200, { versions: [{ id: 'v2.0' }, { id: 'v2.1' }] }]);
    expect(await (await fake.connect()).compute.get(['limits'], { microversion: '2.60' })).toBe(2.1);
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

describe('a setting that names another project than the login has', () => {
  it.each([
    [{ OS_PROJECT_ID: 'p1', OS_PROJECT_NAME: 'shop' }],
    [{ OS_APPLICATION_CREDENTIAL_ID: 'c1', OS_APPLICATION_CREDENTIAL_SECRET: 's', OS_PROJECT_NAME: 'shop' }],
  ])('is refused: %j', async (env) => {
    expect(await failureOf((await fakeCloud()).connect(env))).toMatchObject({
      code: 'wrong-project',
      message: 'OS_PROJECT_NAME is "shop", but the other settings log in to the project "web" (p1).',
    });
  });

  it('is refused beside a named cloud, unless the two agree', async () => {
    const [fake, shell] = [await fakeCloud(), new Shell()];
    const auth = { auth_url: `${fake.url}/identity/v3`, token: 't', project_name: 'web' };
    shell.write('clouds.yaml', JSON.stringify({ clouds: { a: { auth } } }));
    const env = { OS_CLOUD: 'a', OS_CLIENT_CONFIG_FILE: join(shell.folder, 'clouds.yaml') };
    await fake.connect({ ...env, OS_PROJECT_ID: 'p1', OS_PROJECT_NAME: 'WEB' });
    for (const other of [{ OS_PROJECT_ID: 'p2' }, { OS_TRUST_ID: 't1' }, { OS_SYSTEM_SCOPE: 'all' }])
      expect((await failureOf(fake.connect({ ...env, ...other }))).code).toBe('wrong-project');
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
    await fake.connect({ REQUESTS_CA_BUNDLE: dirname(certFile) });
    vi.stubEnv('SSL_CERT_FILE', certFile);
    onTestFinished(() => vi.unstubAllEnvs());
    await fake.connect();
    expect(fake.logins).toBe(4);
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
    await fake.connect({ http_proxy, NO_PROXY: 'fd00::/8, 127.0.0.0/8' });
    await fake.connect({ http_proxy, NO_PROXY: '10.0.0.0/8' });
    expect(relayed).toEqual(Array(2).fill(`${fake.url}/identity/v3/auth/tokens`));
    expect(fake.logins).toBe(4);
  });

  it("keeps its CA and its certificate inside a proxy's tunnel", async () => {
    const { cert, key, certFile, keyFile } = selfSigned();
    const fake = await fakeCloud({ tls: { cert, key, ca: cert, requestCert: true } });
    let tunnels = 0;
    const proxy = createServer().on('connect', (_, socket) => {
      tunnels++;
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, createConnection(fake.server.address().port, '127.0.0.1'), socket, () => {});
    });
    const https_proxy = `127.0.0.1:${await listen(proxy)}`;
    await fake.connect({ https_proxy, OS_CACERT: certFile, OS_CERT: certFile, OS_KEY: keyFile });
    expect([tunnels, fake.logins]).toEqual([1, 1]);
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
