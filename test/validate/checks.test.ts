import { describe, expect, test } from 'vitest';
import { commandHint, renderDiagnostic } from '../../src/document/index.ts';
import { createWorld } from '../support/world.ts';
import { brief, check, hot } from './support.ts';

const SERVER = 'type: OS::Nova::Server, properties: {flavor: f, image: i, networks: [{network: n}]}';

const group = (count: string, member: string, rest = '') =>
  hot(`
parameters: {n: {type: number, default: 0}, open: {type: number}}
resources:
  g:
    type: OS::Heat::ResourceGroup
    properties:
      count: ${count}
      resource_def: ${member}
${rest}`);

const errorsIn = (...args: Parameters<typeof check>) =>
  brief(check(...args)).filter((line) => !line.includes('unused-parameter'));

describe('nested templates', () => {
  const child = hot(`
parameters: {size: {type: number}}
resources:
  v: {type: OS::Cinder::Volume, properties: {size: {get_param: size}}}
outputs:
  id: {value: {get_resource: v}}
  broken: {value: {list_join: [',', text]}}`);
  const files = { 'child.yaml': child };
  const BROKEN = 'bad-arguments child.yaml:7';

  test('a mistake in a template that is used twice is reported once, in its file', () => {
    const template = hot('resources: {a: {type: c.yaml}, b: {type: c.yaml}}');
    const inner = hot('resources:\n  v: {type: OS::Cinder::Volume, properties: {sise: 1}}');
    expect(errorsIn(template, { files: { 'c.yaml': inner } })).toEqual(['error unknown-property c.yaml:3']);
  });

  test("a parent's value is held to the constraints of the property that it ends up in", () => {
    const template = hot('resources: {a: {type: child.yaml, properties: {size: 0}}}');
    expect(errorsIn(template, { files })).toEqual(['error invalid-value child.yaml:4', `warning ${BROKEN}`]);
  });

  test('an output that cannot be worked out is an error only once a resource needs it', () => {
    const reading = (output: string) =>
      hot(`
resources:
  a: {type: child.yaml, properties: {size: 1}}
  b: {type: OS::Heat::Value, properties: {value: {get_attr: [a, ${output}]}}}`);
    expect(errorsIn(reading('id'), { files })).toEqual([`warning ${BROKEN}`]);
    expect(errorsIn(reading('broken'), { files })).toEqual([`error ${BROKEN}`]);
    expect(errorsIn(reading('idd'), { files })).toEqual([
      'error unknown-output main.yaml:4',
      `warning ${BROKEN}`,
    ]);
  });

  test('a missing value is an error, unless the registry chose the template', () => {
    const environment = 'resource_registry: {My::Disk: child.yaml}';
    expect(errorsIn(hot('resources: {a: {type: child.yaml}}'), { files })).toContain(
      'error missing-property main.yaml:2',
    );
    expect(errorsIn(hot('resources: {a: {type: My::Disk}}'), { files, environment })).toContain(
      'warning missing-property main.yaml:2',
    );
  });

  test('a template that stands in for a built-in type must have its attributes', () => {
    const environment = 'resource_registry: {OS::Heat::RandomString: c.yaml}';
    const template = hot('resources: {r: {type: OS::Heat::RandomString}}');
    expect(errorsIn(template, { environment, files: { 'c.yaml': hot('') } })).toEqual([
      'error bad-substitute main.yaml:2',
    ]);
  });

  test('a template given as text is checked too', () => {
    const template = hot(
      'resources: {s: {type: OS::Heat::Stack, properties: {template: {get_file: c.yaml}}}}',
    );
    const inner = hot('resources: {r: {type: OS::Heat::Valeu}}');
    expect(errorsIn(template, { files: { 'c.yaml': inner } })).toEqual(['error unknown-type c.yaml:2']);
  });

  test('a remote template is left unchecked, with a warning', () => {
    const template = hot(`
resources:
  s: {type: AWS::CloudFormation::Stack, properties: {TemplateURL: 'https://example.invalid/t.yaml'}}`);
    expect(errorsIn(template)).toEqual(['warning remote-file main.yaml:3']);
  });
});

