import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { ACTIONS } from '../../src/server/cfn/actions.ts';
import { CFN_ROUTES, HEAT_ROUTES } from '../../src/server/routes/index.ts';
import { adoptedStack } from './heat-credentials.ts';
import { signedUrl, takeAction } from './signing.ts';
import { Client, hot, serveSandbox } from './support.ts';

const PUBLIC = ['GET /', 'GET /versions', 'GET /healthcheck', 'GET /readiness', 'GET /openapi.json'];

/** What a reader is refused although it changes nothing: a secret may be anywhere in it. */
const MEMBERS_READING = /\/:id\/(template|environment|files|export)$|\/services$/;

const HIDDEN = 'hidden-marker';
const attr = (...path) => ({ get_attr: path });
const hidden = { get_param: 'password' };

const TEMPLATE = hot({
  parameters: { password: { type: 'string', hidden: true, default: HIDDEN } },
  resources: {
    random: { type: 'OS::Heat::RandomString' },
    value: { type: 'OS::Heat::Value', properties: { value: hidden }, metadata: { copy: hidden } },
    nested: { type: 'inner.yaml', properties: { text: hidden } },
    handle: { type: 'OS::Heat::WaitConditionHandle' },
    other: { type: 'OS::Heat::WaitConditionHandle' },
    signed: { type: 'AWS::CloudFormation::WaitConditionHandle' },
    config: { type: 'OS::Heat::SoftwareConfig', properties: { config: hidden, inputs: [{ name: 'key' }] } },
    server: { type: 'OS::Heat::DeployedServer' },
    deployment: {
      type: 'OS::Heat::SoftwareDeployment',
      properties: {
        config: { get_resource: 'config' },
        server: { get_resource: 'server' },
        input_values: { key: attr('random', 'value') },
        signal_transport: 'NO_SIGNAL',
      },
    },
  },
  outputs: Object.fromEntries(
    Object.entries({
      password: hidden,
      random: attr('random', 'value'),
      inner: attr('nested', 'text'),
      token: attr('handle', 'token'),
      url: { get_resource: 'signed' },
    }).map(([name, value]) => [name, { value }]),
  ),
});

const INNER = hot({
  parameters: { text: { type: 'string' } },
  resources: { value: { type: 'OS::Heat::Value', properties: { value: { get_param: 'text' } } } },
  outputs: { text: { value: attr('value', 'value') } },
});

/** It would succeed on most routes that write. */
const BODY = { stack_name: 'intruder', template: hot({}), config: 'x', status: 'SUCCESS' };

/** A project with one of everything that a path can name. */
async function furnished() {
  const served = await serveSandbox({ allowAbandon: true, allowAdopt: true });
  const { member, server, storage, sandbox } = served;
  const path = await member.create('main', TEMPLATE, { files: { 'inner.yaml': INNER } });
  const snapshot = (await member.send('POST', `${path}/snapshots`, {})).body;
  const stack = await member.settled(path);
  await server.service.worker.idle(stack.id);

  const outputs = Object.fromEntries(stack.outputs.map((one) => [one.output_key, one.output_value]));
  const { resources } = await member.get(`${path}/resources`);
  const idOf = (name) => resources.find((one) => one.resource_name === name).physical_resource_id;
  const { cfn } = (await member.get(`${path}/resources/server/metadata`)).metadata['os-collect-config'];
  const [event] = (await member.get(`${path}/resources/other/events`)).events;

  /** A URL of the route that names things that exist. It throws for a parameter that it does not know. */
  function urlOf(route, chosen = {}) {
    const values = {
      project: 'ours',
      stack: 'main',
      id: /software_configs/.test(route.path)
        ? idOf('config')
        : /software_dep/.test(route.path)
          ? idOf('deployment')
          : stack.id,
      resource: 'other',
      event: event.id,
      output: 'password',
      snapshot: snapshot.id,
      server: idOf('server'),
      type: 'OS::Heat::None',
      version: 'heat_template_version.wallaby',
      ...chosen,
    };
    return server.url + route.path.replace(/:(\w+)/g, (_, name) => values[name] ?? expect.unreachable(name));
  }

  async function everything() {
    const { rows: tables } = await sql`select name from sqlite_master where type = 'table'`.execute(
      storage.database,
    );
    const contents = tables.map(({ name }) => storage.database.selectFrom(name).selectAll().execute());
    return { state: await Promise.all(contents), cloud: sandbox.objects() };
  }

  const adopted = await adoptedStack(served);
  const before = await everything();
  return {
    ...served,
    adopted,
    stack,
    outputs,
    resources,
    urlOf,
    guestKeys: { access: cfn.access_key_id, secret: cfn.secret_access_key },
    secrets: [
      HIDDEN,
      outputs.random,
      outputs.token,
      new URL(outputs.url).searchParams.get('Signature'),
      cfn.secret_access_key,
    ],
    expectNoChange: async () => expect(await everything()).toEqual(before),

    /** The routes on which `client` gets a status that is not one of `statuses`. */
    async exceptions(client, routes, statuses, chosen = {}) {
      const found = [];
      for (const route of routes) {
        const { status, text } = await client.send(
          route.method,
          urlOf(route, chosen),
          route.method === 'GET' ? undefined : BODY,
        );
        if (!statuses.includes(status) || text.includes(HIDDEN)) found.push(`${nameOf(route)} ${status}`);
      }
      return found;
    },
  };
}

