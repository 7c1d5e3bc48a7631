import { expect, test } from 'vitest';
import { crash } from '../stacks/crash.ts';
import { ref } from '../stacks/stack.ts';
import { deployStack, destroyStack } from '../support/requests.ts';
import { deployRequest } from '../support/world.ts';
import { attr, guestStack, heat, inputsOf, outputs } from './guest.ts';

const template = (word) => ({
  resources: {
    machine: heat('DeployedServer', {
      software_config_transport: 'POLL_TEMP_URL',
      deployment_swift_data: { container: 'mail', object: 'box' },
    }),
    config: heat('SoftwareConfig', { outputs: [{ name: 'echo' }] }),
    deploy: heat('SoftwareDeployment', {
      config: ref('config'),
      server: ref('machine'),
      actions: ['CREATE', 'UPDATE', 'DELETE'],
      input_values: { word },
      signal_transport: 'TEMP_URL_SIGNAL',
    }),
    handle: heat('SwiftSignalHandle', {}, { depends_on: 'deploy' }),
  },
  ...outputs({ echo: attr('deploy', 'echo') }).sections,
});

/** A guest that runs each config once, whether or not the engine is alive. */
function startGuest({ world, send }) {
  const ran = new Map();
  let stopped = false;
  const life = (async () => {
    while (!stopped) {
      const box = world.sandbox.objects().find(({ id }) => id === 'mail/box');
      for (const config of box ? JSON.parse(box.body.text).deployments : []) {
        if (ran.has(config.id)) continue;
        const { deploy_action, deploy_signal_id, word } = inputsOf(config);
        ran.set(config.id, deploy_action);
        await send('PUT', deploy_signal_id, { echo: word });
      }
      await world.clock.sleep(700);
    }
  })();
  return async function stop() {
    stopped = true;
    await life;
    return [...ran.values()];
  };
}

/** Takes the stack through its life. `disturb` gets each command first. */
async function live(stack, disturb) {
  const { world, name } = stack;
  const stop = startGuest(stack);
  try {
    for (const word of ['one', 'two']) {
      await disturb((session) => deployStack(session, deployRequest(name, template(word))));
      expect((await world.up(name, template(word))).outputs).toEqual({ echo: word });
    }
    const down = (session) => destroyStack(session, { name, approve() {} });
    if (!(await disturb(down))) await world.command(down);
    await stack.expectNothingLeft();
  } catch (error) {
    await stop();
    throw error;
  }
  expect(await stop()).toEqual(['CREATE', 'UPDATE', 'DELETE']);
  expect(await (await world.session()).store.software.configs()).toEqual([]);
}

const isWrite = ({ method, url }) => !/^(GET|HEAD)$/.test(method) && url.includes('/object-store/');

test('after a crash at any write, the guest has run each action once, and nothing is left', async () => {
  let crashes = 0;
  for (let fatal = 1; fatal === crashes + 1; fatal++) {
    const stack = await guestStack();
    let writes = 0;
    await live(stack, async (command) => {
      const outcome = await crash(
        stack.world,
        (request) => isWrite(request) && ++writes === fatal,
        command,
      ).catch((error) => error);
      if (outcome) expect(outcome.message).toBe('It ended before it could die');
      else crashes++;
      return outcome;
    });
  }
  expect(crashes).toBeGreaterThan(15);
});
