import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';

test.each([
  ['apply -auto-approve', 'hearth up'],
  ['destroy --help', 'hearth down'],
  ['import server 1234', '--import RESOURCE=ID'],
])('"hearth %s" points to our command', async (line, ours) => {
  const result = await new Shell().run(...line.split(' '));
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(ours) });
});

test('up counts the warnings that every run would repeat, and shows the others', async () => {
  const shell = new Shell();
  const template = shell.write('old.yaml', {
    parameters: { one: { type: 'string', default: '' }, two: { type: 'string', default: '' } },
    resources: { value: { type: 'OS::Heat::Value', properties: { value: { get_parm: 'one' } } } },
  });
  const { stderr } = await shell.ok('up', 'old', '-t', template, '--sandbox', '--yes');
  expect(stderr).toContain('2 warnings do not affect this run (2 unused-parameter).');
  expect(stderr.match(/warning\[.*\]/g)).toEqual(['warning[unknown-function]']);
  const plan = await shell.ok('plan', 'old', '-t', template, '--sandbox');
  expect(plan.stderr).toContain('warning[unused-parameter]');
});
