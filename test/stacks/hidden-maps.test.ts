import { expect, test } from 'vitest';
import { toJson } from '../../src/document/index.ts';
import { readOutputs } from '../../src/operations/index.ts';
import { masked } from '../../src/tree/index.ts';
import { param, server, startStack } from './stack.ts';

test("a hidden map's keys stay hidden where the cloud shows them back", async () => {
  const stack = await startStack();
  const sections = {
    parameters: { labels: { type: 'json', hidden: true } },
    outputs: {
      all: { value: { get_attr: ['vm', 'show'] } },
      part: { value: { get_attr: ['vm', 'show', 'metadata'] } },
    },
  };
  const parameters = { labels: { 'hush-key': 'hush-value', 'hush-switch': true } };
  await stack.up({ vm: server({ name: 'plain-name', metadata: param('labels') }) }, { sections, parameters });

  const shown = toJson((await stack.run(readOutputs)).map(({ value, secret }) => masked(value, secret)));
  expect(shown).not.toContain('hush');
  expect(shown).toContain('plain-name');
});
