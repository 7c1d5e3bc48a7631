import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { hot, serveSandbox } from '../server/support.ts';
import { ref } from '../stacks/stack.ts';
import { attr, aws, call, describeUrl, heat, inputsOf, metadataIn } from './guest.ts';

async function until(probe) {
  for (;;) {
    const answer = await probe();
    if (answer) return answer;
    await setTimeout(20);
  }
}

const attributes = async (client, stack, name) =>
  (await client.get(`${stack}/resources/${name}`)).resource.attributes;

describe("a guest's credential", () => {
  const resources = {
    one: heat('DeployedServer', {}, { metadata: { mine: 1 } }),
    two: heat('DeployedServer'),
    shared: heat('None', {}, { metadata: { peer: attr('one', 'name') } }),
    policy: heat('AccessPolicy', { AllowedResources: ['shared'] }),
    user: aws('IAM::User', { Policies: [ref('policy')] }),
    key: aws('IAM::AccessKey', { UserName: ref('user') }),
    handle: heat('WaitConditionHandle'),
    signed: heat('WaitConditionHandle', { signal_transport: 'CFN_SIGNAL' }),
  };
  async function start(overrides = {}) {
    const service = await serveSandbox(overrides);
    const stack = await service.member.create(
      'guests',
      hot({ resources, outputs: { key: { value: ref('key') } } }),
    );
    const of = (name) => attributes(service.member, stack, name);
    return { service, stack, of, cfn: (await of('one')).os_collect_config.cfn };
  }
  const statusOf = async (...request) => (await call(...request)).status;

  test.each([
    ['on the CFN port', {}],
    ['with no CFN port', { cfnPort: undefined }],
  ])('reads its own metadata and nothing else, %s', async (_, overrides) => {
    const { service, cfn } = await start(overrides);
    await service.member.create('other', hot({ resources }));
    expect(JSON.parse(metadataIn((await call('GET', describeUrl(cfn))).text))).toMatchObject({
      mine: 1,
      deployments: [],
    });
    const refused = [
      describeUrl(cfn, { LogicalResourceId: 'two' }),
      describeUrl(cfn, { LogicalResourceId: 'absent' }),
      describeUrl(cfn, { StackName: 'other' }),
      describeUrl(cfn, { Action: 'DeleteStack' }),
      describeUrl({ ...cfn, secret_access_key: 'guess' }),
      `${describeUrl(cfn)}&ContentType=JSON`,
    ];
    for (const url of refused) expect(await statusOf('GET', url), url).toBe(403);
  });

  test('of an access key reads what its policy allows', async () => {
    const { service, stack, of, cfn } = await start();
    const access_key_id = (await service.member.get(`${stack}/outputs/key`)).output.output_value;
    const key = { ...cfn, access_key_id, secret_access_key: (await of('key')).SecretAccessKey };
    const { text } = await call('GET', describeUrl(key, { LogicalResourceId: 'shared' }));
    expect(JSON.parse(metadataIn(text))).toEqual({ peer: (await of('one')).name });
    expect(await statusOf('GET', describeUrl(key, { LogicalResourceId: 'one' }))).toBe(403);
  });

  test('signals its own resource and no other', async () => {
    const { service, stack, of } = await start();
    const { token, endpoint } = await of('handle');
    const { alarm_url } = JSON.parse((await of('signed')).signal);
    const headers = { 'x-auth-token': token };
    expect(await statusOf('POST', endpoint.replace('/handle/', '/signed/'), '{}', headers)).toBe(403);
    expect(
      await statusOf('GET', endpoint.replace('/handle/signal', '/one/metadata'), undefined, headers),
    ).toBe(403);
    expect(await statusOf('POST', endpoint, '{}', { 'x-auth-token': `${token}0` })).toBe(401);
    expect(await statusOf('DELETE', endpoint.replace(/\/resources.*/, ''), undefined, headers)).toBe(401);
    expect(await statusOf('PUT', alarm_url.replace('/signed?', '/handle?'), '{}')).toBe(403);
    expect(await statusOf('PUT', `${alarm_url}0`, '{}')).toBe(403);
    const heard = async (name) =>
      Object.keys((await service.member.get(`${stack}/resources/${name}/metadata`)).metadata);
    expect([await heard('handle'), await heard('signed')]).toEqual([[], []]);

    expect(await statusOf('POST', endpoint, '{"id": "a"}', headers)).toBe(200);
    expect(await statusOf('PUT', alarm_url, '{"id": "b"}')).toBe(200);
    expect([await heard('handle'), await heard('signed')]).toEqual([['a'], ['b']]);
  });

  test('is kept from a reader', async () => {
    const { service, stack, cfn } = await start();
    const { metadata } = await service.as({ roles: ['reader'] }).get(`${stack}/resources/one/metadata`);
    expect(metadata.mine).toBe(1);
    expect(JSON.stringify(metadata)).not.toContain(cfn.secret_access_key);
  });
});

