import { expect, test } from 'vitest';
import { policy } from '../resources/scaling-stack.ts';
import { hot, serveSandbox } from './support.ts';

const template = (seconds) =>
  hot({
    resources: {
      group: {
        type: 'OS::Heat::AutoScalingGroup',
        properties: {
          min_size: 0,
          max_size: 9,
          resource: { type: 'OS::Heat::TestResource', properties: { action_wait_secs: { create: seconds } } },
        },
      },
      up: policy(1),
    },
    outputs: {
      size: { value: { get_attr: ['group', 'current_size'] } },
      url: { value: { get_attr: ['up', 'alarm_url'] } },
    },
  });

test('every alarm counts, through a restart and an update that come in its way', async () => {
  const { member, restart } = await serveSandbox();
  const path = await member.create('shop', template(0.2));
  const output = async (key) => (await member.get(`${path}/outputs/${key}`)).output.output_value;

  const alarm = await fetch(await output('url'), { method: 'POST', headers: { connection: 'close' } });
  expect(alarm.status).toBe(200);
  await restart();
  expect((await member.send('POST', `${path}/resources/up/signal`)).status).toBe(200);
  expect((await member.send('PUT', path, { template: template(0.1) })).status).toBe(202);
  expect((await member.send('POST', `${path}/resources/up/signal`)).status).toBe(200);

  await expect.poll(() => output('size'), { timeout: 60_000 }).toBe(3);
  expect((await member.settled(path)).stack_status).toBe('UPDATE_COMPLETE');
  const group = (await member.get(`${path}/resources?nested_depth=1`)).resources;
  expect(group.filter(({ parent_resource }) => parent_resource === 'group')).toHaveLength(3);
});
