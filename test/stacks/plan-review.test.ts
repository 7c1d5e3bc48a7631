// What a team sees when it reviews a project's plans, and afterwards in its history.
import { expect, test } from 'vitest';
import { renderPlans } from '../../src/cli/output/plan.ts';
import { listRuns, planStacks, reportOf } from '../../src/operations/index.ts';
import { linkedStacks, upAll } from '../support/linked.ts';
import { createWorld } from '../support/world.ts';
import { broken, net, param, port, ref, resource, server, subnet, volume } from './stack.ts';

const group = (count, resource_def) => resource('Heat::ResourceGroup', { count, resource_def });

async function running(project) {
  const world = await createWorld();
  await upAll(world, project);
  return world;
}

async function previews(world, project) {
  const planned = await world.command((session) => planStacks(linkedStacks(session, project)));
  return planned.map(({ proposal }) => proposal.preview);
}

const printed = async (world, project) =>
  renderPlans((await previews(world, project)).map(reportOf), (_tone, text) => text);
const runs = (world, name) => world.command((session) => listRuns(session, name));

test('history tells of moves, a rename and a forgotten object, once', async () => {
  const world = await running({
    old: { resources: { a: net(), spare: net() } },
    other: { resources: { given: net() } },
  });
  const project = {
    other: { resources: {}, rules: { departures: [{ from: 'given', toStack: 'new' }] } },
    new: {
      resources: { b: net(), taken: net() },
      rules: {
        renamedFrom: 'old',
        removed: ['spare'],
        moved: [
          { from: 'a', to: 'b' },
          { fromStack: 'other', from: 'given', to: 'taken' },
        ],
      },
    },
  };
  await upAll(world, project);
  await upAll(world, project);
  expect((await runs(world, 'new')).map(({ note, actions }) => [note, actions])).toEqual([
    [null, { CREATE: 2 }],
    ['renamed from old, moved a to b, moved other:given to taken', { FORGET: 1 }],
    [null, {}],
  ]);
  expect((await runs(world, 'other'))[1].note).toBe('moved given to new:taken');
});

test("a move whose run never began is in the next run's history", async () => {
  const world = await running({ base: { resources: {} }, app: { resources: { a: net() } } });
  const app = { resources: { b: net() }, after: ['base'], rules: { moved: [{ from: 'a', to: 'b' }] } };
  await expect(upAll(world, { base: { resources: { bad: broken() } }, app })).rejects.toThrow();
  await upAll(world, { base: { resources: {} }, app });
  expect((await runs(world, 'app')).map(({ note }) => note)).toEqual([null, 'moved a to b']);
});

test.each([
  ['every member', 3, [['disks/*/old', 'disks/*/new']]],
  [
    'only the members that stay',
    2,
    [
      ['disks/0/old', 'disks/0/new'],
      ['disks/1/old', 'disks/1/new'],
    ],
  ],
])('the hints for a rename in %s keep their objects', async (_, count, expected) => {
  const app = (size, name, moved = []) => ({
    app: {
      resources: { disks: group(size, { type: 'member.yaml' }) },
      files: { 'member.yaml': { resources: { [name]: net() } } },
      rules: { moved },
    },
  });
  const world = await running(app(3, 'old'));
  const before = await world.idOf('app', 'disks/1/old');
  const [{ warnings }] = await previews(world, app(count, 'new'));
  const moved = warnings.map(({ remedy: { from, to } }) => ({ from, to }));
  expect(moved.map(({ from, to }) => [from, to])).toEqual(expected);
  await upAll(world, app(count, 'new', moved));
  expect(await world.idOf('app', 'disks/1/new')).toBe(before);
});

test('folded members show an old value that they share', async () => {
  const app = (cidr) => ({
    app: {
      resources: {
        net: net(),
        subnet: subnet(cidr),
        ports: group(2, port({ fixed_ips: [{ subnet: ref('subnet') }] })),
      },
    },
  });
  const world = await running(app('10.1.0.0/24'));
  const text = await printed(world, app('10.2.0.0/24'));
  expect(text).toContain('2 members: 0, 1');
  expect(text).toContain(`[0].subnet: "${await world.idOf('app', 'subnet')}" -> (known later)`);
});

test('a change that is ignored is not shown as a change to the nested stack, and stands under its own stack', async () => {
  const member = {
    parameters: { image: { type: 'string' } },
    resources: { server: server({ image: param('image') }) },
  };
  const project = (image) => ({
    data: { resources: { disk: volume() } },
    web: {
      resources: { member: { type: 'member.yaml', properties: { image } } },
      files: { 'member.yaml': member },
      rules: { ignoreChanges: [['member/server', ['image']]] },
    },
  });
  const text = await printed(await running(project('cirros')), project('fedora'));
  expect(text).not.toContain('fedora');
  expect(text).toMatch(/Stack "web"\n\nIgnored, as hearth.yaml asks: the new image of member\/server/);
});
