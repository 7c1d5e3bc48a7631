import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  dict,
  equals,
  floatText,
  identical,
  isTruthy,
  parseJsonValue,
  parseYaml,
  Source,
  toJson,
  toRepr,
  toText,
  toValue,
  toYaml,
} from '../../src/document/index.ts';
import { linesOf } from './support.ts';

test('JSON, repr and YAML are printed as Python prints them', () => {
  for (const line of linesOf(new URL('cases/printed.jsonl', import.meta.url))) {
    const { json, repr, yaml, sortKeys } = JSON.parse(line);
    const value = parseJsonValue(json);
    expect.soft([toJson(value), toRepr(value), toYaml(value, { sortKeys })]).toEqual([json, repr, yaml]);
  }
});

test.each([
  [1, '1.0'],
  [-0, '-0.0'],
  [0.0001, '0.0001'],
  [0.00001, '1e-05'],
  [1e15, '1000000000000000.0'],
  [1.5e16, '1.5e+16'],
  [1e100, '1e+100'],
])('the float %d', (value, expected) => {
  expect(floatText(value)).toBe(expected);
});

test('str leaves a string bare only at the top', () => {
  expect([toText("it's"), toText(["it's", null, '\xa0'])]).toEqual(["it's", `["it's", None, '\\xa0']`]);
});

test('keys that are not strings', () => {
  const value = new Map([
    [10n, []],
    [9n, new Map()],
    [true, null],
  ]);
  expect(toJson(value, { sortKeys: true, indent: 1 })).toBe('{\n "true": null,\n "9": {},\n "10": []\n}');
  expect(toYaml(value, { sortKeys: true })).toBe('true: null\n9: {}\n10: []\n');
});

test('keys sort by code point, and text can be left unescaped', () => {
  const value = dict({ '😀': 1n, '\uffee': 2n, a: 3n, Z: 4n });
  expect(toJson(value, { sortKeys: true, unicode: true })).toBe('{"Z": 4, "a": 3, "\uffee": 2, "😀": 1}');
  expect(toYaml(value, { sortKeys: true, unicode: true })).toBe('Z: 4\na: 3\n\uffee: 2\n😀: 1\n');
});

describe('what is printed reads back the same', () => {
  const piece = fc.constantFrom(
    ...' \n\t\r:#-\'"\\é😀\x85\u2028\ufeff\x7f',
    'no',
    '1',
    '.5',
    '<<',
    '=',
    'word '.repeat(9),
  );
  const text = fc.array(piece).map((pieces) => pieces.join(''));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.oneof(fc.bigInt(), fc.double(), fc.boolean(), fc.constant(null)),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.array(fc.tuple(text, tie('value')), { maxLength: 3 }).map((entries) => new Map(entries)),
    ),
  }));

  test.each([
    ['YAML', (each, unicode) => toValue(parseYaml(new Source('printed', toYaml(each, { unicode }))))],
    ['JSON', (each, unicode) => parseJsonValue(toJson(each, { unicode }))],
  ])('in %s', (_, roundTrip) => {
    const returns = (each, unicode) => identical(roundTrip(each, unicode), each);
    fc.assert(fc.property(value, fc.boolean(), returns), { seed: 1, numRuns: 2000 });
  });
});

test("equality and truth are Python's, while `identical` tells types apart", () => {
  expect(equals([1n, dict({ a: 0n, b: null })], [1, dict({ b: null, a: false })])).toBe(true);
  expect([equals(2n ** 53n + 1n, 2 ** 53), equals('1', 1n), identical(1n, 1)]).toEqual([false, false, false]);
  expect([[], new Map(), '', 0n, 0, null, Number.NaN, '0'].filter(isTruthy)).toEqual([Number.NaN, '0']);
});
