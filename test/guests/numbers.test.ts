import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { hot, serveSandbox } from '../server/support.ts';
import { ref } from '../stacks/stack.ts';
import { Shell } from '../support/cli.ts';
import { attr, call, heat, inputsOf } from './guest.ts';

const NUMBERS = ['1.0', '12345678901234567891', '[2.0, 9007199254740993, {"2": 3, "1": 1e+22}]'];

async function until(probe) {
  for (;;) {
    const answer = await probe();
    if (answer) return answer;
    await setTimeout(10);
  }
}

const waiting = (transport) => ({
  resources: {
    handle: heat('WaitConditionHandle', { signal_transport: transport }),
    wait: heat('WaitCondition', { handle: ref('handle'), timeout: 60, count: NUMBERS.length }),
  },
  outputs: { data: { value: attr('wait', 'data') } },
});

const DATA = `{${NUMBERS.map((number, index) => `"${index + 1}": ${number}`).join(', ')}}`;

test.each([
  ['TOKEN_SIGNAL', ({ endpoint, token }, body) => call('POST', endpoint, body, { 'x-auth-token': token })],
  ['CFN_SIGNAL', ({ signal }, body) => call('PUT', JSON.parse(signal).alarm_url, body)],
])("a wait condition's data keeps its numbers, with %s", async (transport, send) => {
  const { member } = await serveSandbox();
  const stack = await member.begin('waiting', hot(waiting(transport)));
  const { attributes } = await until(async () => {
    const { resource } = await member.get(`${stack}/resources/handle`);
    return resource.resource_status === 'CREATE_COMPLETE' && resource;
  });
  for (const number of NUMBERS) await send(attributes, `{"data": ${number}}`);

  expect((await member.settled(stack)).outputs[0].output_value).toBe(DATA);
  const { text } = await member.send('GET', `${stack}/resources/handle/metadata`);
  for (const number of NUMBERS) expect(text).toContain(`"data": ${number}}`);
});

test.each(NUMBERS)(
  "a deployment's output of %s reaches the stack's outputs as it was sent",
  async (number) => {
    const { member } = await serveSandbox();
    const resources = {
      machine: heat('DeployedServer'),
      config: heat('SoftwareConfig', { config: 'true', outputs: [{ name: 'result' }] }),
      deploy: heat('SoftwareDeployment', { config: ref('config'), server: ref('machine') }),
      named: heat('Value', { value: attr('deploy', 'result') }),
    };
    const outputs = { result: { value: attr('named', 'value') } };
    const stack = await member.begin('software', hot({ resources, outputs }));
    const config = await until(
      async () => (await member.get(`${stack}/resources/machine/metadata`)).metadata.deployments?.[0],
    );
    await call('POST', inputsOf(config).deploy_signal_id, `{"result": ${number}}`);

    await member.settled(stack);
    expect((await member.send('GET', `${stack}/outputs/result`)).text).toContain(`"output_value": ${number}`);
  },
);

test('"hearth signal" keeps numbers too', async () => {
  const shell = new Shell();
  const { resources } = waiting('NO_SIGNAL');
  const template = shell.write('t.yaml', { resources: { handle: resources.handle } });
  await shell.ok('up', 's', '-t', template, '--sandbox', '--yes');
  await shell.ok('signal', 's', 'handle', '{"data": [1.0, 12345678901234567891]}', '--sandbox');
  const { stdout } = await shell.ok('metadata', 's', 'handle', '--sandbox', '--json', '--show-secrets');
  expect(stdout.replace(/\s/g, '')).toContain('[1.0,12345678901234567891]');
});

test('a signal that was stored as an object is still read', async () => {
  const { member, storage } = await serveSandbox();
  const stack = await member.create('old', hot({ resources: { handle: heat('WaitConditionHandle') } }));
  await member.send('POST', `${stack}/resources/handle/signal`, {});
  const sealed = storage.vault.seal({ time: 0, body: { id: 'a', data: [1, 1.5] } });
  await storage.database.updateTable('signals').set({ sealed }).execute();
  expect((await member.get(`${stack}/resources/handle/metadata`)).metadata.a.data).toEqual([1, 1.5]);
});
