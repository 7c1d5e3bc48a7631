import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { compileYaql } from '../../src/yaql/index.ts';
import { LIBRARY } from '../../src/yaql/library/index.ts';
import { refusal, unlessRefused } from '../document/support.ts';
import { run } from './support.ts';

const doubled = (step) => `range(200).aggregate(${step}, [1])`;

describe('a runaway expression is refused', () => {
  test.each([
    ['an endless sequence', 'sequence().len()', 'steps'],
    ['an endless filter', '[1].cycle().where(false)', '200 items'],
    ['endless recursion', 'def(f, f()) -> f()', 'deep'],
    ['branching recursion', 'def(f, $ and f($ - 1) + f($ - 1)) -> f(50)', 'steps'],
    ['loops in loops', 'range(200).select(range(200).select(range(200).sum()).sum()).sum()', 'steps'],
    ['a result that doubles', doubled('[$1, $1]'), 'steps'],
    ['comparing such results', `${doubled('[$1, $1]')} = []`, 'steps'],
    ['printing one', `str(${doubled('[$1, $1]')})`, 'steps'],
    ['flattening one', `${doubled('[$1, $1]')}.flatten().len()`, 'steps'],
    ['deeply nested values', `str(${doubled('range(200).aggregate([$1], $1)')})`, 'deep'],
    ['a huge string', 'a * pow(10, 30)', 'bytes'],
    ['a huge list', '[1] * 1000000000', 'bytes'],
    ['a huge power', 'pow(9, pow(9, 9))', 'bytes'],
    ['a huge shift', 'shiftBitsLeft(1, pow(10, 12))', 'bytes'],
    ['a huge modulus', 'pow(pow(7, 20000), pow(7, 20000), pow(11, 20000))', 'steps'],
    ['a huge field', "'{:999999999}'.format(1)", 'bytes'],
    ['a huge replacement', "(a * 9000).replace('', b * 9000)", 'bytes'],
    ['many slow matches', "range(200).select((a * 14 + b) =~ '(a+)+$')", 'steps'],
  ])('%s', (_, expression, limit) => {
    expect(refusal(() => run(expression))).toMatchObject({
      code: 'yaql-limit',
      message: expect.stringContaining(limit),
    });
  });

  test.each(['(', '-', '[', 'a -> '])('deep nesting of %s', (opener) => {
    expect(refusal(() => compileYaql(opener.repeat(10_000))).message).toContain('nested');
  });
});

test('a join of two collections of the largest size is within the limits', () => {
  expect(run('range(200).join(range(200), str($1) = str($2), $1).sum()')).toBe(19_900);
});

describe("Heat's two limits can be raised", () => {
  afterEach(() => vi.unstubAllEnvs());

  test('by the caller', () => {
    expect(compileYaql('range(500).sum()').evaluate(null, { items: 500, bytes: 10_000 })).toBe(124_750n);
  });

  test('in the environment', () => {
    vi.stubEnv('HEARTH_YAQL_LIMIT_ITERATORS', '500');
    vi.stubEnv('HEARTH_YAQL_MEMORY_QUOTA', '30000');
    expect(run('[range(500).count(), (a * 20000).len()]')).toEqual([500, 20_000]);
  });

  test('but not to nonsense', () => {
    vi.stubEnv('HEARTH_YAQL_MEMORY_QUOTA', 'lots');
    expect(refusal(() => run('1')).message).toContain('HEARTH_YAQL_MEMORY_QUOTA must be a whole number');
  });
});

describe('nothing crashes it', () => {
  const values = [
    ...['0', '1', '(-1)', '2.5', 'pow(10, 400)', 'float(nan)', 'float(inf)', 'true', 'null'],
    ...["''", 'a', "'é😀'", "'{0:>{1}}'", "'%Y%j'", "'(a'", '$', '$1', '$2', '$.data.m', '$.data.r'],
    ...['[]', '[1, [2]]', 'range(3)', 'set(1)', '{}', 'regex(a)', 'let(1)', 'timespan(1)', 'datetime(0)'],
  ];
  const operators = ['+', '-', '*', '/', 'mod', '<', '>=', '=', 'in', '=~', 'and', '->', '.', '?.'];
  const name = fc.constantFrom(...[...LIBRARY.keys()].filter((each) => !each.startsWith('#')));

  test('well-formed expressions over the whole library', () => {
    const { expression } = fc.letrec((tie) => {
      const part = fc.oneof(
        { maxDepth: 2 },
        { arbitrary: fc.constantFrom(...values), weight: 4 },
        { arbitrary: tie('expression'), weight: 1 },
      );
      const parts = fc.array(part, { maxLength: 3 });
      return {
        expression: fc.oneof(
          fc.tuple(name, parts).map(([called, given]) => `${called}(${given})`),
          fc.tuple(part, name, parts).map(([receiver, called, given]) => `${receiver}.${called}(${given})`),
          fc.tuple(part, fc.constantFrom(...operators), part).map((pieces) => `(${pieces.join(' ')})`),
        ),
      };
    });
    const survives = (text) => void unlessRefused(() => run(text));
    fc.assert(fc.property(expression, survives), { seed: 1, numRuns: 10_000 });
  });

  test('any jumble of tokens', () => {
    const token = fc.oneof(
      fc.constantFrom(...values, ...operators, ...'()[]{},\'"`\\ ', '=>'),
      fc.string({ unit: 'binary', maxLength: 2 }),
    );
    const survives = (tokens) => void unlessRefused(() => run(tokens.join('')));
    fc.assert(fc.property(fc.array(token), survives), { seed: 2, numRuns: 3000 });
  });
});