describe('groups', () => {
  const MISSPELT = '{type: OS::Heat::RandomString, properties: {lenght: 3}}';

  test.each([
    ['10000', 'error'],
    ['{get_param: open}', 'error'],
    ['{get_param: n}', 'warning'],
  ])('with a count of %s, a mistake in the definition is one %s', (count, severity) => {
    expect(errorsIn(group(count, MISSPELT))).toEqual([`${severity} unknown-property main.yaml:8`]);
  });

  test('an empty group does not hide the same mistake in a template that is built', () => {
    const files = { 'c.yaml': hot('resources: {r: {type: OS::Heat::None, depends_on: nothing}}') };
    const template = group('0', '{type: c.yaml}', '  real: {type: c.yaml, depends_on: g}');
    expect(errorsIn(template, { files })).toEqual(['error unknown-resource c.yaml:2']);
  });

  test.each([
    ['value', []],
    ['resource.2.value', []],
    ['attributes, value', []],
    ['refs, 2', []],
    ['valeu', ['error unknown-attribute main.yaml:9']],
    ['resource.3.value', ['warning unknown-member main.yaml:9']],
  ])('the attribute %s', (attribute, expected) => {
    const output = `outputs: {o: {value: {get_attr: [g, ${attribute}]}}}`;
    expect(errorsIn(group('3', '{type: OS::Heat::RandomString}', output))).toEqual(expected);
  });

  test('the member of a scaling group is checked, though the group is only described', () => {
    const template = hot(`
resources:
  g:
    type: OS::Heat::AutoScalingGroup
    properties:
      min_size: 1
      max_size: 3
      resource: ${MISSPELT}`);
    expect(errorsIn(template)).toEqual(['error unknown-property main.yaml:8']);
  });

  test('an update policy is checked against its type', () => {
    const policy = '    update_policy: {rolling_update: {max_batch_size: 0}}';
    expect(errorsIn(group('1', '{type: OS::Heat::None}', policy))).toEqual([
      'error invalid-value main.yaml:9',
    ]);
  });
});

describe('one cause gives one error', () => {
  test.each([
    [
      'a misspelt parameter that is read three times',
      'unknown-parameter',
      `parameters: {naem: {type: string}}
resources: {r: {type: OS::Heat::Value, properties: {value: [{get_param: name}, {get_param: name}, {get_param: name}]}}}`,
    ],
    [
      'a bad default that two resources read',
      'invalid-value',
      `parameters: {size: {type: number, default: 0}}
resources:
  a: {type: OS::Cinder::Volume, properties: {size: {get_param: size}}}
  b: {type: OS::Cinder::Volume, properties: {size: {get_param: size}}}`,
    ],
    [
      'a misspelt "properties"',
      'unknown-key',
      'resources: {r: {type: OS::Heat::Value, propertes: {value: 1}}}',
    ],
    [
      'a property that is indented too little',
      'unknown-key',
      'resources: {r: {type: OS::Heat::Value, properties: {type: json}, value: 1}}',
    ],
    [
      'a misspelt function',
      'wrong-type',
      'resources: {r: {type: OS::Neutron::Net, properties: {name: {get_parm: OS::stack_name}}}}',
    ],
    [
      'an unknown type whose attributes are read',
      'unknown-type',
      'resources: {r: {type: OS::Nova::Sever}}\noutputs: {o: {value: {get_attr: [r, anything]}}}',
    ],
    [
      'a misspelt property of a nested stack',
      'unknown-property',
      'resources: {r: {type: AWS::CloudFormation::Stack, properties: {TemplateUrl: c.yaml}}}',
    ],
  ])('%s', (_, code, body) => {
    expect(check(hot(body)).map((each) => `${each.severity} ${each.code}`)).toEqual([`error ${code}`]);
  });

  test('an environment that cannot be read does not make its types unknown', () => {
    const environment = 'resource_registry: {My::Type: [';
    expect(errorsIn(hot('resources: {r: {type: My::Type}}'), { environment })).toEqual([
      expect.stringMatching(/^error yaml-syntax env.yaml/),
    ]);
  });
});

describe('hints', () => {
  test('a removed attribute comes with the expression to write instead', () => {
    const [error] = check(
      hot(`resources: {web: {${SERVER}}}\noutputs: {o: {value: {get_attr: [web, first_private_address]}}}`),
    );
    expect(error).toMatchObject({
      severity: 'error',
      hint: expect.stringContaining('[web, networks, private, 0]'),
    });
  });

  test.each([
    ['OS::Nova::Sever', 'Did you mean "OS::Nova::Server"?'],
    ['OS:Nova:Server', 'Did you mean "OS::Nova::Server"?'],
    ['OS::Neutron::Network', 'Did you mean "OS::Neutron::Net"?'],
    ['OS::Nova::Volume', 'Did you mean "OS::Cinder::Volume"?'],
    ['OS::TripleO::Server', expect.stringContaining('resource_registry')],
    ['OS::Neutron::Banana', expect.stringContaining('resource_registry')],
  ])('the type %s', (type, hint) => {
    expect(check(hot(`resources: {r: {type: '${type}'}}`)).map(commandHint)).toEqual([hint]);
  });
});

