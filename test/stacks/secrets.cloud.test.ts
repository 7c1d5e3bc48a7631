import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { diagnosticData, renderDiagnostic, toJson } from '../../src/document/index.ts';
import { listEvents, listResources, readOutputs, showStack } from '../../src/operations/index.ts';
import { abandonStack, exportStack, savedPlan } from '../support/requests.ts';
import { deployRequest, errorsOf } from '../support/world.ts';
import { net, param, ref, resource, startStack } from './stack.ts';

const MARKER = 'm4rker-0f-s3crecy';
const DIGEST = createHash('md5').update(MARKER).digest('hex');
const HIDDEN = { secret: { type: 'string', hidden: true, constraints: [{ length: { max: 20 } }] } };

/** A template that sends its hidden parameter to the cloud, as it is and changed past recognition. */
const user = (more = {}) => ({
  parameters: HIDDEN,
  resources: {
    net: net({ name: { list_join: ['-', ['scenario', param('secret')]] } }),
    derived: resource('Heat::Value', { value: { digest: ['md5', param('secret')] } }),
    ...more,
  },
});

const nested =
  (tier, options = {}) =>
  (template) => [
    { ...options.sections, resources: { tier } },
    { ...options, files: { 'tier.yaml': template } },
  ];

/** Each way to give the value, with the address of the network that then carries it. */
const WAYS = {
  'a parameter': ['net', (secret) => (template) => [template, { parameters: { secret } }]],
  'an environment': [
    'net',
    (secret) => (template) => [template, { environments: [{ parameters: { secret } }] }],
  ],
  'parameter_defaults for a nested template': [
    'tier/net',
    (secret) => nested({ type: 'tier.yaml' }, { environments: [{ parameter_defaults: { secret } }] }),
  ],
  'a property of a nested template': [
    'tier/net',
    (secret) => nested({ type: 'tier.yaml', properties: { secret } }),
  ],
  "a property of a group's member": [
    'tier/0/net',
    (secret) =>
      nested(
        resource('Heat::ResourceGroup', { resource_def: { type: 'tier.yaml', properties: { secret } } }),
      ),
  ],
};

const errorText = async (work) =>
  (await errorsOf(work))
    .map((error) => renderDiagnostic(error) + JSON.stringify(diagnosticData(error)))
    .join();

describe('a hidden value is shown nowhere (scenario 17)', () => {
  test.each(Object.keys(WAYS))('when it comes through %s', async (way) => {
    const [address, give] = WAYS[way];
    const stack = await startStack();
    const { world, name } = stack;
    const up = ([{ resources, ...sections }, options]) => stack.up(resources, { ...options, sections });
    const shown = [];
    const show = (data) => shown.push(typeof data === 'string' ? data : JSON.stringify(data));
    const showResult = ({ warnings, ...result }) =>
      show([result, warnings.map((one) => renderDiagnostic(one))]);

    const request = deployRequest(name, ...give(MARKER)(user()));
    show(await world.command(async (session) => savedPlan(session, request)));
    showResult(await up(give(MARKER)(user())));
    expect(await stack.live(address)).toMatchObject({ name: `scenario-${MARKER}` });

    show(await errorText(up(give(`${MARKER}-is-too-long`)(user()))));
    const unknownName = resource('Neutron::Port', { network: param('secret') });
    show(await errorText(up(give(MARKER)(user({ unknownName })))));
    const echoed = net({ value_specs: { map_replace: [{ key: 1 }, { keys: { key: param('secret') } }] } });
    const echo = await errorText(up(give(MARKER)(user({ echoed }))));
    expect(echo).toContain('******');
    show(echo);

    showResult(await up(give(`${MARKER}-2`)(user())));
    for (const read of [showStack, listResources, listEvents]) show(await stack.run(read));
    show(toJson(await stack.run(exportStack, false)));
    const refusal = stack.run(abandonStack, false, (exported) => Promise.reject(new Error(toJson(exported))));
    show(await refusal.catch(({ message }) => message));
    for (const table of ['stacks', 'revisions', 'resources', 'events']) {
      show(await world.storage.database.selectFrom(table).selectAll().execute());
    }

    expect(shown.filter((text) => text.includes(MARKER) || text.includes(DIGEST))).toEqual([]);
    expect(toJson(await stack.run(exportStack, true))).toContain(MARKER);
    await stack.finish();
  });
});

test('outputs say which of them are made from secrets', async () => {
  const stack = await startStack();
  const values = {
    plain: ref('net'),
    given: param('secret'),
    generated: { get_attr: ['password', 'value'] },
    derived: { get_attr: ['derived', 'value'] },
    readBack: { get_attr: ['net', 'name'] },
    readBackDerived: { get_attr: ['digested', 'name'] },
  };
  const outputs = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, { value }]));
  const { resources } = user({
    password: resource('Heat::RandomString'),
    digested: net({ name: { get_attr: ['derived', 'value'] } }),
  });
  await stack.up(resources, { sections: { parameters: HIDDEN, outputs }, parameters: { secret: MARKER } });

  const read = await stack.run(readOutputs);
  expect(read.filter(({ secret }) => !secret).map(({ name }) => name)).toEqual(['plain']);
  const { value: password } = read.find(({ name }) => name === 'generated');
  const shown = [
    await stack.run(listResources),
    await stack.events(),
    toJson(await stack.run(exportStack, false)),
  ];
  expect(JSON.stringify(shown)).not.toContain(password);
  await stack.finish();
});

test('a value that a nested template hid stays masked in the plan that takes it away', async () => {
  const stack = await startStack();
  const files = { 'tier.yaml': { parameters: { pin: { type: 'number', hidden: true, default: 0 } } } };
  const group = (properties) => ({
    group: resource('Heat::ResourceGroup', { resource_def: { type: 'tier.yaml', properties } }),
  });
  const plans = [await stack.up(group({ pin: 73519046 }), { files }), await stack.up(group({}), { files })];
  for (const { changes } of plans) {
    expect(changes.map(({ resource }) => resource)).toEqual(['group', 'group/0']);
    expect(JSON.stringify(changes)).not.toContain('73519046');
  }
  await stack.finish();
});
