import { describe, expect, test } from 'vitest';
import { cfn, convert, errorsOf, GetAtt, type Options, Ref, Select } from './support.ts';

const withValue = (value: unknown) =>
  cfn({
    Parameters: {
      Text: { Type: 'String', Default: '["a", "b"]' },
      Count: { Type: 'Number' },
      Names: { Type: 'CommaDelimitedList' },
      Settings: { Type: 'Json' },
    },
    Mappings: { Sizes: { small: { Disk: '10' } } },
    Resources: {
      server: { Type: 'OS::Nova::Server' },
      port: { Type: 'OS::Neutron::Port' },
      group: { Type: 'OS::Heat::ResourceGroup' },
      wait: { Type: 'AWS::CloudFormation::WaitCondition' },
    },
    Outputs: { out: { Value: value } },
  });

function converted(value: unknown, options?: Options) {
  const { data, version, warnings } = convert(withValue(value), options);
  return { value: data.outputs.out.value, version, warnings };
}

const codesOf = (value: unknown, options?: Options) =>
  errorsOf(() => converted(value, options)).map((error) => error.split(':')[0]);

const param = (name: unknown) => ({ get_param: name });
const attr = (...path: unknown[]) => ({ get_attr: path });

describe('what has a HOT form', () => {
  test.each<[string, unknown, unknown]>([
    ['a parameter', Ref('Text'), param('Text')],
    ['a resource', Ref('server'), { get_resource: 'server' }],
    ["the stack's name", Ref('AWS::StackName'), param('OS::stack_name')],
    ['an attribute', GetAtt('server', 'name'), attr('server', 'name')],
    [
      'nested selects',
      Select(0, Select('ctlplane', GetAtt('server', 'networks'))),
      attr('server', 'networks', 'ctlplane', 0),
    ],
    [
      'an index in quotes',
      Select('ip_address', Select('1', GetAtt('port', 'fixed_ips'))),
      attr('port', 'fixed_ips', 1, 'ip_address'),
    ],
    ['a key of digits', Select('7', GetAtt('server', 'networks')), attr('server', 'networks', '7')],
    [
      'a key from a parameter',
      Select(Ref('Text'), GetAtt('server', 'networks')),
      attr('server', 'networks', param('Text')),
    ],
    [
      'an index from a parameter',
      Select(Ref('Count'), GetAtt('port', 'fixed_ips')),
      attr('port', 'fixed_ips', param('Count')),
    ],
    ["a group's references", Select(1, GetAtt('group', 'refs')), attr('group', 'refs', 1)],
    ['a list parameter', Select(2, Ref('Names')), param(['Names', 2])],
    ['a json parameter', Select(0, Select('a', Ref('Settings'))), param(['Settings', 'a', 0])],
    ['a literal list', Select('-1', ['a', Ref('Text')]), param('Text')],
    ['a literal map', Select('b', { a: 1, b: 2 }), 2],
    ['a literal map of one key', Select('a', { a: 1 }), 1],
    ['past the end of a literal list', Select(5, ['a']), ''],
    [
      'a mapping',
      { 'Fn::FindInMap': ['Sizes', Ref('Text'), 'Disk'] },
      param(['Sizes', param('Text'), 'Disk']),
    ],
    ['a join', { 'Fn::Join': ['-', ['a', Ref('Text')]] }, { list_join: ['-', ['a', param('Text')]] }],
    [
      'a replacement',
      { 'Fn::Replace': [{ $a: Ref('Text') }, '$a!'] },
      { str_replace: { template: '$a!', params: { $a: param('Text') } } },
    ],
    ['base64, which encodes nothing', { 'Fn::Base64': Ref('Text') }, param('Text')],
    ['the facade', { 'Fn::ResourceFacade': 'UpdatePolicy' }, { resource_facade: 'update_policy' }],
    ['a map that only looks like a call', { Ref: 'a', Other: 'b' }, { Ref: 'a', Other: 'b' }],
  ])('%s', (_, before, after) => {
    expect(converted(before)).toEqual({ value: after, version: '2014-10-16', warnings: [] });
  });

  test('a split needs a later version, and takes the index', () => {
    expect(converted(Select('3', { 'Fn::Split': [':', Ref('Text')] }))).toEqual({
      value: { str_split: [':', param('Text'), 3] },
      version: '2015-10-15',
      warnings: [],
    });
  });

  test("the stack's id stays an ARN", () => {
    expect(converted(Ref('AWS::StackId')).value.str_replace.template).toMatch(/^arn:openstack:heat::/);
  });

  test('the region becomes what Heat gave for it, with a warning', () => {
    expect(converted(Ref('AWS::Region'))).toMatchObject({
      value: 'ap-southeast-1',
      warnings: ['fixed-region'],
    });
  });
});

