import { describe, expect, test } from 'vitest';
import { fromPlain, toJson } from '../../src/document/index.ts';
import { signalResource } from '../../src/operations/index.ts';
import { param, ref, server } from '../stacks/stack.ts';
import { resumeStack, suspendStack } from '../support/requests.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';
import { attr, filesIn, guestStack, heat, inputsOf, listeningStack, outputs } from './guest.ts';

const THROUGH_SWIFT = { software_config_transport: 'POLL_TEMP_URL' };

const config = heat('SoftwareConfig', {
  group: 'script',
  config: 'echo "$word"',
  inputs: [{ name: 'word' }, { name: 'times', type: 'Number', default: 2 }],
  outputs: [{ name: 'result' }, { name: 'trouble', error_output: true }],
});
const machine = heat('DeployedServer', THROUGH_SWIFT);
const deployment = (properties = {}, type = 'SoftwareDeployment') =>
  heat(type, {
    config: ref('config'),
    server: ref('machine'),
    signal_transport: 'TEMP_URL_SIGNAL',
    ...properties,
  });
const shown = (more = {}) => outputs({ settings: attr('machine', 'os_collect_config'), ...more });

/** A stack with one machine, and its agent. */
async function withAgent() {
  const stack = await guestStack();
  const { settings } = (await stack.up({ machine }, shown())).outputs;
  return { stack, settings, next: stack.agent(settings) };
}

describe.each([
  ['POLL_SERVER_CFN', 'CFN_SIGNAL', listeningStack],
  ['POLL_TEMP_URL', 'TEMP_URL_SIGNAL', guestStack],
])('a server with %s and %s', (software_config_transport, signal_transport, start) => {
  test('gets each version of a deployment, and reports its outputs', async () => {
    const stack = await start();
    const user_data = '#cloud-config\nhostname: café\n';
    const resources = (word) => ({
      config,
      machine: server({
        name: 'web',
        user_data_format: 'SOFTWARE_CONFIG',
        software_config_transport,
        user_data,
      }),
      deploy: deployment({ signal_transport, input_values: { word } }),
    });
    const options = outputs({ result: attr('deploy', 'result'), out: attr('deploy', 'deploy_stdout') });

    const up = stack.up(resources('<hello & "more">'), options);
    expect(filesIn(await stack.userData('web')).userdata).toBe(user_data);
    const settings = await stack.settingsOf('web');
    const next = stack.agent(settings);
    const first = await next();
    expect(first).toMatchObject({ group: 'script', config: 'echo "$word"' });
    expect(first.values).toMatchObject({
      word: '<hello & "more">',
      times: 2,
      deploy_action: 'CREATE',
      deploy_server_id: await stack.idOf('machine'),
      deploy_resource_name: 'deploy',
    });
    await first.answer({ deploy_status_code: 0, deploy_stdout: 'said', result: 'one' });
    expect((await up).outputs).toEqual({ result: 'one', out: 'said' });

    const update = stack.up(resources('again'), options);
    const second = await next();
    expect(second.values).toMatchObject({ word: 'again', deploy_action: 'UPDATE' });
    await second.answer({ result: 'two' });
    expect(await update).toMatchObject({ actions: { deploy: 'update' }, outputs: { result: 'two' } });

    expect((await stack.up(resources('again'), options)).actions).toEqual({});
    expect((await stack.collect(settings)).deployments.map(({ id }) => id)).toEqual([second.id]);
    await stack.down();
  });
});

test.each([
  [{ deploy_status_code: 2, deploy_stderr: 'no such file\n' }, 'status 2'],
  [{ trouble: 'bad' }, '"trouble"'],
])('the answer %j fails a deployment, and the next run asks again', async (body, words) => {
  const { stack, next } = await withAgent();
  const resources = { machine, config, deploy: deployment() };
  const failure = errorsOf(stack.up(resources));
  await (await next()).answer(body);
  expect(await failure).toMatchObject([
    { code: 'deployment-failed', message: expect.stringContaining(words) },
  ]);

  const retry = stack.up(resources);
  await (await next()).answer();
  await retry;
  await stack.down();
});

test('a component runs its script for each action', async () => {
  const { stack, next, settings } = await withAgent();
  const configs = ['CREATE', 'SUSPEND', 'RESUME', 'DELETE'].map((action) => ({
    actions: [action],
    tool: 'script',
    config: action,
  }));
  const resources = { machine, config: heat('SoftwareComponent', { configs }), deploy: deployment() };
  const steps = [
    ['CREATE', () => stack.up(resources)],
    ['SUSPEND', () => stack.run(suspendStack, {})],
    ['RESUME', () => stack.run(resumeStack, {})],
    ['DELETE', () => stack.up({ machine })],
  ];
  for (const [action, begin] of steps) {
    const run = begin();
    const asked = await next();
    expect(asked).toMatchObject({
      group: 'component',
      config: { configs },
      values: { deploy_action: action },
    });
    await asked.answer();
    await run;
  }
  expect((await stack.collect(settings)).deployments).toEqual([]);
  await stack.down();
});

