import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import {
  Diagnostics,
  diagnosticData,
  didYouMean,
  displayName,
  fail,
  renderDiagnostic,
  Source,
} from '../../src/document/index.ts';

function about(text, word, details = {}) {
  const start = text.indexOf(word);
  const span = new Source('stack.yaml', text).span(start, start + word.length);
  return { severity: 'error', code: 'example', message: 'Something is wrong.', span, ...details };
}

test('a diagnostic shows its place, its line and its hint', () => {
  const diagnostic = about('server:\r\n  flavour: small\r\n', 'flavour', { hint: 'Did you mean "flavor"?' });
  expect(renderDiagnostic(diagnostic).split('\n')).toEqual([
    'error[example]: Something is wrong.',
    '  at stack.yaml:2:3',
    '   2 |   flavour: small',
    '     |   ^^^^^^^',
    '  hint: Did you mean "flavor"?',
  ]);
  expect(diagnosticData(diagnostic)).toMatchObject({
    file: 'stack.yaml',
    line: 2,
    column: 3,
    excerpt: '  flavour: small',
  });
});

test('a long line is cut down around the mistake', () => {
  const [, , line, marks] = renderDiagnostic(about(`${'x'.repeat(500)}HERE${'x'.repeat(500)}`, 'HERE')).split(
    '\n',
  );
  expect(line.length).toBeLessThan(130);
  expect(marks.indexOf('^^^^')).toBe(line.indexOf('HERE'));
});

test('a concealed line is never shown', () => {
  const diagnostic = about('password: hunter2', 'password', { concealed: true });
  expect(renderDiagnostic(diagnostic) + JSON.stringify(diagnosticData(diagnostic))).not.toContain('hunter2');
});

test("users' text cannot drive the terminal", () => {
  const rendered = renderDiagnostic(about('a: \x1b[2J b', 'b', { message: '\x1b]0;title\x07' }));
  expect(rendered).not.toContain('\x1b');
  expect(rendered).toContain('a: \\x1b[2J b');
});

test('a local file is named by its short path, and anything else as it is', () => {
  expect(displayName(pathToFileURL(join(process.cwd(), 'é b.yaml')).href)).toBe('é b.yaml');
  expect(['file:///%ff', 'file:///a%2fb', 'template'].map(displayName)).toEqual([
    'file:///%ff',
    'file:///a%2fb',
    'template',
  ]);
});

test('a pass collects each failure once, and lets a crash through', () => {
  const found = new Diagnostics();
  found.warn('odd', 'This is odd.');
  expect(() => found.throwIfErrors()).not.toThrow();
  for (const message of ['First.', 'Second.', 'First.']) found.attempt(() => fail('wrong', message));
  expect(() => found.throwIfErrors()).toThrow(/^First\.\nSecond\.$/);
  expect(() => found.attempt(() => null.crash)).toThrow(TypeError);
});

test('only a near name is suggested', () => {
  expect(didYouMean('Flavour', ['image', 'flavor'])).toBe('Did you mean "flavor"?');
  expect(didYouMean('id', ['image', 'to'])).toBeUndefined();
});
