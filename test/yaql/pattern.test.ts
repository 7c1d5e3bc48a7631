import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compilePattern } from '../../src/regex/index.ts';
import { linesOf, refusal, unlessRefused } from '../document/support.ts';

test('matches and groups are where Python finds them', () => {
  for (const line of linesOf(new URL('cases/patterns.jsonl', import.meta.url))) {
    const { pattern, text, matches } = JSON.parse(line);
    const found = unlessRefused(() => compilePattern(pattern))?.searchAll(text);
    const spans = found?.map((match) =>
      [match, ...match.groups].map((part) => [part?.start ?? -1, part?.end ?? -1]),
    );
    expect.soft(spans ?? null, pattern).toEqual(matches);
  }
});

test.each([
  ['a$', 'a\n', 'a'],
  ['a\\Z', 'a\n', undefined],
  ['\\w+\\d', 'é٣', 'é٣'],
  ['(?a)\\w', 'é', undefined],
  ['(?i)(?P<x>a)(?P=x)', 'aA', 'aA'],
  ['a(?i:b)c', 'aBC', undefined],
  ['(?x) a  b  # comment', 'ab', 'ab'],
  ['(<)?a(?(1)>)', '<a>', '<a>'],
  ['(?>a*)a', 'aa', undefined],
  ['(x)?\\1a', 'a', undefined],
  ['.', '😀', '😀'],
  ['[]a-]+', ']a-', ']a-'],
  ['a{,2}{', 'aa{', 'aa{'],
])('%s on %j', (pattern, text, expected) => {
  expect(compilePattern(pattern).match(text)?.text).toBe(expected);
});

test('a match takes the first option that fits, and a full match the first that fits all', () => {
  const pattern = compilePattern('a|ab');
  expect(pattern.match('ab')).toMatchObject({ text: 'a', reachesEnd: false });
  expect(pattern.fullMatch('ab')).toMatchObject({ text: 'ab', reachesEnd: true });
});

test('replacing and splitting', () => {
  const pattern = compilePattern('(?P<key>\\w)=(\\d)?');
  expect(pattern.replace('a=1 b=', '\\2:\\g<key>\\n')).toBe('1:a\n :b\n');
  expect(pattern.split('a=1 b=;', 2)).toEqual(['', 'a', '1', ' ', 'b', null, ';']);
  expect(refusal(() => pattern.replace('', '\\3')).message).toContain('no group "3"');
});

test.each([
  ['[a', 'never closed'],
  ['*a', 'nothing to repeat'],
  ['(?<name>a)', '(?P<name>...)'],
  ['(?<=a+)b', 'fixed width'],
  ['a(?i)', 'must come first'],
  ['\\p{L}', '\\p is not an escape'],
  ['('.repeat(5000), 'nested'],
])('a bad pattern is refused with its fault (%#)', (pattern, fault) => {
  expect(refusal(() => compilePattern(pattern))).toMatchObject({
    code: 'bad-pattern',
    message: expect.stringContaining(fault),
  });
});

test.each(['(a+)+$', '(a|aa)*c', '(){999999999}'])('%s cannot hang a run', (pattern) => {
  expect(refusal(() => compilePattern(pattern).search(`${'a'.repeat(60)}b`)).code).toBe('pattern-too-slow');
});

test('a long text is no trouble for a sound pattern', () => {
  expect(compilePattern('(?:[a-z]|-)*').match('ab-'.repeat(30_000))?.reachesEnd).toBe(true);
});

test('no pattern crashes it', () => {
  const piece = fc.constantFrom(...'ab.*+?|()[]{}^$\\-,12<>=!:#PN', '(?', '(a)', '\\1', '😀', '\ud800');
  const survives = (pieces) =>
    void unlessRefused(() => compilePattern(pieces.join(''), 'i').replace('aab😀', '\\g<0>'));
  fc.assert(fc.property(fc.array(piece), survives), { seed: 3, numRuns: 3000 });
});