describe('a select that no path can stand for', () => {
  const overLists = [
    ['every member of a group', Select(0, GetAtt('group', 'name'))],
    ['a literal list, by a parameter', Select(Ref('Count'), ['a', 'b'])],
    ['a list, by a string parameter', Select(Ref('Text'), GetAtt('port', 'fixed_ips'))],
  ] as const;
  const overJsonText = [
    ['a string parameter', Select(0, Ref('Text'))],
    ["a wait condition's data", Select('id', GetAtt('wait', 'Data'))],
  ] as const;

  test.each([...overLists, ...overJsonText])('over %s stays, and is reported', (_, select) => {
    const { value, ...rest } = converted(select);
    expect(Object.keys(value)).toEqual(['Fn::Select']);
    expect(rest).toEqual({ version: '2014-10-16', warnings: ['left-unconverted'] });
  });

  test.each(overLists)('over %s becomes an expression in a later version', (_, select) => {
    expect(Object.keys(converted(select, { version: 'newton' }).value)).toEqual(['yaql']);
    expect(codesOf(select, { version: '2016-04-08' })).toEqual(['needs-version']);
  });

  test.each(overJsonText)('over %s is refused in a later version', (_, select) => {
    expect(codesOf(select, { version: 'wallaby' })).toEqual(['needs-version']);
  });
});

describe('what has no HOT form', () => {
  test.each([{ 'Fn::GetAZs': '' }, { 'Fn::MemberListToMap': ['k', 'v', Ref('Names')] }])(
    '%j keeps the template at the first version',
    (call) => {
      expect(converted(call)).toMatchObject({ version: '2013-05-23', warnings: ['left-unconverted'] });
      expect(codesOf(call, { version: '2014-10-16' })).toEqual(['needs-version']);
    },
  );

  test('a function with other keys beside it is reported, and renamed if it is a join of computed values', () => {
    const warnings = ['function-with-siblings'];
    const data = { 'Fn::Join': ['', ['a']], other: 1 };
    expect(converted(data)).toMatchObject({ value: data, warnings });
    const slip = converted({ 'Fn::Join': ['', [Ref('Text')]], other: 1 });
    expect([slip.value, slip.warnings]).toEqual([{ list_join: ['', [param('Text')]], other: 1 }, warnings]);
  });

  test('a function that Heat lacks stays, and is reported', () => {
    expect(converted({ 'Fn::Sub': 'a' })).toMatchObject({
      value: { 'Fn::Sub': 'a' },
      warnings: ['left-unconverted'],
    });
  });

  test.each<[unknown, string]>([
    [Ref('AWS::NoValue'), 'no-hot-form'],
    [{ 'Fn::FindInMap': ['Missing', 'a', 'b'] }, 'no-hot-form'],
    [{ get_file: 'data, in CloudFormation' }, 'becomes-function'],
    [{ 'Fn::Replace': 'a' }, 'bad-arguments'],
    [{ 'Fn::Select': [0] }, 'bad-arguments'],
    [{ Ref: ['Text'] }, 'bad-arguments'],
  ])('%j is refused', (value, code) => {
    expect(codesOf(value)).toEqual([code]);
  });
});

describe('the self-check', () => {
  test('refuses a path that would not read JSON text inside a parameter', () => {
    const template = cfn({
      Parameters: { Settings: { Type: 'Json', Default: { inner: '["a", "b"]' } } },
      Outputs: { out: { Value: Select(1, Select('inner', Ref('Settings'))) } },
    });
    expect(() => convert(template)).toThrow('Converting would change the output "out", at value.');
  });

  test('refuses a version in which a function means something else', () => {
    const repeat = { template: '%k%', for_each: { '%k%': ['a'] }, permutations: 'ignored until pike' };
    const template = { heat_template_version: '2015-04-30', outputs: { out: { value: { repeat } } } };
    expect(convert(template, { version: 'ocata' }).version).toBe('2017-02-24');
    expect(() => convert(template, { version: 'pike' })).toThrow('would be refused');
  });

  test('says when picking an item drops a dependency', () => {
    const none = { Type: 'OS::Heat::None' };
    const user = { ...none, Properties: { first: Select(0, [Ref('a'), Ref('b')]) } };
    expect(convert(cfn({ Resources: { a: none, b: none, user } })).warnings).toEqual(['lost-dependency']);
  });
});