test('a structured config gets its inputs, with every number as it was written', async () => {
  const stack = await guestStack();
  const template = (validate) => `
heat_template_version: 2016-10-14
resources:
  machine: {type: OS::Heat::DeployedServer, metadata: {ratio: 2.0}, properties: {software_config_transport: POLL_TEMP_URL}}
  config:
    type: OS::Heat::StructuredConfig
    properties:
      config: {ratio: 1.0, big: 12345678901234567890, ports: [{get_input: port}], absent: {get_input: nothing}}
  deploy:
    type: OS::Heat::StructuredDeployment
    properties:
      {config: {get_resource: config}, server: {get_resource: machine}, input_values: {port: 80.0},
       signal_transport: NO_SIGNAL, input_values_validate: ${validate}}
outputs:
  url: {value: {get_attr: [machine, os_collect_config, request, metadata_url]}}`;
  const { url } = (await stack.world.up(stack.name, template('LAX'))).outputs;
  const { text } = await stack.send('GET', url);
  expect(text).toContain('{"ratio": 1.0, "big": 12345678901234567890, "ports": [80.0], "absent": null}');
  expect(text).toContain('"ratio": 2.0');
  expect(await errorCodesOf(stack.world.up(stack.name, template('STRICT')))).toEqual(['missing-input']);
  await stack.down();
});

test('configs come in order of name, and an input can force a new deployment', async () => {
  const { stack, settings } = await withAgent();
  const resources = (word) => ({
    machine,
    config: heat('SoftwareConfig', { inputs: [{ name: 'word', replace_on_change: true }] }),
    late: deployment({ name: '20', signal_transport: 'NO_SIGNAL', input_values: { word } }),
    early: deployment({ name: '10', signal_transport: 'NO_SIGNAL', input_values: { other: word } }),
  });
  await stack.up(resources('a'));
  expect((await stack.up(resources('b'))).actions).toEqual({ late: 'replace', early: 'update' });
  const { deployments } = await stack.collect(settings);
  expect(deployments.map((one) => [one.name, inputsOf(one).deploy_action])).toEqual([
    ['10', 'UPDATE'],
    ['20', 'CREATE'],
  ]);
  await stack.down();
});

test('a group deploys in batches, and keeps its members under its new name', async () => {
  const stack = await listeningStack();
  const resources = (type, word) => ({
    config,
    group: heat(
      type,
      { config: ref('config'), servers: { a: 'one', b: 'two' }, input_values: { word } },
      { update_policy: { rolling_update: { max_batch_size: 1 } } },
    ),
  });
  const options = outputs({ out: attr('group', 'deploy_stdouts'), results: attr('group', 'result') });
  const answer = (member) =>
    stack.until(() =>
      stack.world
        .session()
        .then((session) =>
          signalResource(
            session,
            stack.name,
            `group/${member}`,
            fromPlain({ deploy_stdout: member, result: 1 }),
          ),
        )
        .catch(() => false),
    );

  const up = stack.up(resources('SoftwareDeployments', 'old'), options);
  await Promise.all([answer('a'), answer('b')]);
  expect((await up).outputs).toEqual({ out: { a: 'a', b: 'b' }, results: { a: 1, b: 1 } });
  const id = await stack.idOf('group/a');

  const update = stack.up(resources('SoftwareDeploymentGroup', 'new'), options);
  await stack.until(async () => (await stack.statuses())['group/a'] === 'UPDATE_IN_PROGRESS');
  expect((await stack.statuses())['group/b']).toBe('CREATE_COMPLETE');
  await answer('a');
  await answer('b');
  await update;
  expect(await stack.idOf('group/a')).toBe(id);
  await stack.finish();
});

test("a guest that polls Swift sees new metadata, in a container of the user's choice", async () => {
  const stack = await guestStack();
  const deployment_swift_data = { container: stack.name, object: 'nodes/é 1' };
  const resources = (role) => ({
    machine: heat('DeployedServer', { ...THROUGH_SWIFT, deployment_swift_data }, { metadata: { role } }),
  });
  const { settings } = (await stack.up(resources('web'), shown())).outputs;
  const before = await stack.send('GET', settings.request.metadata_url);
  await stack.up(resources('database'), shown());
  const after = await stack.send('GET', settings.request.metadata_url);
  expect([before, after].map(({ text }) => JSON.parse(text).role)).toEqual(['web', 'database']);
  expect(Date.parse(after.headers['last-modified'])).toBeGreaterThan(
    Date.parse(before.headers['last-modified']),
  );
  await stack.down();
  await expect(stack.cloud.swift.send('HEAD', [stack.name])).rejects.toMatchObject({
    facts: { status: 404 },
  });
});

test('a hidden input reaches the guest, and no plan, event or masked read', async () => {
  const { stack, next } = await withAgent();
  const options = {
    sections: { parameters: { password: { type: 'string', hidden: true } } },
    parameters: { password: 'open-sesame' },
  };
  const resources = { machine, config, deploy: deployment({ input_values: { word: param('password') } }) };
  const plan = await stack.plan(resources, options);
  const failure = errorsOf(stack.up(resources, options));
  const asked = await next();
  expect(asked.values.word).toBe('open-sesame');
  await asked.answer({ deploy_status_code: 1, deploy_stderr: 'open-sesame is wrong' });
  const seen = JSON.stringify([
    plan.changes,
    (await failure).map(({ message, hint }) => [message, hint]),
    await stack.events(),
  ]);
  expect(seen + toJson(await stack.metadata('machine', false))).not.toMatch(/open-sesame|temp_url_sig/);
  await stack.down();
});

test('a server that is gone does not hold up the delete of its deployment', async () => {
  const stack = await guestStack();
  await stack.up({
    config,
    machine: server({ user_data_format: 'SOFTWARE_CONFIG', ...THROUGH_SWIFT }),
    deploy: deployment({ actions: ['DELETE'] }),
  });
  await stack.remove(await stack.idOf('machine'));
  await stack.down();
});
