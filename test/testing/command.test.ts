import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { net } from '../stacks/stack.ts';
import { Shell } from '../support/cli.ts';

function shellWithTests() {
  const shell = new Shell();
  shell.write('site/net.yaml', { resources: { net: net() } });
  shell.write(
    'site/net.test.yaml',
    'cases:\n  It stands: {}\n  A <"wrong"> & count:\n    expect: {counts: {network: 2}}\n',
  );
  shell.write('node_modules/other.test.yaml', 'not: ours');
  return shell;
}

test('it finds the tests below a folder, points at a failure, and writes JUnit XML', async () => {
  const shell = shellWithTests();
  const { status, stdout, stderr } = await shell.run('test', '--junit', 'results.xml');
  expect(status).toBe(1);
  expect(stdout).toBe(
    'site/net.test.yaml\n  pass  It stands\n  FAIL  A <"wrong"> & count\n\n2 cases: 1 passed, 1 failed.\n',
  );
  expect(stderr).toContain('at site/net.test.yaml:4:23');
  const xml = readFileSync(join(shell.folder, 'results.xml'), 'utf8');
  expect(xml).toContain('<testsuite name="site/net.test.yaml" tests="2" failures="1"');
  expect(xml).toMatch(
    /<testcase name="A &lt;&#34;wrong&#34;&gt; &amp; count" .* line="3" .*><failure type="unmet-expectation" message="The cloud has 1 network, not 2.">/,
  );
});

test('it runs the cases that are named, and never passes for want of any', async () => {
  const shell = shellWithTests();
  expect(await shell.json('test', 'site/net.yaml', '--name', 'stands')).toMatchObject({
    passed: 1,
    failed: 0,
    cases: [{ file: 'site/net.test.yaml', name: 'It stands', passed: true }],
  });
  expect(await shell.run('test', '--name', 'nothing')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no-tests'),
  });
  expect(await new Shell().run('test')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no-tests'),
  });
});

test("it makes the report's folder, and a mistake in a test file replaces the earlier report", async () => {
  const shell = shellWithTests();
  const report = async () => {
    const { stderr } = await shell.run('test', '--name', 'stands', '--junit', 'out/results.xml');
    return { stderr, xml: readFileSync(join(shell.folder, 'out/results.xml'), 'utf8') };
  };
  expect((await report()).xml).toContain('tests="1" failures="0" errors="0"');
  shell.write('site/net.test.yaml', 'cases:\n  It stands:\n    expects:\n      counts: {network: 1}\n');
  const { stderr, xml } = await report();
  expect(xml).toMatch(/errors="1".*<error type="bad-test"/s);
  expect(stderr).toContain('at site/net.test.yaml:3:5');
});

test('a template without tests is not read as a test file', async () => {
  const shell = new Shell();
  shell.write('net.yaml', { resources: { net: net() } });
  const { stderr } = await shell.run('test', 'net.yaml');
  expect(stderr.match(/error\[.*/g)).toEqual(['error[no-tests]: There is no test file for "net.yaml".']);
});

test('a pattern under "objects" must hold for each resource, and must match one', async () => {
  const shell = new Shell();
  const named = (name) => ({ type: 'OS::Neutron::Net', properties: { name } });
  shell.write('nets.yaml', { resources: { net_a: named('a'), net_b: named('b') } });
  shell.write('nets.test.yaml', 'cases: {c: {expect: {objects: {net_*: {name: a}, port_*: {name: a}}}}}');
  const { stderr } = await shell.run('test');
  expect(stderr.match(/(?<=error\[unmet-expectation\]: ).*/g)).toEqual([
    'The network of "net_b" has "b" as "name", which should be "a".',
    'The stack has no resource "port_*" with an id.',
  ]);
});

test('a refused loss of data names the key that allows it', async () => {
  const shell = new Shell();
  shell.write('empty.yaml', { resources: {} });
  shell.write('disk.yaml', { resources: { disk: { type: 'OS::Cinder::Volume', properties: { size: 1 } } } });
  shell.write('disk.test.yaml', 'cases: {c: {updates: [{template: empty.yaml}]}}');
  expect((await shell.run('test')).stderr).toContain('"allow_data_loss: true"');
});
