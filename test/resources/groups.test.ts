import { describe, expect, test } from 'vitest';
import { createWorld, errorCodesOf, errorsOf, type World } from '../support/world.ts';

const value = (value: unknown) => ({ type: 'OS::Heat::Value', properties: { value } });
const slow = (value = 'a', more = {}) => ({
  type: 'OS::Heat::TestResource',
  properties: { value, wait_secs: 10, ...more },
});

const group = (properties: object, update_policy?: object) => ({
  resources: {
    g: {
      type: 'OS::Heat::ResourceGroup',
      properties: { resource_def: value('%index%'), ...properties },
      update_policy,
    },
  },
  outputs: {
    members: { value: { get_attr: ['g', 'refs_map'] } },
    removed: { value: { get_attr: ['g', 'removed_rsrc_list'] } },
  },
});
const removing = (...resource_list: unknown[]) => ({ removal_policies: [{ resource_list }] });
const namesOf = ({ outputs }) => Object.keys(outputs.members).join(' ');

/** When each member's `action` began in the last command, in seconds from the first. */
function startsOf(world: World, action: string) {
  const events = world.events.filter(
    (event) => event.address.includes('/') && event.action === action && event.status === 'IN_PROGRESS',
  );
  return Object.fromEntries(
    events.map(({ address, time }) => [address.split('/')[1], (time - events[0].time) / 1000]),
  );
}

describe('removal policies', () => {
  test('need no stack, and are skipped on create', async () => {
    const world = await createWorld();
    const template = group({ count: 3, ...removing('0') });
    expect(Object.keys((await world.plan('s', template)).actions)).toEqual(['g', 'g/1', 'g/2', 'g/3']);
    expect(namesOf(await world.up('s', template))).toBe('1 2 3');
    expect((await world.up('s', template)).actions).toEqual({});
  });

  test('a bad member is refused up front, unless there are none', async () => {
    const world = await createWorld();
    const resource_def = { type: 'OS::Heat::Value', properties: { value: 1, nonsense: 1 } };
    expect(await errorCodesOf(world.plan('s', group({ count: 3, resource_def })))).toEqual([
      'unknown-property',
    ]);
    expect(namesOf(await world.up('s', group({ count: 0, resource_def })))).toBe('');
  });

  test('removed indexes stay removed until the mode is "update" (scenario 8)', async () => {
    const world = await createWorld();
    const { members } = (await world.up('s', group({ count: 3 }))).outputs;
    const steps = [
      [{ count: 2, ...removing('1') }, '0 2', ['1']],
      [{ count: 3 }, '0 2 3', ['1']],
      [{ count: 3, removal_policies_mode: 'update', removal_policies: [] }, '0 1 2', []],
    ] as const;
    for (const [properties, names, removed] of steps) {
      const result = await world.up('s', group(properties));
      expect(namesOf(result)).toBe(names);
      expect(result.outputs).toMatchObject({ removed, members: { 0: members[0], 2: members[2] } });
      expect((await world.up('s', group(properties))).actions).toEqual({});
    }
  });

  test('the plan says when an earlier removal shapes the group', async () => {
    const world = await createWorld();
    await world.up('s', group({ count: 2, ...removing(1) }));
    const { changes } = await world.plan('s', group({ count: 3 }));
    expect(JSON.stringify(changes)).toContain('earlier updates removed: 1');
  });

  test.each(['append', 'update'])(
    'a member named by its reference stays removed, in mode %s',
    async (mode) => {
      const world = await createWorld();
      const { members } = (await world.up('s', group({ count: 3 }))).outputs;
      const template = group({
        count: 3,
        removal_policies_mode: mode,
        ...removing(members[1], 'no-such-member'),
      });
      expect((await world.up('s', template)).outputs.removed).toEqual(['1']);
      const again = await world.up('s', template);
      expect([again.actions, namesOf(again)]).toEqual([{}, '0 2 3']);
    },
  );

  test('an index that is not in use yet is skipped at once', async () => {
    const world = await createWorld();
    await world.up('s', group({ count: 1 }));
    expect(namesOf(await world.up('s', group({ count: 3, ...removing('2') })))).toBe('0 1 3');
  });

  test('a rollback forgets the removal', async () => {
    const world = await createWorld();
    const before = await world.up('s', group({ count: 2 }));
    const failing = group({ count: 2, ...removing('0') });
    Object.assign(failing.resources, { last: { ...slow('a', { fail: true }), depends_on: 'g' } });
    await errorsOf(world.up('s', failing, { rollback: true }));
    expect(await world.outputs('s')).toEqual(before.outputs);
  });
});

