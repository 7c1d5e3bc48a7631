import { describe, expect, test } from 'vitest';
import { readTestFiles } from '../../src/testing/index.ts';
import { net, param, ref, resource, server, volume } from '../stacks/stack.ts';
import { errorsOf } from '../support/world.ts';
import { failuresOf, writeTests } from './support.ts';

const DISK = {
  parameters: {
    size: { type: 'number', default: 1 },
    zone: { type: 'string', default: 'nova' },
    password: { type: 'string', hidden: true, default: 'open "sesame"' },
  },
  resources: {
    disk: volume({ size: param('size'), availability_zone: param('zone'), description: param('password') }),
  },
  outputs: {
    facts: { value: { size: param('size'), names: ['a', 'b'], id: ref('disk') } },
    password: { value: param('password') },
  },
};

describe('expectations', () => {
  test('pass where they hold', async () => {
    const tests = `
sandbox: {availability_zones: [east]}
cases:
  bare:
  values:
    expect:
      outputs:
        facts: {size: 1, id: {$id: disk}, names: {$contains: a, $lacks: c, $length: 2}}
        password: {$matches: ^open, $contains: sesame}
  updates build on each other, but not on a refused one:
    updates:
      - parameters: {size: 2}
      - parameters: {zone: east}
        expect: {error: {code: data-loss}, plan: {replace: [d*], lose_data: [disk]}, counts: {volume: 1}}
      - expect: {plan: {update: [], replace: []}}
      - parameters: {zone: east}
        allow_data_loss: true
        expect: {objects: {disk: {size: 2, availability_zone: east}}}
`;
    expect(Object.values(await failuresOf(DISK, tests))).toEqual([[], [], []]);
  });

  test('fail on their own lines', async () => {
    const tests = `cases:
  wrong:
    expect:
      plan:
        create: []
        delete: [disk]
      counts: {volume: 2}
      outputs:
        fact: 1
        facts:
          size: '1'
          names: [a]
          id: {$lacks: '-', $length: 1}
          other: null
      objects:
        dsik: {size: 1}
        disk: {size: {$lacks: 1}, metadata: {}}
`;
    expect((await failuresOf(DISK, tests)).wrong).toEqual([
      '5: The plan would create "disk".',
      '6: The plan would not delete "disk".',
      '7: The cloud has 1 volume, not 2.',
      '9: The stack has no output "fact".',
      '11: The output "facts" has 1 as "size", which should be "1".',
      '12: The output "facts" has ["a","b"] as "names", which should be a list of 1.',
      expect.stringMatching(/^13: .* should not contain "-"/),
      expect.stringMatching(/^13: .* should have the length 1/),
      '14: The output "facts" has no "other".',
      '16: The stack has no resource "dsik" with an id.',
      '17: The volume of "disk" has 1 as "size", which should not contain 1.',
      expect.stringMatching(/^17: .* should be empty/),
    ]);
  });

  test('of errors fail if the run succeeds, or ends otherwise', async () => {
    const tests = `cases:
  succeeds: {expect: {error: {code: bad-parameter}}}
  other: {parameters: {size: big}, expect: {error: {code: bad-parameter, message: zone}}}
  unexpected: {parameters: {size: big}}
  no template: {template: gone.yaml}
`;
    expect(await failuresOf(DISK, tests)).toEqual({
      succeeds: ['2: The run should end with the error bad-parameter. It succeeded.'],
      other: [
        expect.stringMatching(/^3: .*ended with another/),
        expect.stringMatching(/^bad-parameter: .*"size"/),
      ],
      unexpected: ['4: The run failed.', expect.stringMatching(/^bad-parameter/)],
      'no template': ['5: The run failed.', expect.stringMatching(/^unreadable-file/)],
    });
  });

  test('never show a secret', async () => {
    const tests = 'cases: {a: {expect: {outputs: {password: x}, objects: {disk: {description: x}}}}}';
    const { a } = await failuresOf(DISK, tests);
    expect(a).toHaveLength(2);
    expect(a.join()).not.toContain('sesame');
  });
});

describe('every case', () => {
  test('checks that a second up changes nothing', async () => {
    const restless = { resources: { handle: resource('Heat::UpdateWaitConditionHandle') } };
    expect(await failuresOf(restless, 'cases: {checked: {}, unchecked: {check_repeat: false}}')).toEqual({
      checked: ['1: A second up with the same inputs would replace "handle".'],
      unchecked: [],
    });
  });

  test('checks that down leaves nothing', async () => {
    const retaining = { resources: { net: net({}, { deletion_policy: 'Retain' }) } };
    expect(await failuresOf(retaining, 'cases: {checked: {}, unchecked: {check_down: false}}')).toEqual({
      checked: ['1: Deleting the stack left 1 network.'],
      unchecked: [],
    });
  });

  test('takes environments and other templates, from the folder of its file', async () => {
    const tests = `environments: [two.yaml]
cases:
  a:
    expect: {objects: {disk: {size: 2}}}
    updates:
      - {environments: [more/three.yaml], expect: {objects: {disk: {size: 3}}}}
      - {template: more/next.yaml, expect: {plan: {create: [net]}, objects: {disk: {size: 3}}}}
`;
    const files = {
      'two.yaml': 'parameters: {size: 2}',
      'more/three.yaml': 'parameters: {size: 3}',
      'more/next.yaml': { ...DISK, resources: { ...DISK.resources, net: net() } },
    };
    expect(await failuresOf(DISK, `\ufeff${tests.replaceAll('\n', '\r\n')}`, files)).toEqual({ a: [] });
  });
});

