import { describe, expect, test } from 'vitest';
import {
  EMPTY_DICT,
  parseDocument,
  parseJsonValue,
  Source,
  toJson,
  toValue,
} from '../../src/document/index.ts';
import { compileYaql } from '../../src/yaql/index.ts';
import { linesOf, unlessRefused } from '../document/support.ts';
import { hasCorpus } from '../support/corpus.ts';
import { recordedRows } from '../template/cases.ts';
import { DATA } from './support.ts';

function outcome(expression, data) {
  const compiled = unlessRefused(() => compileYaql(expression));
  if (!compiled) return 'fails to compile';
  return unlessRefused(() => toJson(compiled.evaluate(data))) ?? 'fails to evaluate';
}

const at = (value, ...path) => path.reduce((part, key) => part?.get?.(key), value);

describe('an expression gives what Heat gave', () => {
  const rows = linesOf(new URL('cases/expressions.jsonl', import.meta.url)).map(parseJsonValue);

  test.each(rows.map((row) => [row.get('expression'), row]))('%s', (expression, row) => {
    const expected = row.has('fails') ? `fails to ${row.get('fails')}` : toJson(row.get('gives'));
    expect(outcome(expression, DATA)).toBe(expected);
  });
});

test('the conformance cases that need nothing but YAQL agree', () => {
  let compared = 0;
  for (const row of recordedRows((file) => file === 'yaql.jsonl')) {
    if (row.get('id').startsWith('yaql/arguments')) continue;
    const template = toValue(parseDocument(new Source('template', row.get('template')), { textKeys: true }));
    const call = at(template, 'outputs', 'out', 'value', 'yaql');
    let expected = toJson(at(row, 'expect', 'outputs', 'out') ?? null);
    if (at(row, 'expect', 'output_errors')) expected = 'fails to evaluate';
    if (at(row, 'expect', 'error')) expected = 'fails to compile';

    const data = call.has('data') ? call.get('data') : EMPTY_DICT;
    expect.soft(outcome(call.get('expression'), data), row.get('id')).toBe(expected);
    compared++;
  }
  expect(compared).toBeGreaterThan(hasCorpus ? 150 : 60);
});