describe('batches', () => {
  const rolling = (policy) => ({ rolling_update: { pause_time: 5, ...policy } });

  test('batch_create makes a few at a time, with a pause between', async () => {
    const world = await createWorld();
    await world.up(
      's',
      group({ count: 5, resource_def: slow() }, { batch_create: { max_batch_size: 2, pause_time: 5 } }),
    );
    expect(startsOf(world, 'CREATE')).toEqual({ 0: 0, 1: 0, 2: 15, 3: 15, 4: 30 });
  });

  test.each([
    [{ max_batch_size: 3 }, {}, { 0: 0, 1: 0, 2: 0, 3: 15 }],
    [{ max_batch_size: 3, min_in_service: 2 }, { 4: 0 }, { 0: 15, 1: 15, 2: 15, 3: 30 }],
    [
      { max_batch_size: 2, min_in_service: 9 },
      { 4: 0, 5: 0 },
      { 0: 15, 1: 15, 2: 30, 3: 30 },
    ],
  ])('rolling_update %j starts temporary members at %j and updates at %j', async (policy, spares, starts) => {
    const world = await createWorld();
    await world.up('s', group({ count: 4, resource_def: slow('a') }, rolling(policy)));
    expect(startsOf(world, 'CREATE')).toEqual({ 0: 0, 1: 0, 2: 0, 3: 0 });
    const began = world.clock.now();
    await world.up('s', group({ count: 4, resource_def: slow('b') }, rolling(policy)));
    const timesOf = (action) =>
      Object.fromEntries(
        world.events
          .filter(
            (event) =>
              event.action === action && event.status === 'IN_PROGRESS' && event.address.includes('/'),
          )
          .map(({ address, time }) => [address.split('/')[1], (time - began) / 1000]),
      );
    expect([timesOf('CREATE'), timesOf('UPDATE')]).toEqual([spares, starts]);
    expect(Object.keys(timesOf('DELETE'))).toEqual(Object.keys(spares));
    expect(await world.resources('s')).toHaveLength(5);
  });

  test('a rolling update stops at the first batch that fails', async () => {
    const world = await createWorld();
    await world.up('s', group({ count: 3, resource_def: slow('a') }));
    await errorsOf(world.up('s', group({ count: 3, resource_def: slow('b', { fail: true }) }, rolling({}))));
    expect(Object.keys(startsOf(world, 'UPDATE'))).toEqual(['0']);
  });

  test('batches in which nothing changes cost no pause', async () => {
    const world = await createWorld();
    await world.up('s', group({ count: 4, resource_def: slow() }, rolling({})));
    const start = world.clock.now();
    await world.up('s', group({ count: 5, resource_def: slow() }, rolling({})));
    expect(world.clock.now() - start).toBe(10_000);
  });

  test('a bad policy is refused', async () => {
    const world = await createWorld();
    expect(await errorCodesOf(world.plan('s', group({}, rolling({ max_batch_size: 0 }))))).toEqual([
      'invalid-value',
    ]);
    expect(await errorCodesOf(world.plan('s', group({}, { rolling_updates: {} })))).toEqual([
      'unknown-property',
    ]);
  });
});