const nameOf = ({ method, path }) => `${method} ${path}`;
const guarded = (routes) => routes.filter((route) => !PUBLIC.includes(nameOf(route)));
const withToken = (token) => new Client(() => '', token);

const ROUTES = guarded(HEAT_ROUTES);
const READING = ROUTES.filter(({ method }) => method === 'GET');
const WRITING = ROUTES.filter(({ method }) => method !== 'GET');
const WRITING_ACTIONS = [...ACTIONS.keys()].filter((name) => !/^(List|Describe|Estimate)/.test(name));

const argumentsFor = (Action, more = {}) => ({
  Action,
  StackName: Action === 'CreateStack' ? 'intruder' : 'main',
  LogicalResourceId: 'value',
  TemplateBody: JSON.stringify(hot({})),
  ...more,
});

test("Heat's API refuses strangers on every route, and changes nothing", async () => {
  const { as, member, exceptions, expectNoChange, outputs } = await furnished();
  // The refusals below prove something only if these URLs work for their owner.
  expect(await exceptions(member, READING, [200, 302])).toEqual(
    expect.not.arrayContaining([expect.stringMatching(/ 40[014]$/)]),
  );

  expect(await exceptions(withToken(''), ROUTES, [401])).toEqual([]);
  expect(await exceptions(withToken('never-issued'), ROUTES, [401])).toEqual([]);
  expect(await exceptions(as({ project: 'theirs' }), ROUTES, [403])).toEqual([]);
  expect(await exceptions(as({ roles: [] }), ROUTES, [403])).toEqual([]);
  expect(await exceptions(as({ roles: ['heat_stack_user'] }), ROUTES, [403])).toEqual([]);
  expect(await exceptions(as({ roles: ['reader'] }), WRITING, [403])).toEqual([]);
  // The token of the resource `handle`, where the paths name `other`.
  expect(await exceptions(withToken(outputs.token), ROUTES, [401, 403])).toEqual([]);
  await expectNoChange();
});

test("under its own project's path, another project finds nothing of ours", async () => {
  const { as, exceptions, expectNoChange, urlOf, stack } = await furnished();
  const stranger = as({ project: 'theirs' });
  const naming = ROUTES.filter(({ path }) => /:(stack|id)\b/.test(path));
  expect(await exceptions(stranger, naming, [404], { project: 'theirs' })).toEqual([]);
  expect(await exceptions(stranger, naming, [404], { project: 'theirs', stack: stack.id })).toEqual([]);

  for (const route of READING.filter(({ path }) => /(stacks|detail|software_\w+|:server)$/.test(path))) {
    const { body } = await stranger.send(
      'GET',
      `${urlOf(route, { project: 'theirs' })}?show_nested=true&show_deleted=true`,
    );
    expect(Object.values(body), route.path).toEqual([[]]);
  }
  await expectNoChange();
});

