import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { connect, readCloudSettings } from '../../src/openstack/index.ts';

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return server.address().port;
}

/**
 * A Keystone on loopback, whose other routes a test scripts. A handler gives `[status, body, headers]`,
 * or 'drop' to close the connection, or 'stall' to say nothing.
 */
export async function fakeCloud({ tls = undefined, catalog = undefined } = {}) {
  const routes = new Map();
  const fake = {
    requests: [],
    connections: 0,
    logins: 0,
    slept: [],
    time: 0,
    url: '',
    server: undefined,
    expireTokens: () => valid.clear(),
    /** Answers with each reply in turn, and goes on with the last. */
    on(route, ...replies) {
      routes.set(route, (request) => {
        const reply = replies.length > 1 ? replies.shift() : replies[0];
        return typeof reply === 'function' ? reply(request) : reply;
      });
    },
    sent: (route) => fake.requests.filter((request) => request.route === route),
    connect: (env = {}, options = {}) =>
      connect(readCloudSettings({ env: { OS_AUTH_URL: `${fake.url}/identity/v3`, ...LOGIN, ...env } }), {
        clock,
        ...options,
      }),
  };
  const valid = new Set();
  const clock = {
    now: () => fake.time,
    async sleep(milliseconds) {
      fake.slept.push(milliseconds);
      fake.time += milliseconds;
    },
  };

  const issue = () => {
    const id = `token-${++fake.logins}`;
    valid.add(id);
    const token = {
      user: { id: 'u1', name: 'ann' },
      project: { id: 'p1', name: 'web' },
      issued_at: '2030-01-01T00:00:00Z',
      expires_at: '2030-01-01T01:00:00Z',
      catalog: (catalog ?? defaultCatalog)(fake.url),
    };
    return [201, { token }, { 'x-subject-token': id }];
  };
  fake.on('POST /identity/v3/auth/tokens', issue);
  fake.on('GET /identity/v3/auth/tokens', issue);
  fake.on('GET /identity/', [300, { versions: { values: [{ id: 'v3.14' }] } }]);
  fake.on('GET /network/', [200, { versions: [{ id: 'v2.0' }] }]);
  fake.on('GET /image/', [300, { versions: [{ id: 'v2.15' }] }]);
  fake.on('GET /compute/v2.1/', [200, { version: { id: 'v2.1', version: '2.60' } }]);

  async function handle(incoming, response) {
    const { pathname, searchParams } = new URL(incoming.url, fake.url);
    const body = await text(incoming);
    const route = `${incoming.method} ${pathname}`;
    const request = { route, query: searchParams, headers: incoming.headers, body: body && JSON.parse(body) };
    fake.requests.push(request);

    const allowed = pathname.startsWith('/identity/') || valid.has(incoming.headers['x-auth-token']);
    const reply = allowed ? ((await routes.get(route)?.(request)) ?? [404, 'Not Found']) : [401, {}];
    if (reply === 'drop') return incoming.socket.destroy();
    if (reply === 'stall') return;
    const [status, data, headers] = reply;
    response.writeHead(status, { 'x-openstack-request-id': 'req-1', ...headers });
    response.end(typeof data === 'string' ? data : JSON.stringify(data));
  }

  fake.server = tls ? createTlsServer(tls, handle) : createServer(handle);
  fake.server.on('connection', () => fake.connections++);
  fake.url = `${tls ? 'https' : 'http'}://127.0.0.1:${await listen(fake.server)}`;
  return fake;
}

const LOGIN = { OS_USERNAME: 'ann', OS_PASSWORD: 'open sesame', OS_PROJECT_NAME: 'web' };

export const entry = (type, url, region = 'north', face = 'public') => ({
  type,
  endpoints: [{ interface: face, region_id: region, url }],
});

const defaultCatalog = (url) => [
  entry('network', `${url}/network/`),
  entry('compute', `${url}/compute/v2.1`),
  entry('image', `${url}/image`),
  entry('volumev3', `${url}/volume/v3/p1`),
];

/** The diagnostic and facts of the failure that `work` must end in. */
export async function failureOf(work) {
  try {
    await (typeof work === 'function' ? work() : work);
  } catch (error) {
    if (!error.diagnostics) throw error;
    return { ...error.facts, ...error.diagnostics[0] };
  }
  throw new Error('It did not fail.');
}
