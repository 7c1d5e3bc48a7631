import { expect, test } from 'vitest';
import { createWorld, errorCodesOf, type World } from '../support/world.ts';

const STACK = 'group-removal';

const network = (more = {}) => ({
  type: 'OS::Neutron::Net',
  properties: { name: `${STACK}-%index%`, ...more },
});
const group = (properties: object) => ({
  resources: {
    g: { type: 'OS::Heat::ResourceGroup', properties: { resource_def: network(), ...properties } },
  },
});
const removing = (index: string) => ({ removal_policies: [{ resource_list: [index] }] });

/** The members that Neutron holds, in order of index. */
async function membersIn(world: World) {
  const { networks } = await world.cloud.network.get(['networks']);
  return networks
    .filter(({ name }) => name.startsWith(STACK))
    .map(({ name, id }) => ({ index: Number(name.split('-').at(-1)), id }))
    .sort((left, right) => left.index - right.index);
}

test('an index that is removed from the start is never made', async () => {
  const world = await createWorld();
  const template = group({ count: 3, ...removing('0') });
  await world.plan(STACK, template);
  expect(world.writes).toEqual([]);

  await world.up(STACK, template);
  expect(await membersIn(world)).toMatchObject([{ index: 1 }, { index: 2 }, { index: 3 }]);
});

test('a bad member changes nothing, and is accepted when there are none', async () => {
  const world = await createWorld();
  const resource_def = network({ nonsense: 1 });
  const codes = await errorCodesOf(world.up(STACK, group({ count: 3, resource_def })));
  expect(codes).toEqual(['unknown-property']);
  expect(world.writes).toEqual([]);

  await world.up(STACK, group({ count: 0, resource_def }));
  expect(await membersIn(world)).toEqual([]);
});

test('members keep their networks while indexes are removed and restored (scenario 8)', async () => {
  const world = await createWorld();
  const membersAfter = async (properties: object) => {
    await world.up(STACK, group(properties));
    return membersIn(world);
  };
  const [first, , third] = await membersAfter({ count: 3 });

  expect(await membersAfter({ count: 2, ...removing('1') })).toEqual([first, third]);
  expect(await membersAfter({ count: 3 })).toMatchObject([first, third, { index: 3 }]);
  const restored = await membersAfter({ count: 3, removal_policies_mode: 'update', removal_policies: [] });
  expect(restored).toMatchObject([first, { index: 1 }, third]);

  await world.down(STACK);
  expect(await membersIn(world)).toEqual([]);
});

const node = (id) => ({
  parameters: { index: { type: 'string' } },
  resources: {
    net: {
      type: 'OS::Neutron::Net',
      properties: { name: { list_join: ['-', [STACK, { get_param: 'index' }]] } },
    },
  },
  outputs: id ? { 'OS::stack_id': { value: id } } : {},
});
const nodes = (count, resource_list) => ({
  ...group({
    count,
    resource_def: { type: 'node.yaml', properties: { index: '%index%' } },
    removal_policies: [{ resource_list }],
  }),
  outputs: { refs: { value: { get_attr: ['g', 'refs_map'] } } },
});

test.each([
  ["an object's id", { get_resource: 'net' }],
  ['an attribute', { get_attr: ['net', 'name'] }],
  ['the ARN that it has by default', undefined],
])('a nested member is removed by its reference, when that is %s', async (_, id) => {
  const world = await createWorld();
  const files = { 'node.yaml': node(id) };
  const { refs } = (await world.up(STACK, nodes(2, []), { files })).outputs;
  const [, second] = await membersIn(world);

  for (const _run of ['removes it', 'changes nothing']) {
    const { warnings } = await world.up(STACK, nodes(1, [refs['0']]), { files });
    expect(warnings).toEqual([]);
    expect(await membersIn(world)).toEqual([second]);
  }
});

test('an entry that matches no member gets a warning', async () => {
  const world = await createWorld();
  await world.up(STACK, group({ count: 2 }));
  const { warnings } = await world.up(STACK, group({ count: 2, ...removing('nobody') }));
  expect(warnings.map(({ code }) => code)).toEqual(['no-such-member']);
  expect(await membersIn(world)).toMatchObject([{ index: 0 }, { index: 1 }]);
});
