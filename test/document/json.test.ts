import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  child,
  Diagnostics,
  parseDocument,
  parseJson,
  parseJsonValue,
  Source,
  toPlain,
  toRepr,
  toValue,
} from '../../src/document/index.ts';
import { refusal, unlessRefused } from './support.ts';

test.each([
  ['[1, 1.0, 1e3, -0, 12345678901234567890]', '[1, 1.0, 1000.0, 0, 12345678901234567890]'],
  ['[NaN, -Infinity, null, true]', '[nan, -inf, None, True]'],
  ['{"2": 1, "1": 2, "2": 3, "__proto__": 4}', "{'2': 3, '1': 2, '__proto__': 4}"],
  ['"\\ud83d\\ude00\\/\\\\"', "'😀/\\\\'"],
])('%s reads as in Python', (text, expected) => {
  expect(toRepr(parseJsonValue(text))).toBe(expected);
});

test('values and duplicate keys have positions', () => {
  const source = new Source('test.json', '{"a": 1,\r\n "a": [true]}');
  const warnings = new Diagnostics();
  const { span } = child(parseJson(source, warnings), 'a');
  expect(source.text.slice(span.start, span.end)).toBe('[true]');
  expect(source.position(warnings.all[0].span.start)).toEqual({ line: 2, column: 2 });
});

test.each([
  ['[1,]', 3, 'a value'],
  ['{a: 1}', 1, 'a key in double quotes'],
  ['{"a": 1 "b": 2}', 8, '"," or "}"'],
  ['["a\nb"]', 1, 'a closed string'],
  ['01', 1, 'the end of the text'],
])('%j is refused where it goes wrong', (text, start, wanted) => {
  expect(refusal(() => parseJsonValue(text))).toMatchObject({
    code: 'json-syntax',
    span: { start },
    message: expect.stringContaining(wanted),
  });
});

test('deep nesting and endless integers are refused', () => {
  expect(refusal(() => parseJsonValue('['.repeat(100_000))).code).toBe('too-deep');
  expect(refusal(() => parseJsonValue('9'.repeat(5000))).message).toContain('4300 digits');
});

test.each([
  ['{"a": 1e3}', "{'a': 1000.0}"],
  ['\ufeff{"a": 1e3}', "{'a': 1000.0}"],
  ['{a: 1e3}', "{'a': '1e3'}"],
])('a document is JSON if it can be, and else YAML: %j', (text, expected) => {
  expect(toRepr(toValue(parseDocument(new Source('template', text))))).toBe(expected);
});

test('it accepts and refuses what JSON.parse does', () => {
  const piece = fc.constantFrom(...'[]{}:,"\\ \n-.e10a', '"a"', '"a":', 'true', 'null', '\\u00e9');
  const agrees = (pieces) => {
    const text = pieces.join('');
    const value = unlessRefused(() => parseJsonValue(text));
    if (value === undefined) expect(() => JSON.parse(text)).toThrow();
    else expect(JSON.stringify(toPlain(value))).toBe(JSON.stringify(JSON.parse(text)));
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 7 }), agrees), { seed: 1, numRuns: 5000 });
});