test("a deployment outlasts a restart, and reaches another stack's server", async () => {
  // Its port changes when it starts again, and what guests are told must not.
  const service = await serveSandbox({ cfnUrl: 'http://hearth.invalid' });
  const { member } = service;
  const machines = await member.create('machines', hot({ resources: { machine: heat('DeployedServer') } }));
  const server = (await member.get(`${machines}/resources/machine`)).resource.physical_resource_id;
  const resources = {
    config: heat('SoftwareConfig', { config: 'true' }),
    deploy: heat('SoftwareDeployment', { config: ref('config'), server }),
  };
  const stack = await member.begin('software', hot({ resources }));
  const deployed = async () =>
    (await member.get(`${machines}/resources/machine/metadata`)).metadata.deployments[0];
  const config = await until(deployed);

  await service.restart();
  const { pathname, search } = new URL(inputsOf(config).deploy_signal_id);
  await call('POST', service.server.cfnUrl + pathname + search, '{"deploy_stdout": "done"}');
  expect((await member.settled(stack)).stack_status).toBe('CREATE_COMPLETE');
  expect((await deployed()).id).toBe(config.id);
  expect((await attributes(member, stack, 'deploy')).deploy_stdout).toBe('done');

  const listed = (await member.get('/software_configs')).software_configs.map(({ id }) => id);
  const source = (await member.get(`${stack}/resources/config`)).resource.physical_resource_id;
  expect(listed.toSorted()).toEqual([config.id, source].sort());
  expect((await member.send('DELETE', `/software_configs/${source}`)).status).toBe(400);
  expect((await member.send('POST', `${stack}/resources/config/signal`)).status).toBe(400);
});

test("a member signals a wait condition's handle, and sees its data", async () => {
  const { member } = await serveSandbox();
  const resources = {
    handle: heat('WaitConditionHandle'),
    wait: heat('WaitCondition', { handle: ref('handle'), timeout: 60 }),
  };
  const stack = await member.begin('waiting', hot({ resources }));
  await until(
    async () => (await member.send('POST', `${stack}/resources/handle/signal`, { data: 'x' })).status === 200,
  );
  await member.settled(stack);
  expect((await attributes(member, stack, 'wait')).data).toBe('{"1": "x"}');
});

describe('software configs and deployments', () => {
  async function start() {
    const service = await serveSandbox();
    const post = async (kind, body) =>
      (await service.member.send('POST', `/software_${kind}s`, body)).body[`software_${kind}`];
    const config = await post('config', {
      name: 'b',
      group: 'script',
      config: 'top secret',
      inputs: [{ name: 'x' }],
    });
    const deployment = await post('deployment', {
      config_id: config.id,
      server_id: 'box',
      input_values: { x: 'top secret' },
    });
    return { ...service, post, config, deployment };
  }

  test('are made, listed, changed and deleted', async () => {
    const { member, post, config, deployment } = await start();
    const first = await post('config', { name: 'a' });
    await post('deployment', { config_id: first.id, server_id: 'box' });
    const { metadata } = await member.get('/software_deployments/metadata/box');
    expect(metadata).toEqual([first, config]);
    expect((await member.get('/software_deployments?server_id=other')).software_deployments).toEqual([]);
    const [head] = (await member.get('/software_configs?limit=1')).software_configs;
    const { software_configs: rest } = await member.get(`/software_configs?marker=${head.id}`);
    expect([head, ...rest].map(({ name }) => name).sort()).toEqual(['a', 'b']);

    const path = `/software_deployments/${deployment.id}`;
    await member.send('PUT', path, { status: 'COMPLETE', output_values: { y: 1 } });
    expect((await member.get(path)).software_deployment).toMatchObject({
      status: 'COMPLETE',
      input_values: { x: 'top secret' },
      output_values: { y: 1 },
    });
    const statuses = [];
    for (const gone of [`/software_configs/${config.id}`, path, path, `/software_configs/${config.id}`])
      statuses.push((await member.send('DELETE', gone)).status);
    expect(statuses).toEqual([400, 204, 404, 204]);
  });

  test('refuse a bad body', async () => {
    const { member, config } = await start();
    const requests = [
      ['/software_configs', { inputs: [{ nom: 'x' }] }, 400],
      ['/software_deployments', { config_id: config.id }, 400],
      ['/software_deployments', { config_id: config.id, server_id: 'box', input_values: [] }, 400],
      ['/software_deployments', { config_id: 'absent', server_id: 'box' }, 404],
    ];
    for (const [path, body, status] of requests)
      expect((await member.send('POST', path, body)).status).toBe(status);
  });

  test('are masked for a reader, and unknown to another project', async () => {
    const { as, config, deployment } = await start();
    const single = [`/software_configs/${config.id}`, `/software_deployments/${deployment.id}`];
    const lists = ['/software_deployments', '/software_deployments/metadata/box'];
    for (const path of [...single, ...lists]) {
      const text = JSON.stringify(await as({ roles: ['reader'] }).get(path));
      expect(text).toContain(config.id);
      expect(text).not.toContain('top secret');
    }
    const stranger = as({ project: 'theirs' });
    for (const path of single) expect((await stranger.send('DELETE', path)).status).toBe(404);
    for (const path of lists) expect(Object.values(await stranger.get(path))).toEqual([[]]);
  });
});
