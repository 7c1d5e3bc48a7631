import { describe, expect, test } from 'vitest';
import { refusal } from '../document/support.ts';
import { run } from './support.ts';

describe('a mistake comes with its likely fix', () => {
  test.each([
    ['1 == 1', 'yaql-syntax', 'single "="'],
    ['true && false', 'yaql-syntax', 'and, or'],
    ['len ([1])', 'yaql-syntax', 'Remove the space'],
    ['1 in([1])', 'yaql-syntax', 'Put a space'],
    ['$.data.n.selct($)', 'yaql-error', 'Did you mean "select"?'],
    ['$.dta', 'yaql-error', 'Did you mean "data"?'],
    ['$.data.missing', 'yaql-error', '.get(missing)'],
    ['$.data.z.name', 'yaql-error', '?.name'],
    ['toUpper(a)', 'yaql-error', 'value.toUpper(...)'],
    ['1.str()', 'yaql-error', 'str(value)'],
    ['a.substring()', 'yaql-error', 'string.substring(integer, integer?)'],
    ['$.data.n.where($ > 1)[0]', 'yaql-error', 'toList()'],
    ['$.data.m.items()', 'yaql-error', 'toList()'],
    ["'port ' + 80", 'yaql-error', 'str()'],
  ])('%s', (expression, code, hint) => {
    expect(refusal(() => run(expression))).toMatchObject({ code, hint: expect.stringContaining(hint) });
  });
});

test.each(['int($.data)', '$.data + 1', '$.data.nope', '{}[$.data]', '$.data.first()', 'datetime($.data)'])(
  'the failure of %s does not repeat the data',
  (expression) => {
    expect(JSON.stringify(refusal(() => run(expression, 'hunter2')))).not.toContain('hunter2');
  },
);

test.each([
  '{}.constructor',
  'a.length',
  'constructor(1)',
  '[].push(1)',
  '__proto__()',
  'datetime(2020, 1, 1).wall',
  'regex(a).pattern',
  'let(1).parent',
  "call('eval', ['1'], {})",
  "'{0.__class__}'.format(1)",
])('%s reaches nothing of the host', (expression) => {
  expect(refusal(() => run(expression)).code).toBe('yaql-error');
});

describe('where Heat has no fixed answer, or crashes', () => {
  test('a set of strings keeps the order of arrival', () => {
    expect(run('[b, a, b, c].toSet()')).toEqual(['b', 'a', 'c']);
  });

  test('a selector sees named groups', () => {
    expect(run("regex('(?P<port>\\d+)').search('host:80', $port.value)")).toBe('80');
  });

  test('random() stays within its bounds and reaches both', () => {
    expect(run('range(200).select(random(1, 3)).distinct().orderBy($)')).toEqual([1, 2, 3]);
    expect(run('range(200).select(random()).all($ >= 0 and $ < 1)')).toBe(true);
  });

  test('now() is the present', () => {
    const before = Date.now();
    const now = Math.round(run('now().timestamp') * 1000);
    expect(now).toBeGreaterThanOrEqual(before);
    expect(now).toBeLessThanOrEqual(Date.now());
  });
});

test.each([
  ["'\\N{BULLET}'", 'not supported'],
  ["def('#operator_+', 7) -> 1 + 2", 'not supported'],
  ["'{0.real}'.format(1)", 'not supported'],
  ["datetime('March')", 'cannot read a string as a date'],
  ['str([1].select($))', 'cannot turn a lazy collection into a string'],
])('%s is refused by name', (expression, message) => {
  expect(refusal(() => run(expression)).message).toContain(message);
});