describe('signals', () => {
  const waiting = (condition, handle) => ({
    parameters: { count: { type: 'number', default: 2 } },
    resources: {
      net: net(),
      handle: resource(handle),
      wait: resource(condition, { handle: ref('handle'), count: param('count'), timeout: 600 }),
    },
    outputs: { data: { value: { get_attr: ['wait', 'data'] } } },
  });

  test.each([
    ['Heat::WaitCondition', 'Heat::WaitConditionHandle'],
    ['Heat::SwiftSignal', 'Heat::SwiftSignalHandle'],
  ])('end a %s', async (condition, handle) => {
    const tests = `
signals: {handle: [{data: a}, {data: b}]}
cases:
  enough:
    expect: {outputs: {data: '{"1": "a", "2": "b"}'}}
    updates:
      - expect: {outputs: {data: '{"1": "a", "2": "b"}'}}
      - parameters: {count: 3}
        signals: {handle: {data: c}}
        expect: {outputs: {data: '{"1": "a", "2": "b", "3": "c"}'}}
  too few: {parameters: {count: 3}, expect: {error: {code: wait-timed-out}}}
  failure: {signals: {handle: {status: FAILURE, reason: no disk}}, expect: {error: {message: no disk}}}
`;
    expect(Object.values(await failuresOf(waiting(condition, handle), tests))).toEqual([[], [], []]);
  });

  test('fail a case if nothing takes them', async () => {
    const tests = `signals: {handle: [{}, {}]}
cases:
  misspelt: {signals: {handel: {}}}
  refused: {signals: {net: {}}}
`;
    expect(await failuresOf(waiting('Heat::WaitCondition', 'Heat::WaitConditionHandle'), tests)).toEqual({
      misspelt: ['3: No resource "handel" took the signal.'],
      refused: [expect.stringMatching(/^4: The signal to "net" is refused.*takes no signals/)],
    });
  });

  test('answer each action of deployments, in a group too', async () => {
    const member = {
      parameters: { version: { type: 'string' } },
      resources: {
        server: server({ user_data_format: 'SOFTWARE_CONFIG' }),
        config: resource('Heat::SoftwareConfig', { config: 'true', outputs: [{ name: 'said' }] }),
        install: resource('Heat::SoftwareDeployment', {
          server: ref('server'),
          config: ref('config'),
          actions: ['CREATE', 'UPDATE', 'DELETE'],
          input_values: { version: param('version') },
        }),
      },
      outputs: { said: { value: { get_attr: ['install', 'said'] } } },
    };
    const definition = { type: 'member.yaml', properties: { version: param('version') } };
    const template = {
      parameters: { version: { type: 'string', default: 'one' } },
      resources: { workers: resource('Heat::ResourceGroup', { count: 2, resource_def: definition }) },
      outputs: { said: { value: { get_attr: ['workers', 'said'] } } },
    };
    const tests = `
signals: {workers/*/install: {deploy_status_code: 0, said: first}}
cases:
  answered:
    expect: {outputs: {said: [first, first]}}
    updates:
      - parameters: {version: two}
        signals: {workers/1/install: {deploy_status_code: 0, said: second}}
        expect: {outputs: {said: [first, second]}}
  failed:
    signals: {workers/1/install: {deploy_status_code: 1}}
    expect: {error: {code: deployment-failed}}
`;
    expect(await failuresOf(template, tests, { 'member.yaml': member })).toEqual({
      answered: [],
      failed: [],
    });
  });

  test('resize a scaling group, once each', async () => {
    const template = {
      resources: {
        group: resource('Heat::AutoScalingGroup', { min_size: 1, max_size: 5, resource: server() }),
        up: resource('Heat::ScalingPolicy', {
          auto_scaling_group_id: ref('group'),
          adjustment_type: 'change_in_capacity',
          scaling_adjustment: 1,
          cooldown: 600,
        }),
      },
    };
    const tests = `
cases:
  a:
    updates:
      - {signals: {up: {}}, expect: {counts: {server: 2}}}
      - {expect: {counts: {server: 2}}}
      - {signals: {up: {}}, expect: {counts: {server: 3}}}
`;
    expect(await failuresOf(template, tests)).toEqual({ a: [] });
  });
});

test("a test file's mistakes are all reported, each on its line", async () => {
  const path = writeTests(
    DISK,
    `sandbox: {image: [a]}
cases:
  a: {expcet: {}}
  b: {updates: [{expect: {plan: {replaced: []}}}]}
  c:
    expect:
      error: {}
      counts: {servers: 1, volume: many}
      outputs:
        x: {$match: a}
        y: {$matches: '('}
  d: 3
  e: {}
  e: {}
  f: {expect: {outputs: }}
`,
  );
  const errors = await errorsOf((async () => readTestFiles([path]))());
  const lines = errors.map(({ span }) => span.source.position(span.start).line);
  expect(lines.toSorted((left, right) => left - right)).toEqual([1, 3, 4, 7, 8, 8, 10, 11, 12, 14, 15]);
});

test('a misspelt error code is refused when the file is read', async () => {
  const path = writeTests(DISK, 'cases: {a: {expect: {error: {code: data-los}}}}');
  expect(await errorsOf((async () => readTestFiles([path]))())).toMatchObject([
    { code: 'bad-test', hint: 'Did you mean "data-loss"?' },
  ]);
});
