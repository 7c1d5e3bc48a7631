import { describe, expect, test } from 'vitest';
import { type Dict, fromPlain, toPlain, UNKNOWN } from '../../src/document/index.ts';
import {
  custom,
  describeResource,
  findType,
  normalise,
  normaliseFields,
  oneOf,
  p,
  range,
} from '../../src/resources/index.ts';

/** Unless a test says otherwise, what is accepted and refused here is what Heat 19 accepts and refuses. */

function run(schema, given) {
  const { values, problems } = normaliseFields(schema, fromPlain(given) as Dict);
  return problems.length > 0
    ? problems.map(({ code, path }) => `${code} ${path.join('.')}`.trim())
    : toPlain(values);
}

describe('conversion', () => {
  test.each([
    ['string', 12, '12'],
    ['string', true, 'True'],
    ['integer', ' 3 ', 3],
    ['integer', '1_0', 10],
    ['integer', 1.9, 1],
    ['integer', true, 1],
    ['number', '1e-3', 0.001],
    ['number', false, 0],
    ['boolean', 'FALSE', false],
    ['any', null, null],
  ])('a %s given as %j is %j', (type, given, expected) => {
    expect(run({ x: p[type]() }, { x: given })).toEqual({ x: expected });
  });

  const refused = {
    string: [1.5, ['a'], { a: 1 }],
    integer: ['1.9', '0x10', '1e1', '', [3]],
    number: ['', 'a', [1]],
    boolean: [0, 1, '', ' false', 'yes'],
    list: ['', 'a,b', {}, 0],
    map: ['', '{}', [], 0, false],
  };
  test.each(Object.entries(refused))('a %s is not made from %j', (type, values) => {
    for (const x of values) expect(run({ x: p[type]() }, { x })).toEqual(['wrong-type x']);
  });
});

describe('null and the empty string', () => {
  test('null takes the default, and the empty string does not', () => {
    const schema = { x: p.string({ default: 'd' }) };
    expect(run(schema, { x: null })).toEqual({ x: 'd' });
    expect(run(schema, { x: '' })).toEqual({ x: '' });
  });

  test('a null with no default is left out, unless its constraints refuse an empty value', () => {
    expect(run({ x: p.integer({ constraints: [range(0)] }) }, { x: null })).toEqual({});
    expect(run({ x: p.integer({ constraints: [range(1)] }) }, { x: null })).toEqual(['invalid-value x']);
    expect(run({ x: p.string({ constraints: [custom('ip_addr')] }) }, { x: null })).toEqual([
      'invalid-value x',
    ]);
  });

  test('a required null is the empty value, and is checked as one', () => {
    const required = true;
    expect(run({ x: p.list({ required }) }, { x: null })).toEqual({ x: [] });
    expect(run({ x: p.list({ required }) }, {})).toEqual(['missing-property']);
    expect(run({ x: p.number({ required, constraints: [range(1)] }) }, { x: null })).toEqual([
      'invalid-value x',
    ]);
    expect(run({ x: p.record({ y: p.string({ required }) }, { required }) }, { x: null })).toEqual([
      'missing-property x',
    ]);
  });

  test('an empty name of a cloud object means none', () => {
    expect(run({ x: p.ref('nova.keypair') }, { x: '' })).toEqual({});
  });

  test('a misspelt key is refused even when it is null', () => {
    expect(run({ x: p.string() }, { zzz: null })).toEqual(['unknown-property zzz']);
  });
});

describe('nested schemas', () => {
  const schema = { items: p.listOf(p.record({ min: p.integer({ default: 1 }), kind: p.string() })) };

  test('defaults fill each item, a null one too', () => {
    expect(run(schema, { items: [null, { min: null }, { min: '2' }] })).toEqual({
      items: [{ min: 1 }, { min: 1 }, { min: 2 }],
    });
  });

  test('every fault is reported, with its path', () => {
    expect(run(schema, { items: [{ min: 'x' }, 'y', { knid: 'z' }] })).toEqual([
      'wrong-type items.0.min',
      'wrong-type items.1',
      'unknown-property items.2.knid',
    ]);
  });
});

describe('old spellings', () => {
  const schema = {
    network: p.ref('neutron.network', { required: true }),
    network_id: p.ref('neutron.network', { renamedTo: 'network' }),
  };

  test.each([{ network_id: 'n' }, { network: '', network_id: 'n' }, { network: 'n', network_id: null }])(
    '%j comes to the new one',
    (given) => expect(run(schema, given)).toEqual({ network: 'n' }),
  );

  test('both at once are refused, even with one value', () => {
    expect(run(schema, { network: 'n', network_id: 'n' })).toEqual(['invalid-properties network_id']);
  });

  test('a slip in a required name is one error', () => {
    expect(run(schema, { netwrok_id: 'n' })).toEqual(['unknown-property netwrok_id']);
  });
});

test('what Heat lists but does not implement is refused, at any depth', () => {
  const schema = { x: p.string({ unimplemented: true }), tags: p.listOf(p.map({ unimplemented: true })) };
  expect(run(schema, { x: null, tags: [{}] })).toEqual([
    'unimplemented-property x',
    'unimplemented-property tags.0',
  ]);
  expect(run(schema, { tags: [] })).toEqual({ tags: [] });
});

test('an unknown passes every check, and no message quotes a value', () => {
  const schema = { x: p.string({ constraints: [oneOf('a')] }), y: p.integer() };
  expect(normaliseFields(schema, fromPlain({ x: UNKNOWN, y: UNKNOWN }) as Dict).problems).toEqual([]);
  const { problems } = normaliseFields(schema, fromPlain({ x: 'hunter2', y: 'hunter2' }) as Dict);
  expect(problems).toHaveLength(2);
  expect(JSON.stringify(problems)).not.toContain('hunter2');
});