test('a reader sees no secret on any route, where a member sees each', async () => {
  const { as, member, urlOf, resources, secrets, keystone, server, stack: root } = await furnished();
  const [, stack, id] = resources
    .find((one) => one.resource_name === 'nested')
    .links.at(-1)
    .href.match(/stacks\/(.+)\/(.+)$/);
  const { events } = await member.get(`/stacks/main/${root.id}/events`);
  const places = [
    ...resources.map(({ resource_name: resource }) => ({
      resource,
      event: events.find((one) => one.resource_name === resource).id,
    })),
    ...['random', 'inner', 'token', 'url'].map((output) => ({ output })),
    { stack, id, resource: 'value', output: 'text' },
  ];
  const urls = new Set(READING.flatMap((route) => places.map((place) => urlOf(route, place))));

  async function seenBy(client, roles) {
    const seen = [];
    for (const url of urls) {
      const query = url.endsWith('/resources') ? 'with_detail=true' : 'with_attr=show&show_nested=true';
      seen.push([url, (await client.send('GET', `${url}?nested_depth=5&${query}`)).text]);
    }
    const keys = keystone.issueKeys({ user: 'bob', project: 'ours', roles });
    for (const action of ACTIONS.keys()) {
      if (WRITING_ACTIONS.includes(action) && action !== 'GetTemplate') continue;
      for (const LogicalResourceId of ['value', 'server', 'signed'])
        seen.push([
          action,
          (await takeAction(server.cfnUrl, keys, argumentsFor(action, { LogicalResourceId }))).text,
        ]);
    }
    return seen;
  }
  const reader = as({ roles: ['reader'] });
  const leaks = (await seenBy(reader, ['reader'])).filter(([, text]) =>
    secrets.some((one) => text.includes(one)),
  );
  expect(leaks).toEqual([]);
  const shown = (await seenBy(member, ['member'])).join();
  expect(secrets.filter((one) => !shown.includes(one))).toEqual([]);

  for (const route of READING) {
    const { status } = await reader.send('GET', urlOf(route));
    expect(MEMBERS_READING.test(route.path) ? [403] : [200, 302], route.path).toContain(status);
  }
});

test('the CFN API refuses strangers on every route and action, and changes nothing', async () => {
  const { server, keystone, guestKeys, outputs, stack, expectNoChange } = await furnished();
  expect(guarded(CFN_ROUTES).map(nameOf)).toEqual([
    'GET /v1',
    'POST /v1',
    'POST /v1/signal/*',
    'PUT /v1/waitcondition/*',
  ]);
  const keysOf = (account) =>
    keystone.issueKeys({ user: 'bob', project: 'ours', roles: ['member'], ...account });
  const [theirs, reader] = [keysOf({ project: 'theirs' }), keysOf({ roles: ['reader'] })];
  const refused = [{ ...keysOf(), secret: 'wrong' }, keysOf({ roles: ['heat_stack_user'] }), guestKeys];

  for (const method of ['GET', 'POST']) {
    for (const action of ACTIONS.keys()) {
      const statusWith = async (keys, more = {}) =>
        (await takeAction(server.cfnUrl, keys, argumentsFor(action, more), method)).status;
      expect(await statusWith(undefined), action).toBe(400);
      for (const keys of refused) expect(await statusWith(keys), action).toBe(403);
      if (WRITING_ACTIONS.includes(action)) expect(await statusWith(reader), action).toBe(403);
      if (!/^(Create|Validate|Estimate|ListStacks$)/.test(action))
        expect(await statusWith(theirs, { StackName: stack.id }), action).toBe(400);
    }
  }
  const listing = new URL(signedUrl(server.cfnUrl, keysOf(), { Action: 'ListStacks', StackName: 'main' }));
  expect((await fetch(listing)).status).toBe(200);
  expect((await fetch(listing.href.replace('?', '?Action=DeleteStack&'))).status).toBe(403);
  const own = argumentsFor('DescribeStackResource', { LogicalResourceId: 'server' });
  expect((await takeAction(server.cfnUrl, guestKeys, own)).status).toBe(200);

  const report = JSON.stringify({ Status: 'SUCCESS', Reason: '', Data: '', UniqueId: '1' });
  for (const [method, kind] of [
    ['PUT', 'waitcondition'],
    ['POST', 'signal'],
  ]) {
    const signed = outputs.url.replace('waitcondition', kind);
    const forgeries = [
      signed.split('?')[0],
      signed.replace('Signature=', 'Signature=0'),
      signed.replace(/signed(?=\?)/, 'other'),
    ];
    for (const url of forgeries) expect((await fetch(url, { method, body: report })).status, url).toBe(403);
  }
  await expectNoChange();
  expect((await fetch(outputs.url, { method: 'PUT', body: report })).status).toBe(200);
});

