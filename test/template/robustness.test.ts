import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Diagnostics, fromPlain, renderDiagnostic } from '../../src/document/index.ts';
import { json, junk } from './arbitraries.ts';
import { readCases } from './cases.ts';
import { answering, type Extras, load, survey } from './support.ts';

/** Any exception but a `Failure` fails the test. So does a finding that cannot say where it is. */
function exercise(template: string, extras: Extras, answer: unknown = null) {
  new Diagnostics().attempt(() => load(template, extras).shownParameters);
  for (const finding of survey(template, extras, answering(fromPlain(answer)))) {
    expect(finding.span, renderDiagnostic(finding)).toBeDefined();
  }
}

const hotVersion = fc.constantFrom('2013-05-23', '2015-04-30', '2016-10-14', 'wallaby');

test('no arguments crash a function', () => {
  const template = fc.oneof(
    fc.tuple(hotVersion, junk).map(([version, value]) => ({
      heat_template_version: version,
      parameters: { p: { type: 'json', default: ['a'] } },
      resources: { r: { type: 'T' } },
      outputs: { o: { value } },
    })),
    junk.map((Value) => ({
      AWSTemplateFormatVersion: '2010-09-09',
      Resources: { r: { Type: 'T' } },
      Outputs: { o: { Value } },
    })),
  );
  fc.assert(
    fc.property(template, json, (written, answer) => exercise(JSON.stringify(written), {}, answer)),
    { seed: 1, numRuns: 1500 },
  );
});

test('no sections crash the loader', () => {
  const named = (item: fc.Arbitrary<unknown>) =>
    fc.oneof(junk, fc.dictionary(fc.constantFrom('p', 'r'), item));
  const some = (fields: Record<string, fc.Arbitrary<unknown>>) => fc.record(fields, { requiredKeys: [] });
  const type = fc.constantFrom('string', 'number', 'boolean', 'json', 'comma_delimited_list', 'x.yaml', 'p');
  const template = fc.record({
    heat_template_version: hotVersion,
    parameters: named(some({ type, default: junk, constraints: fc.array(junk, { maxLength: 2 }) })),
    conditions: named(junk),
    resources: named(
      some({ type, properties: named(junk), condition: junk, depends_on: junk, deletion_policy: junk }),
    ),
    parameter_groups: junk,
  });
  const environment = some({
    parameters: named(junk),
    parameter_defaults: named(junk),
    parameter_merge_strategies: named(junk),
    resource_registry: named(junk),
  });
  const property = fc.property(
    template,
    template,
    fc.array(environment, { maxLength: 2 }),
    (root, nested, environments) =>
      exercise(JSON.stringify(root), {
        environments: environments.map((each) => JSON.stringify(each)),
        files: { 'x.yaml': JSON.stringify(nested) },
      }),
  );
  fc.assert(property, { seed: 2, numRuns: 400 });
});

test('no damage to a sound template crashes the loader', () => {
  const cases = readCases(join(import.meta.dirname, 'cases'), (file) => file !== 'yaql.jsonl');
  const texts = cases.map(({ inputs }) => inputs.files.get(inputs.template) ?? '');
  const patch = fc.constantFrom('', ' ', '\n', '[]', '{}', 'null', '1', '"', ': ', ',');
  const property = fc.property(
    fc.constantFrom(...texts),
    fc.nat(),
    fc.nat(12),
    patch,
    (text, place, length, inserted) => {
      const at = place % text.length;
      exercise(text.slice(0, at) + inserted + text.slice(at + length), {});
    },
  );
  fc.assert(property, { seed: 4, numRuns: 1000 });
});
