import { describe, expect, test } from 'vitest';
import { dict, EMPTY_DICT, fromPlain } from '../../src/document/index.ts';
import {
  type Blueprint,
  declaredParameters,
  loadBlueprint,
  type NestedTemplate,
  needsZones,
} from '../../src/template/index.ts';
import {
  failureOf,
  hot,
  IDENTITY,
  inputsOf,
  load,
  NOTHING_YET,
  nestedIn,
  outputOf,
  resourceOf,
} from './support.ts';

function nest(parent: Blueprint, owner: string, template: NestedTemplate, values = EMPTY_DICT) {
  return parent.nested(owner, {
    template,
    identity: IDENTITY,
    parameters: { values, secrecy: false },
    facade: { metadata: { value: null, secret: false }, deletionPolicy: 'Delete', updatePolicy: null },
  });
}

test('parameters under a cloud constraint are listed for looking up', () => {
  const template = hot(`parameters:
  image: {type: string, hidden: true, constraints: [{custom_constraint: glance.image}]}
  networks: {type: comma_delimited_list, default: 'a,b', constraints: [{custom_constraint: neutron.network}]}
  key: {type: string, default: '', constraints: [{custom_constraint: nova.keypair}]}`);
  expect(declaredParameters(inputsOf(template))).toEqual(['image', 'networks', 'key']);
  expect(load(template, { parameters: { image: 'cirros' } }).lookups).toMatchObject([
    { parameter: 'image', kind: 'glance.image', value: 'cirros', secret: true },
    { parameter: 'networks', kind: 'neutron.network', value: 'a', secret: false },
    { parameter: 'networks', kind: 'neutron.network', value: 'b', secret: false },
  ]);
});

test('a resource says where its parts are written and which attributes it reads', () => {
  const resource = resourceOf(
    load(
      hot(
        'resources:\n  a: {type: T}\n  r:\n    type: T\n    properties:\n      list:\n        - on\n        - {get_attr: [a, ips, 0]}',
      ),
    ),
    'r',
  );
  const lineOf = (path: (string | number)[]) =>
    resource.spanOf(path).source.position(resource.spanOf(path).start).line;
  expect([['list'], ['list', 1], ['list', 1, 'deeper'], ['absent']].map(lineOf)).toEqual([7, 9, 9, 4]);
  expect(resource.nodeAt(['list', 0])).toMatchObject({ value: true, spelling: 'on' });
  expect(resource.attributeReads).toMatchObject([{ resource: 'a', attribute: 'ips', path: [0n] }]);
});

test('a false two-argument if leaves a property out', () => {
  const blueprint = load(hot('resources: {r: {type: T, properties: {a: {if: [false, x]}, b: 1}}}'));
  expect(resourceOf(blueprint, 'r').properties(NOTHING_YET).values).toEqual(dict({ b: 1n }));
});

test("Fn::GetAZs gives the cloud's zones", () => {
  const inputs = inputsOf(hot("outputs: {o: {value: {'Fn::GetAZs': ''}}}", '2013-05-23'));
  expect([needsZones(inputs), needsZones(inputsOf(hot('')))]).toEqual([true, false]);
  expect(outputOf(loadBlueprint(inputs, { ...IDENTITY, zones: ['a', 'b'] })).value).toEqual(['a', 'b']);
});

describe('the resource registry', () => {
  test.each([
    ['OS::Quantum::Net', 'OS::Neutron::Net'],
    ['OS::Metering::Alarm', 'OS::Aodh::Alarm'],
    ['OS::Ceilometer::GnocchiResourcesAlarm', 'OS::Aodh::GnocchiResourcesAlarm'],
  ])('knows %s as %s', (alias, name) => {
    expect(resourceOf(load(hot(`resources: {r: {type: ${alias}}}`)), 'r')).toMatchObject({
      declaredType: alias,
      type: { kind: 'builtin', name },
    });
  });

  test('gives hooks and restrictions by pattern, at each level', () => {
    const environments = [
      "resource_registry: {resources: {'web-[0-9]': {hooks: pre-create, 'd?': {restricted_actions: [replace]}}}}",
    ];
    const files = { 'c.yaml': hot('resources: {db: {type: T}, web-2: {type: T}}') };
    const root = load(hot('resources: {web-1: {type: c.yaml}, web-x: {type: T}}'), { environments, files });
    expect([...root.resources.values()].map(({ hooks }) => hooks)).toEqual([['pre-create'], []]);
    expect([...nestedIn(root, 'web-1').resources.values()]).toMatchObject([
      { restrictedActions: ['replace'] },
      { hooks: [], restrictedActions: [] },
    ]);
  });
});

test('event sinks are refused by name', () => {
  const environments = ['event_sinks: [{type: zaqar-queue, target: events}]'];
  expect(failureOf(() => load(hot(''), { environments }))).toMatchObject([{ code: 'unsupported' }]);
});

describe('nesting', () => {
  const child = hot('parameters: {p: {type: string}}\noutputs: {o: {value: {get_param: p}}}');
  const parent = () =>
    load(hot('resources: {g: {type: G}}'), {
      environments: ['resource_registry: {My::T: c.yaml}'],
      files: { 'c.yaml': child },
    });

  test("a group's members are data, and go through the registry", () => {
    const properties = fromPlain({ p: 'x', q: { get_param: 'p' } }) as typeof EMPTY_DICT;
    const members = [
      { name: '0', type: 'My::T', properties, secrecy: true, dependsOn: ['1'] },
      { name: '1', type: 'T', properties, secrecy: false },
    ];
    const member = resourceOf(nest(parent(), 'g', { kind: 'members', members }), '0');
    expect(member).toMatchObject({ type: { kind: 'template', file: 'c.yaml' }, dependencies: ['1'] });
    expect(member.properties(NOTHING_YET)).toEqual({ values: properties, secrecy: true });
  });

  test('a template given as text takes parameters, not properties', () => {
    expect(outputOf(nest(parent(), 'g', { kind: 'text', text: child }, dict({ p: 1.5 }))).value).toBe('1.5');
  });
});
