import {
  type Dict,
  EMPTY_DICT,
  Failure,
  fail,
  isUnknown,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { compileYaql } from '../../yaql/index.ts';
import { holdsUnknown, measure } from '../evaluation/measure.ts';
import { YAQL_STEP_SIZE } from '../limits.ts';
import { argumentMap, type Call, checkArgumentNames, type TemplateFunction, wrongType } from './function.ts';

type Query = ReturnType<typeof compileYaql>;

/** Caches compiled expressions, because a group's members all run the same few. */
const compiled = new Map<string, Query>();
const MAX_REMEMBERED = 1000;

function queryFor(expression: Value): Query | undefined {
  if (isUnknown(expression)) return undefined;
  if (typeof expression !== 'string') return wrongType('a string as its expression', expression);
  const query = compiled.get(expression) ?? compileYaql(expression);
  if (compiled.size >= MAX_REMEMBERED) compiled.clear();
  compiled.set(expression, query);
  return query;
}

/**
 * Evaluates an expression and counts its steps as work. That limits many expressions together, where YAQL's
 * own limit covers only one.
 */
function run(query: Query, data: Value, call: Call): Value {
  try {
    const result = query.evaluate(data);
    call.spend(measure(result).size);
    return result;
  } finally {
    call.spend(query.stepsTaken() * YAQL_STEP_SIZE);
  }
}

export const yaql: TemplateFunction = {
  usage: '{expression: STRING, data: ANYTHING}',
  omittedIsNull: true,
  check(written) {
    const args = argumentMap(written, ['expression']);
    checkArgumentNames(args, ['expression', 'data']);
    queryFor(args.get('expression') ?? null);
  },
  apply(args, call) {
    const { expression = null, data = EMPTY_DICT } = Object.fromEntries(args as Dict);
    try {
      const query = queryFor(expression);
      if (!query || holdsUnknown(data)) return UNKNOWN;
      // Fails before running the expression if the limit on work is already exceeded.
      call.spend(0);
      return run(query, data, call);
    } catch (error) {
      if (!(error instanceof Failure) || !call.isSecret()) throw error;
      const code = error.diagnostics[0]?.code ?? 'yaql-error';
      return fail(
        code,
        'This yaql expression failed. The reason is withheld, as it may show a hidden value.',
      );
    }
  },
};
