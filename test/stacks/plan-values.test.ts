import { describe, expect, test } from 'vitest';
import { renderPlans } from '../../src/cli/output/plan.ts';
import { diagnosticData, Source } from '../../src/document/index.ts';
import { detectDrift, reportOf } from '../../src/operations/index.ts';
import { errorsOf } from '../support/world.ts';
import { net, resource, server, startStack } from './stack.ts';

const printed = (preview) => renderPlans([reportOf(preview)], (_tone, text) => text);
const value = (given) => ({ value: resource('Heat::Value', { value: given }) });
const LONG = 'x'.repeat(300);

describe('a plan cuts no value short', () => {
  test.each([
    ['a text', `${LONG}-end`],
    ['a script', `${LONG}\nend`],
    ['a list', [LONG, 'end']],
    ['a map', { first: LONG, last: { deep: `${LONG}-end` } }],
  ])('%s that is new, set or changed', async (_what, given) => {
    const stack = await startStack();
    const plans = [await stack.plan(value(given))];
    for (const earlier of [[], `${LONG}-former`]) {
      await stack.up(value(earlier));
      plans.push(await stack.plan(value(given)));
    }
    for (const plan of plans) expect(printed(plan)).toMatch(new RegExp(`${LONG}.*end`, 's'));
    expect(printed(plans[2])).toContain(`${LONG}-former`);
  });

  test('a line that repeats another or only moves is shown', async () => {
    const stack = await startStack();
    await stack.up(value([LONG, 'stop', 'a', 'b', 'reboot', 'old'].join('\n')));
    const text = printed(await stack.plan(value([LONG, 'a', 'b', 'reboot', 'reboot', 'stop'].join('\n'))));
    const edits = text.split('\n').filter((line) => /^ +[-+] /.test(line));
    expect(edits.map((line) => line.trim()).sort()).toEqual(['+ reboot', '+ stop', '- old', '- stop']);
  });
});

test('a name replaces an id only where the schema looks one up', async () => {
  const stack = await startStack();
  const flavors = await stack.cloud.compute.list(['flavors'], 'flavors');
  const { id } = flavors.find(({ name }) => name === 'm1.tiny');
  await stack.up({ server: server({ flavor: 'm1.tiny', name: id, metadata: { replicas: id } }) });

  const { changes } = await stack.plan({
    server: server({ flavor: 'm1.small', name: 'web', metadata: { replicas: 'many' } }),
  });
  expect(Object.fromEntries(changes[0].properties.map(({ name, before }) => [name, before]))).toEqual({
    flavor: 'm1.tiny',
    name: id,
    metadata: { replicas: id },
  });

  await stack.cloud.compute.put(['servers', await stack.idOf('server')], { server: { name: 'renamed' } });
  const { drifted } = await stack.run(detectDrift);
  expect(drifted[0].properties).toEqual([{ property: 'name', expected: id, actual: 'renamed' }]);
});

describe.each(['', 'x'])('shortened text stays valid Unicode, after "%s"', (lead) => {
  const emoji = lead + '🔥'.repeat(600);

  test('in an excerpt', () => {
    const source = new Source('t.yaml', `${emoji}y${emoji}`);
    for (const start of [0, emoji.length, emoji.length + 1]) {
      const span = { source, start, end: start + 1 };
      const { excerpt } = diagnosticData({ severity: 'error', code: 'bad', message: '', span });
      expect(excerpt).toContain('🔥');
      expect(excerpt.isWellFormed()).toBe(true);
    }
  });

  test("in the cloud's answer", async () => {
    const stack = await startStack();
    const [{ message }] = await errorsOf(stack.up({ net: net({ value_specs: { [emoji]: 1 } }) }));
    expect(message.length).toBeLessThan(emoji.length);
    expect(message.isWellFormed()).toBe(true);
  });
});
