import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { child, Diagnostics, parseYaml, Source, toRepr, toValue } from '../../src/document/index.ts';
import { refusal, unlessRefused } from './support.ts';

const parse = (text, options) => parseYaml(new Source('test.yaml', text), options);
const read = (text, options) => toRepr(toValue(parse(text, options)));
const place = ({ source, start }) => Object.values(source.position(start)).join(':');

function warningsOf(text) {
  const warnings = new Diagnostics();
  parse(text, { warnings });
  return warnings.all;
}

/** Each expected value is the `repr` of what PyYAML loads. */
describe("values are PyYAML's", () => {
  test.each([
    ['[yes, No, ON, off, y, n, tRue]', "[True, False, True, False, 'y', 'n', 'tRue']"],
    ['[~, null, Null, nil, ""]', "[None, None, None, 'nil', '']"],
    ['[010, 08, 0x1F, 0b11, 0o7, 1_000, 1:30, -0]', "[8, '08', 31, 3, '0o7', 1000, 90, 0]"],
    ['[1.0, 1., .5, 1e3, 1.0e+3, 1:30.5, -.inf, .NaN]', "[1.0, 1.0, 0.5, '1e3', 1000.0, 90.5, -inf, nan]"],
    ['123456789012345678901234567890', '123456789012345678901234567890'],
    ['[!!str 1, !!int "2", !!float 3, "4"]', "['1', 2, 3.0, '4']"],
    ['{2: a, 1: b, true: c, 1.0: d, ~: e}', "{2: 'a', 1: 'd', None: 'e'}"],
    ['a: |\n  x\n   y\n\nb: >-\n  p\n  q\n\n  r\n', "{'a': 'x\\n y\\n', 'b': 'p q\\nr'}"],
    ['a: |\n  no final newline', "{'a': 'no final newline'}"],
    ['# nothing\n', 'None'],
    ['a: &x [1]\nb: *x', "{'a': [1], 'b': [1]}"],
    ['- &a {x: 1, y: 1}\n- {y: 2, <<: *a}', "[{'x': 1, 'y': 1}, {'x': 1, 'y': 2}]"],
    ['{<<: [{x: 1}, {x: 2, y: 2}], "<<": 3}', "{'x': 1, 'y': 2, '<<': 3}"],
  ])('%j', (text, expected) => {
    expect(read(text)).toBe(expected);
  });

  test.each([
    ['an unindented string', 'a:\n  b: "x\ny"\n  c: 1', "{'a': {'b': 'x y', 'c': 1}}"],
    ['an unindented list', 'a:\n  b: [x,\n  y\n]', "{'a': {'b': ['x', 'y']}}"],
    ['a lone dash', 'list_join: [-, [a, -]]', "{'list_join': ['-', ['a', '-']]}"],
    ['a comment with no space', 'a: "x"# why\nb: [1,#\n 2]', "{'a': 'x', 'b': [1, 2]}"],
    ['a tab after an anchor', 'a: &x \t{b: 1}', "{'a': {'b': 1}}"],
    ['a bar under its key', 'a:\n|\n  x\n', "{'a': 'x\\n'}"],
    ['an alias as a key', '- &k a\n- *k: 1', "['a', {'a': 1}]"],
    ['U+0085 as a line break', 'a: 1\x85b: 2', "{'a': 1, 'b': 2}"],
    [
      'strings that only look loose',
      'a: [-]\nb: |\n  "x\n  [-]#\nc: p\n "q',
      `{'a': ['-'], 'b': '"x\\n[-]#\\n', 'c': 'p "q'}`,
    ],
  ])('even with %s', (_, text, expected) => {
    expect(read(text)).toBe(expected);
  });

  test('however many lines are unindented', () => {
    expect(child(parse(`a: [\n${'x,\n'.repeat(20_000)}]`), 'a').items).toHaveLength(20_000);
  });
});

test('dates stay strings unless the caller says otherwise', () => {
  expect(read('[2020-01-02, "2020-01-02"]')).toBe("['2020-01-02', '2020-01-02']");
  expect(read('[2020-01-02, "2020-01-02"]', { timestamp: () => 0n })).toBe("[0, '2020-01-02']");
});

test('keys can be read as JSON would leave them', () => {
  expect(read('{2: a, no: b, ~: c}', { textKeys: true })).toBe("{'2': 'a', 'false': 'b', 'null': 'c'}");
});

