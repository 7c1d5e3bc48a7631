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