describe('the shape of a group', () => {
  test('may hang on a value that is known only later', async () => {
    const world = await createWorld();
    const template = group({
      count: { yaql: { expression: '$.data.len()', data: { get_resource: 'text' } } },
    });
    Object.assign(template.resources, {
      text: { type: 'OS::Heat::RandomString', properties: { length: 3 } },
    });
    expect(namesOf(await world.up('s', template))).toBe('0 1 2');
  });

  test('is limited', async () => {
    const world = await createWorld();
    const [error] = await errorsOf(world.plan('s', group({ count: 10 ** 12 })));
    expect(error.message).toContain('at most 10000 members');
  });
});

const child = {
  parameters: { p: { type: 'string', default: 'unset' } },
  resources: { v: value({ k: [1] }) },
  outputs: { o: { value: { k: { get_param: 'p' } } }, meta: { value: { resource_facade: 'metadata' } } },
};

/** What `get_attr` gives for each path on one resource, `n`. */
async function attributesOf(resource: object, paths: readonly (readonly unknown[])[]) {
  const outputs = Object.fromEntries(
    paths.map((path, index) => [`o${index}`, { value: { get_attr: ['n', ...path] } }]),
  );
  const world = await createWorld();
  const result = await world.up(
    's',
    { resources: { n: resource }, outputs },
    { files: { 'child.yaml': child } },
  );
  return paths.map((_, index) => result.outputs[`o${index}`]);
}

// The expected values are Heat's.
describe('attributes', () => {
  const ref = (name) => expect.stringMatching(new RegExp(`^s-n-[a-z2-7]{12}-${name}-[a-z2-7]{12}$`));
  const groupOf = (resource_def, more = {}) => ({
    type: 'OS::Heat::ResourceGroup',
    properties: { count: 2, resource_def, ...more },
  });
  const text = JSON.stringify({ heat_template_version: '2021-04-16', ...child });

  test.each([
    [
      'a group',
      groupOf(value({ k: ['v%index%'] }), removing(0)),
      [
        [
          ['value', 'k', 0],
          ['v1', 'v2'],
        ],
        [['attributes', 'value', 'k'], { 1: ['v1'], 2: ['v2'] }],
        [['refs'], [ref(1), ref(2)]],
        [['refs', 0], ref(1)],
        [['refs', 5], null],
        [['resource.2'], ref(2)],
        [['resource.2', 'value', 'k'], ['v2']],
        [['resource.2.value', 'k'], ['v2']],
        [['show'], [null, null]],
        [[], { refs: [ref(1), ref(2)], refs_map: { 1: ref(1), 2: ref(2) }, removed_rsrc_list: ['0'] }],
      ],
    ],
    [
      'a group of groups',
      groupOf(groupOf(value('%index%-%j%'), { index_var: '%j%' })),
      [
        [
          ['value'],
          [
            ['0-0', '0-1'],
            ['1-0', '1-1'],
          ],
        ],
        [['resource.1.resource.0.value'], '1-0'],
      ],
    ],
    [
      'a group of templates',
      groupOf({ type: 'child.yaml', properties: { p: null }, metadata: { i: '%index%' } }, { count: 1 }),
      [
        [['o', 'k'], ['unset']],
        [['meta'], [{ i: '%index%' }]],
        [['resource.0.resource.v.value'], { k: [1] }],
      ],
    ],
    [
      'an empty group',
      groupOf({ type: 'OS::Heat::NoSuchType' }, { count: 0 }),
      [
        [['anything'], []],
        [['attributes', 'anything'], {}],
      ],
    ],
    [
      'a chain',
      {
        type: 'OS::Heat::ResourceChain',
        properties: { resources: ['OS::Heat::Value'], resource_properties: { value: '%index%' } },
      },
      [
        [['value'], ['%index%']],
        [['resource.0'], ref(0)],
        [[], { refs: [ref(0)] }],
      ],
    ],
    [
      'a template',
      { type: 'child.yaml', properties: { p: 'x' } },
      [
        [['o', 'k'], 'x'],
        [['o', 'absent'], null],
        [['resource.v'], ref('v')],
        [['resource.v.value', 'k', 0], 1],
        [[], { o: { k: 'x' }, meta: {} }],
      ],
    ],
  ])('of %s', async (_, resource, rows) => {
    expect(
      await attributesOf(
        resource,
        rows.map(([path]) => path),
      ),
    ).toEqual(rows.map(([, expected]) => expected));
  });

  test('of an OS::Heat::Stack', async () => {
    const resource = { type: 'OS::Heat::Stack', properties: { template: text, parameters: { p: 'x' } } };
    expect(await attributesOf(resource, [['outputs', 'o', 'k'], ['stack_name']])).toEqual([
      'x',
      expect.stringMatching(/^s-n-/),
    ]);
  });

  test('of an AWS::CloudFormation::Stack', async () => {
    const resource = {
      type: 'AWS::CloudFormation::Stack',
      properties: { TemplateURL: 'child.yaml', Parameters: { p: 'x' } },
    };
    expect(await attributesOf(resource, [['Outputs.o', 'k']])).toEqual(['x']);
  });

  test('a secret of one member stays secret in what is made from the group', async () => {
    const world = await createWorld();
    const template = (salt) => ({
      resources: {
        n: groupOf({ type: 'OS::Heat::RandomString', properties: { salt } }),
        joined: value({ digest: ['sha256', { list_join: ['', { get_attr: ['n', 'refs'] }] }] }),
      },
      outputs: { joined: { value: { get_attr: ['joined', 'value'] } } },
    });
    const { outputs } = await world.up('s', template('a'));
    const { changes, actions } = await world.plan('s', template('b'));
    expect(actions.joined).toMatch(/^update/);
    expect(JSON.stringify(changes)).not.toContain(outputs.joined);
  });
});

