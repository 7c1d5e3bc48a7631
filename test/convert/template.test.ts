import { describe, expect, test } from 'vitest';
import { cfn, convert, errorsOf, GetAtt, Ref, Select } from './support.ts';

describe('sections', () => {
  test('parameters get types and constraints', () => {
    const Parameters = {
      Name: {
        Type: 'String',
        MinLength: '1',
        MaxLength: 8,
        AllowedPattern: '[a-z]+',
        ConstraintDescription: 'Short.',
        NoEcho: 'True',
      },
      Size: {
        Type: 'Number',
        MaxValue: '1.5',
        AllowedValues: [1],
        Label: 'Size',
        NoEcho: 'false',
        Default: '1',
      },
    };
    expect(convert(cfn({ Parameters })).data.parameters).toEqual({
      Name: {
        type: 'string',
        hidden: true,
        constraints: [
          { length: { min: 1, max: 8 }, description: 'Short.' },
          { allowed_pattern: '[a-z]+', description: 'Short.' },
        ],
      },
      Size: {
        type: 'number',
        constraints: [{ range: { max: 1.5 } }, { allowed_values: [1] }],
        label: 'Size',
        hidden: false,
        default: '1',
      },
    });
  });

  test('a mapping becomes a parameter, under another name if its own is taken', () => {
    const { data } = convert(
      cfn({
        Mappings: { Image: { a: { b: 'c' } } },
        Resources: {
          Image: { Type: 'OS::Heat::Value', Properties: { value: { 'Fn::FindInMap': ['Image', 'a', 'b'] } } },
        },
      }),
    );
    expect(data.parameters).toEqual({ ImageMapping: { type: 'json', default: { a: { b: 'c' } } } });
    expect(data.resources.Image.properties.value).toEqual({ get_param: ['ImageMapping', 'a', 'b'] });
  });

  test('conditions and policies carry over', () => {
    const { data } = convert(
      cfn({
        Parameters: { Stage: { Type: 'String' } },
        Conditions: {
          Live: { 'Fn::Equals': [Ref('Stage'), 'live'] },
          Other: { 'Fn::Or': [{ 'Fn::Not': ['Live'] }, { 'Fn::And': ['Live', false] }] },
        },
        Resources: {
          a: {
            Type: 'OS::Heat::None',
            Condition: 'Live',
            DeletionPolicy: 'Retain',
            UpdatePolicy: { x: Ref('Stage') },
          },
          b: { Type: 'OS::Heat::None', DependsOn: 'a', Metadata: { size: { 'Fn::If': ['Other', 1, 2] } } },
        },
        Outputs: { out: { Value: Ref('a'), Condition: 'Live', Description: 'It.' } },
      }),
    );
    expect(data).toEqual({
      heat_template_version: '2016-10-14',
      parameters: { Stage: { type: 'string' } },
      conditions: {
        Live: { equals: [{ get_param: 'Stage' }, 'live'] },
        Other: { or: [{ not: 'Live' }, { and: ['Live', false] }] },
      },
      resources: {
        a: {
          type: 'OS::Heat::None',
          condition: 'Live',
          deletion_policy: 'Retain',
          update_policy: { x: { get_param: 'Stage' } },
        },
        b: { type: 'OS::Heat::None', depends_on: 'a', metadata: { size: { if: ['Other', 1, 2] } } },
      },
      outputs: { out: { value: { get_resource: 'a' }, condition: 'Live', description: 'It.' } },
    });
  });

  test('a key that only CloudFormation lets pass becomes a comment', () => {
    const template = cfn({ Resources: { a: { Type: 'OS::Heat::None', CreationPolicy: { Count: 2 } } } });
    const { text, warnings } = convert(template);
    expect(text).toContain('  # CreationPolicy:\n  #   Count: 2\n  a:\n');
    expect(warnings).toEqual(['commented-out']);
    expect(() => convert(template, { keepsJson: () => true })).toThrow('JSON has no comments');
  });

  test('every error comes in one run, with its line', () => {
    const template = `HeatTemplateFormatVersion: '2012-12-12'
Transform: anything
Parameters:
  Key: {Type: 'AWS::EC2::KeyPair::KeyName'}
Outputs:
  out: {Value: {Ref: Nowhere}}
`;
    expect(errorsOf(() => convert(template))).toEqual([
      'no-hot-form:2',
      'no-hot-form:4',
      'unclear-reference:6',
    ]);
  });

  test.each([
    ['', 'not-a-template:1'],
    ['- a', 'not-a-template:1'],
    ['resource_registry: {}', 'not-a-template:1'],
    ['heat_template_version: 1999', 'unknown-version:1'],
    ['Resources:\n  a: !Ref b', 'yaml-syntax:2'],
  ])('%j is refused', (text, error) => {
    expect(errorsOf(() => convert(text))).toEqual([error]);
  });
});

