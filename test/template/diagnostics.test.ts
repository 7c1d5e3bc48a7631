import { describe, expect, test } from 'vitest';
import { type Diagnostic, isError } from '../../src/document/index.ts';
import { UnknownCollection } from '../../src/template/index.ts';
import { answering, type Extras, failureOf, hot, load, NOTHING_YET, resourceOf, survey } from './support.ts';

const lineOf = ({ span }: Diagnostic) => span?.source.position(span.start).line;

const SOUND = hot(`parameters:
  image:
    type: string
    constraints:
      - custom_constraint: glance.image
  size:
    type: number
    default: 1
conditions:
  large: {equals: [{get_param: size}, 1]}
resources:
  network:
    type: OS::Neutron::Net
  server:
    type: OS::Nova::Server
    depends_on: network
    properties:
      image: {get_param: image}
      flavor: {if: [large, m1.large, m1.small]}
      networks:
        - network: {get_resource: network}
      name: {list_join: ['-', [a, b]]}
outputs:
  address:
    value: {get_attr: [server, first_address]}
`);

describe('one mistake gives one error', () => {
  test('and a sound template gives nothing', () => {
    expect(survey(SOUND)).toEqual([]);
  });

  test.each([
    ['resources:', 'resource:', 'unknown-key', 12, 'Did you mean "resources"?'],
    ['parameters:', 'paramters:', 'unknown-key', 2, 'Did you mean "parameters"?'],
    ['type: string', 'type: strng', 'unknown-parameter-type', 4, 'Did you mean "string"?'],
    ['type: OS::Neutron::Net', 'tpye: OS::Neutron::Net', 'unknown-key', 14, 'Did you mean "type"?'],
    ['type: OS::Neutron::Net', 'type: absent.yaml', 'missing-file', 14, expect.any(String)],
    ['default: 1', 'default: one', 'bad-parameter', 9, undefined],
    ['{get_param: size}', '{get_param: sise}', 'unknown-parameter', 11, 'Did you mean "size"?'],
    ['{get_param: image}', '{get_param: imag}', 'unknown-parameter', 19, 'Did you mean "image"?'],
    [
      '{get_param: image}',
      '{Ref: image}',
      'removed-function',
      19,
      'Write get_param or get_resource instead.',
    ],
    ['[large,', '[larg,', 'unknown-condition', 20, 'Did you mean "large"?'],
    ['depends_on: network', 'depends_on: netwrk', 'unknown-resource', 17, 'Did you mean "network"?'],
    [
      'get_resource: network',
      'get_resource: image',
      'unknown-resource',
      22,
      'That is the name of a parameter.',
    ],
    ['[server,', '[sever,', 'unknown-resource', 26, 'Did you mean "server"?'],
    ["['-', [a, b]]", "'-'", 'bad-arguments', 23, 'Write list_join: [DELIMITER, [ITEM, ...], ...].'],
    ['Net\n', 'Net\n    depends_on: server\n', 'dependency-cycle', 18, expect.any(String)],
  ])('%j written as %j', (right, wrong, code, line, hint) => {
    const errors = survey(SOUND.replace(right, wrong)).filter(isError);
    expect(errors.map((error) => [error.code, lineOf(error), error.hint])).toEqual([[code, line, hint]]);
  });

  test('and a misspelt property of a template resource is not also a missing one', () => {
    const findings = survey(hot('resources:\n  r:\n    type: c.yaml\n    properties:\n      imag: x'), {
      files: { 'c.yaml': SOUND },
    });
    expect(findings.map((each) => [each.code, lineOf(each), each.hint])).toEqual([
      ['unknown-property', 6, 'Did you mean "image"?'],
    ]);
  });
});

test('loading throws every error at once', () => {
  const wrong = SOUND.replace('[large,', '[larg,')
    .replace('[server,', '[sever,')
    .replace('depends_on', 'depend_on');
  expect(
    failureOf(() => load(wrong))
      .map(({ code }) => code)
      .sort(),
  ).toEqual(['missing-parameter', 'unknown-condition', 'unknown-key', 'unknown-resource']);
});

test("evaluating throws every error of a resource's properties at once", () => {
  const blueprint = load(
    hot(
      'resources:\n  r:\n    type: T\n    properties:\n      a: {get_param: x}\n      b: [{digest: [crc, x]}]',
    ),
  );
  expect(failureOf(() => resourceOf(blueprint, 'r').properties(NOTHING_YET)).map(lineOf)).toEqual([6, 7]);
});

test('a key of a later version says which', () => {
  const [error] = failureOf(() => load(hot('conditions: {}', '2015-10-15')));
  expect(error?.hint).toBe('It needs "heat_template_version: 2016-10-14" or later.');
});

describe('warnings', () => {
  const READS_P = 'parameters: {p: {type: string}}\noutputs: {o: {value: {get_param: p}}}';
  const output = (value: string, version?: string) => hot(`outputs: {o: {value: ${value}}}`, version);

  test.each<[string, string, string | undefined, Extras?]>([
    [
      'unknown-function',
      output('{list_concat: [[a]]}', 'newton'),
      'It needs "heat_template_version: 2017-09-01" or later.',
    ],
    ['unknown-function', output('{get_parm: p}'), 'Did you mean "get_param"?'],
    [
      'unknown-function',
      output("{'Fn::GetAtt': [a, b]}"),
      'It belongs to CloudFormation templates. Here, write get_attr.',
    ],
    ['function-with-siblings', output('{str_replace: null, template: a}'), expect.any(String)],
    ['duplicate-key', output('{a: 1, a: 2}'), expect.any(String)],
    ['unknown-resource', output('{if: [true, a, {get_resource: nope}]}'), undefined],
    ['ignored-key', hot('outputs: {o: {value: 1, descripton: x}}'), 'Did you mean "description"?'],
    ['unused-parameter', hot('parameters: {p: {type: string}}'), undefined],
    ['unused-environment-key', hot(READS_P), undefined, { environments: ['parameter_defaults: {other: 1}'] }],
    ['yaml-surprise', hot(READS_P), expect.any(String), { environments: ['parameters: {p: 010}'] }],
    [
      'overridden-parameter',
      hot(READS_P),
      expect.any(String),
      { environments: ['parameters: {p: a}'], parameters: { p: 'b' } },
    ],
  ])('%s for %j', (code, template, hint, extras) => {
    expect(survey(template, extras).map((each) => [each.severity, each.code, each.hint])).toEqual([
      ['warning', code, hint],
    ]);
  });

  test('a select that stops at a list of addresses', () => {
    const networks = answering(new UnknownCollection('map', new UnknownCollection('list')));
    const addresses = "{'Fn::Select': [private, {get_attr: [r, networks]}]}";
    const joining = (item: string) =>
      survey(
        hot(
          `resources: {r: {type: T}}\noutputs: {o: {value: {list_join: [':', [${item}, '80']]}}}`,
          '2014-10-16',
        ),
        {},
        networks,
      );
    expect(joining(addresses).map(({ code }) => code)).toEqual(['half-written-select']);
    expect(joining(`{'Fn::Select': [0, ${addresses}]}`)).toEqual([]);
  });
});