describe('chains', () => {
  const chain = (concurrent) => ({
    resources: {
      c: {
        type: 'OS::Heat::ResourceChain',
        properties: {
          resources: Array(3).fill('OS::Heat::Delay'),
          resource_properties: { min_wait: 10 },
          concurrent,
        },
      },
    },
  });

  test.each([
    [false, { 0: 0, 1: 10, 2: 20 }],
    [true, { 0: 0, 1: 0, 2: 0 }],
  ])('with concurrent %s start members at %j', async (concurrent, starts) => {
    const world = await createWorld();
    await world.up('s', chain(concurrent));
    expect(startsOf(world, 'CREATE')).toEqual(starts);
  });
});

describe('OS::Heat::Stack', () => {
  const stack = (inner: object, more = {}) => ({
    resources: {
      n: {
        type: 'OS::Heat::Stack',
        properties: {
          template: JSON.stringify({ heat_template_version: 'wallaby', resources: { inner } }),
          ...more,
        },
      },
    },
  });

  test('updates its resources in place when its text changes', async () => {
    const world = await createWorld();
    await world.up('s', stack(value(1)));
    expect((await world.up('s', stack(value(2)))).actions).toEqual({ n: 'update', 'n/inner': 'update' });
  });

  test('has a time limit of its own', async () => {
    const world = await createWorld();
    const start = world.clock.now();
    await errorsOf(world.up('s', stack(slow('a', { wait_secs: 600 }), { timeout: 1 })));
    expect(world.clock.now() - start).toBeLessThan(600_000);
  });

  test("nests in the login's own region, and is refused in one with no orchestration service", async () => {
    const world = await createWorld();
    const placed = (region_name) => stack(value(1), { context: { region_name } });
    expect((await errorsOf(world.plan('s', placed('Two'))))[0].code).toBe('unknown-region');
    expect((await world.plan('s', placed('RegionOne'))).actions).toEqual(
      (await world.plan('s', stack(value(1)))).actions,
    );
  });
});
