import { expect, test } from 'vitest';
import { Source } from '../../src/document/index.ts';
import { readProject } from '../../src/project/index.ts';
import { errorsOf } from '../support/world.ts';

const read = async (app, targets = {}) => {
  const text = JSON.stringify(
    { stacks: { net: { template: 'n.yaml' }, app: { template: 'a.yaml', ...app } }, targets },
    null,
    1,
  );
  return readProject('/infra/hearth.yaml', (file) => new Source(file, text));
};
const twoTargets = (own = {}) => ({ a: { prefix: 'a-', stacks: { app: own } }, b: { prefix: 'b-' } });

test("imports are for one target, and other stacks get that target's prefix", async () => {
  const app = { renamed_from: 'web', moved: [{ from_stack: 'net', from: 'fw', to: 'fw' }] };
  const { targets } = await read(app, twoTargets({ imports: { lan: 'an-id' } }));
  expect(targets.map(({ stacks }) => stacks.map(({ rules }) => rules))).toMatchObject([
    [
      { departures: [{ toStack: 'a-app' }] },
      { renamedFrom: 'a-web', imports: [['lan', 'an-id']], moved: [{ fromStack: 'a-net' }] },
    ],
    [
      { departures: [{ toStack: 'b-app' }] },
      { renamedFrom: 'b-web', imports: [], moved: [{ fromStack: 'b-net' }] },
    ],
  ]);
});

test.each([
  ['the same number of', { moved: [{ from: 'web/*', to: 'app' }] }],
  ['is no address', { protect: ['web//0'] }],
  ['no other stack', { moved: [{ from_stack: 'nte', from: 'a', to: 'a' }] }],
  ['different clouds', { cloud: 'other', moved: [{ from_stack: 'net', from: 'a', to: 'a' }] }],
  ['a list of properties', { ignore_changes: { server: 'image' } }],
  ['as a string', { imports: { flavor: 7 } }],
  ['Another stack', { renamed_from: 'net' }],
  ['is for one target', { imports: { lan: 'an-id' } }, twoTargets()],
  ['holds for all targets', {}, twoTargets({ protect: ['db'] })],
])('a mistake is refused with "%s"', async (text, app, targets) => {
  expect(await errorsOf(read(app, targets))).toMatchObject([
    { code: 'bad-project', message: expect.stringContaining(text) },
  ]);
});