describe('positions', () => {
  test.each(['\n', '\r\n', '\r'])('with lines ending in %j', (end) => {
    const inner = child(parse(['a:', '  é: no', '  list:', '  - x'].join(end)), 'a');
    expect(place(inner.entries.get('é').keySpan)).toBe('2:3');
    expect(child(inner, 'é')).toMatchObject({ value: false, spelling: 'no' });
    expect(place(child(inner, 'list').items[0].span)).toBe('4:5');
  });

  test('are those of the file as written, when it had to be respelt', () => {
    const root = child(parse('a:\n  b: [-,\nx]\n  c: word'), 'a');
    expect(child(root, 'b').items.map(({ span }) => place(span))).toEqual(['2:7', '3:1']);
    const { source, start, end } = child(root, 'c').span;
    expect(source.text.slice(start, end)).toBe('word');
  });
});

describe('warnings', () => {
  test('a duplicate key points at both', () => {
    const [{ code, span, related }] = warningsOf('a: 1\nb: 2\na: 3');
    expect([code, place(span), place(related[0].span)]).toEqual(['duplicate-key', '3:1', '1:1']);
  });

  test('overriding a merged key is no duplicate', () => {
    expect(warningsOf('{<<: {a: 1}, a: 2}')).toEqual([]);
  });

  test('indenting with non-breaking spaces, which makes a new key', () => {
    expect(warningsOf('a:\n\xa0\xa0b: 1')).toMatchObject([{ code: 'odd-indentation' }]);
  });
});

describe('a near miss is named by its cause, on its line', () => {
  test.each([
    ['a:\n\tb: 1', 2, 'tab'],
    ['a:\n  c: 2\n  b:1\n  d: 3', 3, 'space after the colon'],
    ['a:\n  b: {get_param: x\n  c: 2\nd: 1', 2, '{ may never be closed'],
    ['a:\n  b: "x\n  c: 2\n  e: "y"', 2, '" may never be closed'],
    ["a: 1\nb: 'x\n", 2, "' may never be closed"],
    ['a:\n  b: [x,\n  y]\n  c: d: e', 4, 'must be quoted'],
    ['a:\n    b: 1\n  c: 2', 3, 'same column'],
    ['a: 1\n<<<<<<< HEAD\nb: 1', 2, 'merge conflict'],
    ['a: 1\n{% if x %}\nb: 1', 2, 'Jinja'],
    ['a: {{ x }}', 1, '"{{"'],
    ['a: %x', 1, 'must be quoted'],
    ['a: “x: y”', 1, 'typographic'],
    ['a: "\\d+"', 1, 'backslash'],
    ['a: "\x1b[0m"', 1, 'control character'],
    ['a\0:\0 \0', 1, 'UTF-16'],
    ['a: *.example.org', 1, 'starts with "*"'],
    ['a: !Ref b', 1, 'tag, which is not supported'],
    ['a: &x [*x]', 1, 'inside its own anchor'],
    ['a: &x 1\nb: &x 2', 2, 'defined twice'],
    ['a: 1\n: 2', 2, 'key is missing'],
    ['a: {<<: 1}', 1, 'merges a map'],
    ['a: 1\n---\nb: 2', 2, 'more than one'],
  ])('%j', (text, line, cause) => {
    const { code, message, hint, span } = refusal(() => parse(text));
    expect([code, span.source.position(span.start).line]).toEqual(['yaml-syntax', line]);
    expect(`${message} ${hint}`).toContain(cause);
  });
});

describe('limits', () => {
  const chained = (count, use) =>
    [
      'a0: &a0 {x: 1}',
      ...Array.from({ length: count }, (_, n) => `a${n + 1}: &a${n + 1} ${use(`*a${n}`)}`),
    ].join('\n');

  test.each([
    ['an alias bomb', chained(30, (alias) => `[${alias}, ${alias}]`), 'too-large'],
    ['a merge bomb', chained(30, (alias) => `{<<: [${alias}, ${alias}]}`), 'too-large'],
    ['a long string repeated', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a, '.repeat(100)}]`, 'too-large'],
    ['nesting through aliases', chained(300, (alias) => `[${alias}]`), 'too-deep'],
    ['nested brackets', '['.repeat(100_000), 'too-deep'],
    ['nested dashes', '- '.repeat(100_000), 'too-deep'],
  ])('%s is refused', (_, text, code) => {
    expect(refusal(() => parse(text)).code).toBe(code);
  });
});

test('no text crashes it, and a refusal points into the text', () => {
  const piece = fc.constantFrom(
    ...' \n\t\r:,#-?"\'[]{}\\|>*&!%=1é\x85\ufeff\0',
    ...['a: ', '- ', '\n  ', '&x ', '*x', '<<: ', '---', '!!int ', '!!set ', '!!omap ', '0x_', '1:2.'],
  );
  const survives = (pieces) => {
    const text = pieces.join('');
    if (unlessRefused(() => read(text)) !== undefined) return;
    const { start, end } = refusal(() => read(text)).span;
    expect(start >= 0 && end <= text.length).toBe(true);
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 16 }), survives), { seed: 1, numRuns: 10_000 });
});
