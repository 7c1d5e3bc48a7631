import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { readGlobalEnvironment } from '../../src/server/sources/global-environment.ts';
import { Shell } from '../support/cli.ts';
import { hot, serveSandbox } from './support.ts';

const MARKER = 'private-marker';
const saying = (value) => hot({ outputs: { said: { value } } });
const nesting = (type, properties = {}, output = 'said') =>
  hot({
    resources: { inner: { type, properties } },
    outputs: { said: { value: { get_attr: ['inner', output] } } },
  });
const saidBy = async (client, path) => (await client.get(`${path}/outputs/said`)).output.output_value;

/** Gives its origin. It stops when the test ends. */
async function listening(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

test('a request cannot make the service read its disk, nor learn what is there', async () => {
  const { member } = await serveSandbox();
  const shell = new Shell();
  const urlOf = (name) => pathToFileURL(join(shell.folder, name)).href;
  const [present, absent] = [urlOf(shell.write('a.yaml', saying(MARKER))), urlOf('b.yaml')];
  const ways = {
    type: (url) => ({ template: nesting(url) }),
    registry: (url) => ({
      template: nesting('My::Type'),
      environment: { resource_registry: { 'My::Type': url } },
    }),
    get_file: (url) => ({ template: nesting('OS::Heat::Value', { value: { get_file: url } }, 'value') }),
    TemplateURL: (url) => ({
      template: nesting('AWS::CloudFormation::Stack', { TemplateURL: url }, 'Outputs.said'),
    }),
    environment_files: (url) => ({ template: hot({}), environment_files: [url] }),
    template_url: (url) => ({ template_url: url }),
  };

  for (const [way, request] of Object.entries(ways)) {
    for (const path of ['/stacks', '/stacks/preview', '/validate']) {
      const answers = [];
      for (const url of [present, absent]) {
        const { status, text } = await member.send('POST', path, { stack_name: 'probe', ...request(url) });
        answers.push({ status, text: text.replaceAll(url, 'URL') });
      }
      expect(answers[0], `${way} ${path}`).toEqual({ ...answers[1], status: 400 });
    }
  }

  // The standard client names the files that it sends in just this way.
  const files = { [present]: JSON.stringify(saying('sent')) };
  for (const way of ['type', 'registry', 'TemplateURL']) {
    const { template, ...rest } = ways[way](present);
    expect(await saidBy(member, await member.create(way, template, { ...rest, files }))).toBe('sent');
  }
});

test('every fetch that fails gives the same error, within the limits of time and size', async () => {
  const reached = [];
  const forbidden = await listening(
    createServer((request, response) => response.end(String(reached.push(request.url)))),
  );
  const answers = {
    '/missing': (response) => response.writeHead(404).end(MARKER),
    '/stalls': (response) => response.write(MARKER),
    '/endless': function more(response) {
      response.write(MARKER.repeat(5000), (error) => error || more(response));
    },
    '/binary': (response) => response.end(Buffer.from([0xff, 0xfe])),
    '/away': (response) => response.writeHead(302, { location: `${forbidden}/x` }).end(),
    '/disk': (response) => response.writeHead(302, { location: import.meta.url }).end(),
    '/circle': (response) => response.writeHead(302, { location: '/circle' }).end(),
    '/prose': (response) => response.end(`${MARKER}: [`),
    '/data': (response) => response.end(JSON.stringify({ [MARKER]: MARKER })),
  };
  const web = await listening(createServer((request, response) => answers[request.url](response)));
  const others = [
    await listening(createTcpServer((socket) => socket.resetAndDestroy())),
    await listening(createTcpServer((socket) => socket.end(`SSH-2.0-${MARKER}\r\n`))),
  ];
  const { member } = await serveSandbox({ fetch: { allow: [web, ...others], timeoutSeconds: 0.5 } });
  const create = (template_url) => member.send('POST', '/stacks', { stack_name: 'probe', template_url });

  const failures = await Promise.all(
    [...Object.keys(answers).map((path) => web + path), ...others].map(create),
  );
  expect(new Set(failures.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
  expect(failures[0].status).toBe(400);
  expect(failures[0].text).not.toContain(MARKER);

  for (const url of [forbidden, `${web}@${forbidden.slice('http://'.length)}`])
    expect((await create(url)).status).toBe(400);
  const named = await member.send('POST', '/stacks', {
    stack_name: 'probe',
    template: nesting(`${forbidden}/a.yaml`),
  });
  expect(named.status).toBe(400);
  expect(reached).toEqual([]);
});

test('templates come from an allowed host, and are kept with the stack', async () => {
  const pages = {};
  const web = await listening(
    createServer(({ url }, response) =>
      url === '/moved'
        ? response.writeHead(301, { location: '/root' }).end()
        : response.end(`\ufeff${JSON.stringify(pages[url])}`),
    ),
  );
  pages['/root'] = nesting(
    'AWS::CloudFormation::Stack',
    { TemplateURL: `${web}/middle?key=1` },
    'Outputs.said',
  );
  pages['/middle?key=1'] = nesting(`${web}/leaf.yaml`);
  pages['/leaf.yaml'] = saying('café');
  const { member } = await serveSandbox({ fetch: { allow: [web], timeoutSeconds: 30 } });

  const path = await member.create('remote', undefined, { template_url: `${web}/moved` });
  pages['/leaf.yaml'] = saying('changed');
  expect(await saidBy(member, path)).toBe('café');
  await member.send('PUT', path, { template_url: `${web}/root` });
  await member.settled(path);
  expect(await saidBy(member, path)).toBe('changed');
});

test("files come from a Swift container, and the request's own win", async () => {
  const { member, server } = await serveSandbox();
  const { swift } = (await server.service.callers.identify(member.token)).cloud;
  await swift.send('PUT', ['templates']);
  await swift.send('PUT', ['templates', 'lib/a.yaml'], { body: JSON.stringify(saying('stored')) });
  const request = { files_container: 'templates' };

  expect(await saidBy(member, await member.create('one', nesting('lib/a.yaml'), request))).toBe('stored');
  const files = { 'lib/a.yaml': saying('sent') };
  expect(await saidBy(member, await member.create('two', nesting('lib/a.yaml'), { ...request, files }))).toBe(
    'sent',
  );
  expect(
    (await member.send('POST', '/validate', { template: hot({}), files_container: 'none' })).status,
  ).toBe(404);
});

test("the global environment gives every stack types, under the stack's own environment", async () => {
  const shell = new Shell();
  const absolute = pathToFileURL(join(shell.folder, 'lib/greeter.yaml')).href;
  shell.write('lib/text.txt', 'hello');
  shell.write('lib/greeter.yaml', {
    ...saying({ get_file: 'text.txt' }),
    parameters: { size: { type: 'number', default: 1 } },
  });
  shell.write(
    'environment.d/1.yaml',
    `resource_registry: {Site::Greeter: OS::Heat::None, Site::Other: "${absolute}"}`,
  );
  shell.write('environment.d/2.yaml', 'resource_registry: {Site::Greeter: ../lib/greeter.yaml}');
  const { member } = await serveSandbox({
    globalEnvironment: await readGlobalEnvironment(join(shell.folder, 'environment.d')),
  });

  const path = await member.create('site', nesting('Site::Greeter'));
  expect(await saidBy(member, path)).toBe('hello');
  expect(
    await saidBy(
      member,
      await member.create('other', nesting('Site::Other'), { files: { [absolute]: saying('forged') } }),
    ),
  ).toBe('hello');
  expect(await member.get(`${path}/files`)).toEqual({});
  expect((await member.get(`${path}/environment`)).resource_registry).toEqual({ resources: {} });
  expect((await member.get('/resource_types?name=Site')).resource_types).toEqual([
    'Site::Greeter',
    'Site::Other',
  ]);
  expect((await member.get('/resource_types/Site::Greeter')).properties.size).toMatchObject({
    type: 'number',
    required: false,
  });

  const own = {
    environment: { resource_registry: { 'Site::Greeter': 'own.yaml' } },
    files: { 'own.yaml': saying('own') },
  };
  for (const patch of [own, {}]) {
    expect((await member.send('PATCH', path, patch)).status).toBe(202);
    await member.settled(path);
    expect(await saidBy(member, path)).toBe('own');
  }
});