test("a check's warnings come apart from its faults", () => {
  const type = describeResource({
    type: 'Test',
    doc: 'Warns.',
    properties: { x: p.string() },
    check: (_props, _report, _given, warn) => warn(['x'], 'It has no effect.'),
  });
  expect(normalise(type, new Map())).toMatchObject({
    problems: [],
    warnings: [{ code: 'ignored-property', path: ['x'] }],
  });
});

describe('checks across properties', () => {
  const group = { resource: { type: 'OS::Heat::None' }, min_size: 1, max_size: 3 };
  const awsGroup = { AvailabilityZones: [], MinSize: 1, MaxSize: 3, LaunchConfigurationName: 'c' };
  const policy = { auto_scaling_group_id: 'g', scaling_adjustment: 1, min_adjustment_step: 1 };
  const instance = { ImageId: 'i', InstanceType: 'f' };
  const listener = { protocol_port: 80, protocol: 'HTTP', loadbalancer: 'lb' };
  const pool = { lb_algorithm: 'ROUND_ROBIN', protocol: 'HTTP', listener: 'l' };
  const image = { location: 'l', disk_format: 'ami', container_format: 'ami' };
  const configs = [{ tool: 'script' }];

  // Each row is a type, sound properties, and a change that Heat refuses.
  test.each([
    ['OS::Heat::Value', { value: '1', type: 'number' }, { value: 'one' }],
    ['OS::Heat::Value', { value: {}, type: 'json' }, { value: [1] }],
    [
      'OS::Heat::RandomString',
      { length: 3, character_sequences: [{ sequence: '!', min: 2 }] },
      { length: 2 },
    ],
    ['OS::Heat::RandomString', { sequence: 'digits' }, { character_classes: [{}] }],
    ['OS::Heat::ResourceChain', { resources: ['OS::Heat::None'] }, { resources: [1] }],
    ['OS::Heat::AutoScalingGroup', group, { min_size: 4 }],
    ['OS::Heat::AutoScalingGroup', group, { desired_capacity: 0 }],
    [
      'OS::Heat::ScalingPolicy',
      { ...policy, adjustment_type: 'percent_change_in_capacity' },
      { adjustment_type: 'exact_capacity' },
    ],
    [
      'OS::Heat::SoftwareComponent',
      { configs },
      { configs: [...configs, { tool: 't', actions: ['UPDATE'] }] },
    ],
    ['AWS::AutoScaling::AutoScalingGroup', awsGroup, { InstanceId: 'i' }],
    ['AWS::AutoScaling::AutoScalingGroup', awsGroup, { VPCZoneIdentifier: ['a', 'b'] }],
    ['AWS::AutoScaling::LaunchConfiguration', instance, { ImageId: '' }],
    ['AWS::EC2::Instance', instance, { BlockDeviceMappings: [{ DeviceName: 'vdb' }] }],
    ['AWS::EC2::Instance', { ...instance, SecurityGroups: ['g'] }, { NetworkInterfaces: ['n'] }],
    ['AWS::EC2::EIPAssociation', { EIP: '192.0.2.1', InstanceId: 'i' }, { AllocationId: 'a' }],
    ['AWS::EC2::EIPAssociation', { EIP: '192.0.2.1', InstanceId: 'i' }, { InstanceId: '' }],
    ['OS::Octavia::Listener', listener, { protocol: 'TERMINATED_HTTPS' }],
    ['OS::Octavia::Pool', pool, { session_persistence: { type: 'APP_COOKIE' } }],
    ['OS::Neutron::LBaaS::Pool', pool, { session_persistence: { type: 'SOURCE_IP', cookie_name: 'c' } }],
    ['OS::Octavia::L7Policy', { listener: 'l', action: 'REJECT' }, { redirect_url: 'u' }],
    ['OS::Octavia::L7Policy', { listener: 'l', action: 'REJECT' }, { action: 'REDIRECT_TO_POOL' }],
    [
      'OS::Octavia::L7Rule',
      { l7policy: 'p', type: 'PATH', compare_type: 'REGEX', value: 'v' },
      { type: 'HEADER' },
    ],
    ['OS::Keystone::User', { roles: [{ role: 'r', project: 'p' }] }, { roles: [{ role: 'r' }] }],
    ['OS::Neutron::ProviderNet', { network_type: 'vlan', segmentation_id: '5' }, { network_type: 'flat' }],
    ['OS::Neutron::SubnetPool', { prefixes: ['10.0.0.0/8'], min_prefixlen: 16 }, { default_prefixlen: 12 }],
    ['OS::Nova::Quota', { project: 'p', cores: 1 }, { cores: undefined }],
    ['OS::Cinder::VolumeType', { name: 'n', is_public: false, projects: ['p'] }, { is_public: true }],
    ['OS::Designate::Zone', { name: 'example.org.', email: 'a@example.org' }, { type: 'SECONDARY' }],
    ['OS::Glance::WebImage', image, { disk_format: 'raw' }],
    [
      'OS::Barbican::Secret',
      { payload: 'x', payload_content_type: 'text/plain' },
      { payload_content_encoding: 'base64' },
    ],
  ])('%s takes %j, but not with %j', (name, sound, change) => {
    const codes = (given) =>
      normalise(findType(name), fromPlain(given) as Dict).problems.map(({ code }) => code);
    expect(codes(sound)).toEqual([]);
    expect(codes({ ...sound, ...change })).toEqual(['invalid-properties']);

    const notKnownYet = Object.fromEntries(Object.keys(change).map((key) => [key, UNKNOWN]));
    expect(codes({ ...sound, ...notKnownYet })).toEqual([]);
  });
});