describe('warnings', () => {
  const NETWORKS = '{get_attr: [s, networks]}';
  const ADDRESSES = `{'Fn::Select': [ctlplane, ${NETWORKS}]}`;
  const beside = (resource: string) => hot(`resources:\n  s: {${SERVER}}\n  r: ${resource}`, '2014-10-16');
  const named = (name: string) => beside(`{type: OS::Neutron::Net, properties: {name: ${name}}}`);
  const files = {
    'c.yaml': hot('parameters: {host: {type: string}}\noutputs: {o: {value: {get_param: host}}}'),
  };

  test.each([
    ['half-written-select', named(ADDRESSES)],
    ['half-written-select', named('{get_attr: [s, networks, ctlplane]}')],
    ['half-written-select', named(`{'Fn::Select': [0, ${NETWORKS}]}`)],
    ['half-written-select', named(`{list_join: ['', [a, ${ADDRESSES}]]}`)],
    ['half-written-select', beside(`{type: OS::Neutron::Net, metadata: {db: {host: ${ADDRESSES}}}}`)],
    [
      'half-written-select',
      beside(`{type: OS::Heat::StructuredConfig, properties: {config: {h: ${ADDRESSES}}}}`),
    ],
    ['half-written-select', beside(`{type: c.yaml, properties: {host: ${ADDRESSES}}}`)],
    ['unknown-function', beside("{type: OS::Heat::Value, properties: {value: {str_split: [',', a]}}}")],
    ['duplicate-key', beside('{type: OS::Neutron::Net, properties: {name: a, name: b}}')],
    ['yaml-surprise', named('no')],
    ['yaml-surprise', named('010')],
    ['yaml-surprise', beside('{type: OS::Cinder::Volume, properties: {size: 010}}')],
    ['deprecated-property', beside('{type: OS::Neutron::Port, properties: {network_id: n}}')],
    ['deprecated-attribute', named('{get_attr: [s, first_address]}')],
    ['deprecated-type', beside('{type: OS::Nova::FloatingIP}')],
  ])('%s (%#)', (code, template) => {
    expect(brief(check(template, { files }))).toEqual([`warning ${code} main.yaml:4`]);
  });

  test('first_address names its replacement', () => {
    expect(check(named('{get_attr: [s, first_address]}'))[0].hint).toContain('networks, NETWORK, 0');
  });

  test.each([
    named(`{'Fn::Select': [0, ${ADDRESSES}]}`),
    named("'no'"),
    named('42'),
    beside(`{type: OS::Heat::Value, properties: {value: ${ADDRESSES}}}`),
    beside('{type: OS::Neutron::Net, metadata: {all: {get_attr: [s, networks, ctlplane]}}}'),
  ])('none for what is sound (%#)', (template) => {
    expect(brief(check(template))).toEqual([]);
  });

  test('a parameter that nothing reads, and a default that no template has', () => {
    const findings = check(hot('parameters: {p: {type: string}}'), {
      environment: 'parameter_defaults: {q: 1}',
    });
    expect(brief(findings)).toEqual([
      'warning unused-parameter main.yaml:2',
      'warning unused-environment-key env.yaml:1',
    ]);
  });

  test.each([
    [{}, 'warning'],
    [{ wanted: true }, 'error'],
  ])('a mistake under a condition, given %j, is a %s', (parameters, severity) => {
    const template = hot(`
parameters: {wanted: {type: boolean, default: false}}
resources:
  r: {type: OS::Neutron::Net, condition: {get_param: wanted}, properties: {nmae: a}}`);
    expect(brief(check(template, { parameters }))).toEqual([`${severity} unknown-property main.yaml:4`]);
  });
});

test('no finding shows a secret', () => {
  const template = hot(`
parameters: {key: {type: string, hidden: true, default: s3cr3t-one, colour: red}}
resources:
  a: {type: OS::Cinder::Volume, properties: {size: {get_param: key}}}
  b: {type: OS::Nova::Server, properties: {flavor: f, image: i, admin_pass: s3cr3t-two, nmae: x}}`);
  const findings = check(template);
  expect(findings.length).toBeGreaterThan(1);
  expect(findings.map((each) => renderDiagnostic(each)).join()).not.toContain('s3cr3t');
});

describe('a plan', () => {
  test('carries the warnings, less those that a comment silences', async () => {
    const world = await createWorld();
    const { warnings } = await world.plan(
      'site',
      hot(`
resources:
  a: {type: OS::Neutron::Net, properties: {name: no}}
  b: {type: OS::Neutron::Net, properties: {name: off}}  # hearth-ignore: yaml-surprise`),
    );
    expect(brief(warnings)).toEqual(['warning yaml-surprise template.yaml:3']);
  });

  test('refuses a mistake in a group whose size is known only during the run', async () => {
    const world = await createWorld();
    const template = group(
      '{get_attr: [network, mtu]}',
      '{type: OS::Heat::RandomString, properties: {lenght: 3}}',
      '  network: {type: OS::Neutron::Net}',
    );
    await expect(world.up('site', template, { parameters: { open: 1 } })).rejects.toThrow(
      'no property "lenght"',
    );
    expect(world.writes).toEqual([]);
  });
});

test.each([
  ['{type: OS::Heat::AccessPolicy, properties: {AllowedResources: [box]}}', []],
  ['{type: OS::Heat::AccessPolicy, properties: {AllowedResources: [box, bocks]}}', ['unknown-resource']],
  ['{type: OS::Heat::SoftwareDeployment, properties: {server: {get_resource: agent}}}', []],
  [
    '{type: OS::Heat::SoftwareDeployment, properties: {server: {get_resource: box}}}',
    ['guests-cannot-reach'],
  ],
])('what %s needs of its neighbours is checked', (resource, codes) => {
  const agent = SERVER.replace('flavor', 'user_data_format: SOFTWARE_CONFIG, flavor');
  const found = check(hot(`resources: {box: {${SERVER}}, agent: {${agent}}, it: ${resource}}`));
  expect(found.map(({ code }) => code)).toEqual(codes);
});
