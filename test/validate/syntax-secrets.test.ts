import { describe, expect, test } from 'vitest';
import { diagnosticData, parseDocument, parseJson, Source } from '../../src/document/index.ts';
import { refusal } from '../document/support.ts';
import { Shell } from '../support/cli.ts';

const HEAD = 'heat_template_version: 2021-04-16\n';

describe('a syntax error repeats nothing of a password', () => {
  test.each([
    '*Hunter2',
    '!Hunter2',
    '!!Hunter2',
    '!Hunter2!x',
    '!Hunter2%',
    '!Hunter2^ x',
    '!<Hunter2> x',
    '!Hunter2 [x]',
    '&Hunter2 [*Hunter2]',
    '[&Hunter2 a, &Hunter2 b]',
    '@Hunter2',
    '%Hunter2',
    '"Hunter2',
    '"Hunter2\\q"',
    '{Hunter2',
    '|Hunter2',
    'Hunter2: x',
  ])('written as %s', (password) => {
    const error = refusal(() => parseDocument(new Source('any.yaml', `pin: ${password}\n`)));
    expect(diagnosticData(error)).toMatchObject({ code: 'yaml-syntax', file: 'any.yaml' });
    expect(JSON.stringify(diagnosticData(error))).not.toContain('Hunter2');
  });

  test('in JSON', () => {
    const error = refusal(() => parseJson(new Source('any.json', '{"pin": "Hunter2",}')));
    expect(JSON.stringify(diagnosticData(error))).not.toContain('Hunter2');
  });

  test.each([
    ['an environment', 'env.yaml', 'parameters:\n  pin: *Hunter2', ['validate', 't.yaml', '-e', 'env.yaml']],
    ['clouds.yaml', 'clouds.yaml', 'clouds:\n  a: {auth: {password: !Hunter2}}', ['list', '--os-cloud', 'a']],
    ['hearth.yaml', 'hearth.yaml', 'database: postgresql://me:Hunter2@db: x', ['validate']],
    ["the service's settings", 's.yaml', 'database: *Hunter2', ['serve', '--config', 's.yaml']],
    [
      'a later line of a hidden default',
      't.yaml',
      `${HEAD}parameters:\n  pin:\n    hidden: true\n    default:\n      a: *Hunter2`,
      ['validate', 't.yaml'],
    ],
    [
      "a template's literal password",
      't.yaml',
      `${HEAD}resources:\n  a:\n    properties:\n      admin_pass: *Hunter2`,
      ['validate', 't.yaml', '--json'],
    ],
  ])('in %s', async (_, file, text, args) => {
    const shell = new Shell();
    shell.write('t.yaml', {});
    shell.write(file, text);
    const { stdout, stderr } = await shell.run(...args);
    expect(stdout + stderr).toContain('yaml-syntax');
    expect(stdout + stderr).not.toContain('Hunter2');
  });
});

test("a syntax error among a template's resources shows its line", async () => {
  const shell = new Shell();
  const text = `${HEAD}parameters:\n  pin: {type: string, hidden: true}\nresources:\n  a: !Ref b`;
  const { stdout, stderr } = await shell.run('validate', shell.write('t.yaml', text));
  expect(stdout + stderr).toContain('5 |   a: !Ref b');
});
