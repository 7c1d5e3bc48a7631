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
