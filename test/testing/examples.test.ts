import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { testSchema } from '../../src/editors/index.ts';
import { loadPlugin } from '../../src/resources/index.ts';
import { checkout, Shell } from '../support/cli.ts';
import { failuresIn } from './support.ts';

const examples = join(checkout, 'examples');
const read = (name) => readFileSync(join(examples, name), 'utf8');
const testsOf = (template) => template.replace(/\.yaml$/, '.test.yaml');
const templates = readdirSync(examples, { recursive: true, encoding: 'utf8' }).filter(
  (name) => name.endsWith('.yaml') && read(name).startsWith('heat_template_version'),
);

loadPlugin(join(examples, 'plugin/snapshot.mjs'));

/** For each template, a mistake that `hearth validate` cannot find, and what its tests then say. */
const MISTAKES = {
  'web/web.yaml': [
    'port_id: {get_resource: web_port}',
    '',
    /floatingip of "public_address" has null as "port_id"/,
  ],
  'project/app.yaml': ['count: {get_param: count}', 'count: 1', /should be a list of 2/],
  'project/network.yaml': [
    'value: {get_resource: subnet}',
    'value: {get_resource: network}',
    /the id of "subnet"/,
  ],
  'plugin/backed-up.yaml': ['name: {get_param: label}', 'name: first', /would not update "snapshot"/],
  'inventory/stack.yaml': [
    'type: OS::Heat::RandomString',
    'type: OS::Heat::RandomString\n    properties: {salt: {get_param: cluster_domain}}',
    /would replace "database_password" \(salt\)/,
  ],
};

test('every example has tests', () => {
  expect(templates).toEqual(expect.arrayContaining(Object.keys(MISTAKES)));
  expect(templates.filter((name) => !existsSync(join(examples, testsOf(name))))).toEqual([]);
});

test.each(templates)('the tests of %s pass', async (name) => {
  expect(Object.values(await failuresIn(join(examples, testsOf(name)))).flat()).toEqual([]);
});

test.each(Object.entries(MISTAKES))('a mistake in %s fails its tests', async (name, [right, wrong, said]) => {
  const shell = new Shell();
  cpSync(examples, shell.folder, { recursive: true });
  shell.write(name, read(name).replace(right, wrong));
  const failures = Object.values(await failuresIn(join(shell.folder, testsOf(name)))).flat();
  expect(failures.join('\n')).toMatch(said);
});

test("the JSON Schema takes the examples' tests, and no misspelt key", () => {
  const accepts = new Ajv({ strict: false }).compile(testSchema());
  expect(templates.filter((name) => !accepts(parse(read(testsOf(name)))))).toEqual([]);
  expect(accepts({ cases: { a: { updates: [{ expect: { plan: { replaced: [] } } }] } } })).toBe(false);
  expect(accepts({ cases: { a: { expects: {} } } })).toBe(false);
});