describe('older HOT', () => {
  const hot = (version: string, value: unknown) => ({
    heat_template_version: version,
    resources: { group: { type: 'OS::Heat::ResourceGroup' } },
    outputs: { out: { value } },
  });

  test('stays as it is unless a version is asked for', () => {
    expect(convert(hot('2013-05-23', 1)).changed).toBe(false);
    expect(convert(hot('2013-05-23', 1), { version: 'rocky' }).data).toEqual(hot('2018-08-31', 1));
  });

  test("loses CloudFormation's functions", () => {
    expect(convert(hot('2013-05-23', Ref('group'))).data).toEqual(
      hot('2014-10-16', { get_resource: 'group' }),
    );
  });

  test('keeps the meaning of a path into a group', () => {
    const { data } = convert(hot('2013-05-23', { get_attr: ['group', 'name', 1] }), {
      version: '2014-10-16',
    });
    expect(data.outputs.out.value).toEqual(Select(1, { get_attr: ['group', 'name'] }));
  });

  test('is not taken back, nor to where its data would be a function', () => {
    expect(() => convert(hot('pike', 1), { version: 'newton' })).toThrow('cannot be taken back');
    expect(() => convert(hot('2015-04-30', { filter: 'x' }), { version: 'ocata' })).toThrow(
      '"filter" is plain data',
    );
  });
});

describe('fragments', () => {
  const fragment = 'Outputs:\n  out:\n    Value: [{Ref: Flavor}, {Ref: server}]\n';
  const expected = 'outputs:\n  out:\n    value: [{get_param: Flavor}, {get_resource: server}]\n';
  const siblings = {
    'old.yaml': 'Parameters: {Flavor: {Type: String}}',
    'new.yaml': 'resources: {server: {type: OS::Nova::Server}}',
    'broken.yaml': '{{{',
  };

  test('learn their names from files of either format beside them, and get no version', () => {
    expect(convert(fragment, { siblings }).text).toBe(expected);
  });

  test('say where a name is missing or is both kinds, until they are told', () => {
    expect(errorsOf(() => convert(fragment))).toEqual(['unclear-reference:3', 'unclear-reference:3']);
    const unclear = { ...siblings, 'other.yaml': 'Parameters: {server: {Type: String}}' };
    expect(() => convert(fragment, { siblings: unclear })).toThrow(
      '"server" is a parameter or a resource: it is defined as both',
    );
    expect(convert(fragment, { siblings: unclear, resources: ['server'] }).text).toBe(expected);
  });

  test('say when they need another version than merging writes', () => {
    const { warnings } = convert({ Outputs: { out: { Value: { 'Fn::Split': [',', 'a,b'] } } } });
    expect(warnings).toEqual(['needs-version']);
  });

  test('keep their includes working', () => {
    const { data } = convert({
      Parameters: { A: { Type: 'String' } },
      Resources: {
        __include__: { path: 'lib.yaml', subkey: 'Resources', params: { B: Ref('A') } },
        copy: {
          Type: 'FileInclude',
          Path: 'lib.yaml',
          SubKey: 'Resources.thing',
          Parameters: { B: Ref('A') },
        },
      },
    });
    expect(data.resources).toEqual({
      __include__: { path: 'lib.yaml', subkey: 'resources', params: { B: { get_param: 'A' } } },
      copy: {
        type: 'FileInclude',
        Path: 'lib.yaml',
        SubKey: 'resources.thing',
        parameters: { B: { get_param: 'A' } },
      },
    });
  });

  test('get no path into a parameter that an include replaces, since it would then be missed', () => {
    const library = {
      Parameters: { Hosts: { Type: 'Json' } },
      Outputs: { out: { Value: Select(0, Ref('Hosts')) } },
    };
    const user = '__include__: {path: template.yaml, params: {Hosts: [a]}}';
    const { data } = convert(library, { siblings: { 'user.yaml': user } });
    expect(data.outputs.out.value).toEqual(Select(0, { get_param: 'Hosts' }));
  });
});

test('deprecated names are replaced only on request', () => {
  const server = (network: string) => ({
    type: 'OS::Nova::Server',
    properties: { networks: [{ [network]: 'n' }] },
  });
  const template = cfn({
    Resources: {
      server: { Type: 'OS::Nova::Server', Properties: server('uuid').properties },
      group: { Type: 'OS::Heat::ResourceGroup', Properties: { resource_def: server('uuid') } },
      both: { Type: 'OS::Neutron::Port', Properties: { network_id: 'a', network: 'b' } },
    },
    Outputs: { out: { Value: GetAtt('server', 'first_private_address') } },
  });
  expect(convert(template).data.resources.server).toEqual(server('uuid'));
  const { resources, outputs } = convert(template, { renameDeprecated: true }).data;
  expect(resources.server).toEqual(server('network'));
  expect(resources.group.properties.resource_def).toEqual(server('network'));
  expect(resources.both.properties).toEqual({ network_id: 'a', network: 'b' });
  expect(outputs.out.value).toEqual({ get_attr: ['server', 'networks', 'private', 0] });
});