test("a user that Heat made for a guest reaches that guest's resource, and nothing else on any route", async () => {
  const { adopted, exceptions, expectNoChange, urlOf } = await furnished();
  const guest = withToken(adopted.tokenOf());
  const own = { project: 'heats-project', stack: 'adopted', id: adopted.id, resource: 'handle' };
  const ownRoutes = ROUTES.filter(({ path }) => /:resource\/(signal|metadata)$/.test(path));
  const otherRoutes = ROUTES.filter((route) => !ownRoutes.includes(route));

  for (const project of ['ours', 'theirs', 'heats-project']) {
    expect(await exceptions(guest, ROUTES, [403], { project })).toEqual([]);
    expect(await exceptions(guest, ROUTES, [403], { ...own, project, resource: 'other' })).toEqual([]);
    expect(await exceptions(guest, otherRoutes, [403], { ...own, project })).toEqual([]);
  }
  for (const account of [
    { user: 'another-guest' },
    { project: 'theirs' },
    { user: adopted.serverKeys.access },
  ])
    expect(await exceptions(withToken(adopted.tokenOf(account)), ROUTES, [403], own)).toEqual([]);
  for (const notAToken of ['heats-user', adopted.serverKeys.access, adopted.serverKeys.secret])
    expect(await exceptions(withToken(notAToken), ROUTES, [401], own)).toEqual([]);
  await expectNoChange();

  for (const route of ownRoutes) {
    const body = route.method === 'GET' ? undefined : { status: 'SUCCESS' };
    expect((await guest.send(route.method, urlOf(route, own), body)).status).toBe(200);
  }
});

test("Heat's key pairs and signed URLs reach their own resource, and nothing else on any route", async () => {
  const { adopted, server, stack, expectNoChange } = await furnished();
  const { serverKeys, urlKeys, signedUrl: heatsUrl } = adopted;
  const own = { StackName: 'adopted', LogicalResourceId: 'machine' };
  const wrongKeys = [{ ...serverKeys, secret: 'wrong' }, { access: 'heats-user', secret: '' }, urlKeys];

  for (const method of ['GET', 'POST']) {
    for (const action of ACTIONS.keys()) {
      const statusWith = async (keys, more) =>
        (await takeAction(server.cfnUrl, keys, argumentsFor(action, more), method)).status;
      for (const more of [{}, { LogicalResourceId: 'machine' }, { ...own, LogicalResourceId: 'other' }])
        expect(await statusWith(serverKeys, more), action).toBe(403);
      for (const keys of wrongKeys) expect(await statusWith(keys, own), action).toBe(403);
      expect(await statusWith(serverKeys, own), action).toBe(action === 'DescribeStackResource' ? 200 : 403);
    }
  }

  const body = JSON.stringify({ Status: 'SUCCESS', Reason: '', Data: '', UniqueId: '1' });
  for (const [method, kind] of [
    ['PUT', 'waitcondition'],
    ['POST', 'signal'],
  ]) {
    const forgeries = [
      heatsUrl({ ...urlKeys, secret: 'wrong' }, kind, 'signed'),
      heatsUrl(urlKeys, kind, 'signed').replace(/&Signature=.*/, ''),
      heatsUrl(urlKeys, kind, 'other'),
      heatsUrl(urlKeys, kind, 'signed', `/stacks/main/${stack.id}`),
      heatsUrl(serverKeys, kind, 'signed'),
      heatsUrl({ access: 'heats-user', secret: '' }, kind, 'handle').replace(/&Signature=.*/, ''),
    ];
    for (const url of forgeries) expect((await fetch(url, { method, body })).status, url).toBe(403);
  }
  await expect(adopted.adoptElsewhere()).rejects.toThrow("another stack's resource");
  await expectNoChange();
  expect((await fetch(heatsUrl(urlKeys, 'waitcondition', 'signed'), { method: 'PUT', body })).status).toBe(
    200,
  );
});
