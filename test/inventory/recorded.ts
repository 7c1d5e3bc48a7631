import { expect } from 'vitest';
import {
  child,
  type Dict,
  isDict,
  parseJson,
  Source,
  toJson,
  toValue,
  type Value,
} from '../../src/document/index.ts';
import type { hearth } from './support.ts';

/** Our code for each of reclass's exceptions. */
const CODES: Record<string, string> = {
  BadReferencesError: 'unresolved-reference',
  ChangedConstantError: 'changed-constant',
  ClassNameResolveError: 'unresolved-class-name',
  ClassNotFound: 'class-not-found',
  DuplicateNodeNameError: 'duplicate-name',
  ExpressionError: 'bad-query',
  InfiniteRecursionError: 'reference-cycle',
  InvalidClassnameError: 'bad-class-name',
  InvQueryClassNotFound: 'class-not-found',
  InvQueryError: 'failed-query',
  MappingFormatError: 'bad-class-mapping',
  NodeNotFound: 'node-not-found',
  NotFoundError: 'no-such-folder',
  ParseError: 'reference-syntax',
  ResolveError: 'unresolved-reference',
  ResolveErrorList: 'unresolved-reference',
  TypeMergeError: 'type-conflict',
};

/** Unlike `JSON.parse`, it keeps `1.0` and large integers. */
export const readExactly = (text: string) => parseJson(new Source('recorded', text));

/** @param recorded The JSON text of an answer, or of a case that holds one under `expect`. */
export function expectAsRecorded(run: Awaited<ReturnType<typeof hearth>>, root: string, recorded: string) {
  const whole = readExactly(recorded);
  const answer = toValue(child(whole, 'expect') ?? whole) as Dict;
  const { exit, stdout, warnings = [], error } = JSON.parse(toJson(answer));
  const portable = run.stdout.replaceAll(root, '/inventory');

  expect(run.codes).not.toContain('internal-error');
  if (error?.crash) return expect(run.codes).not.toEqual([]);
  expect(run.exit, run.stderr).toBe(exit);
  expect(
    run.stderr
      .split('\n')
      .filter((line) => line.startsWith('[WARNING]'))
      .sort(),
  ).toEqual(warnings);
  if (stdout !== undefined) return expect(portable.replace(/(timestamp"?: ).*/g, '$1TIMESTAMP')).toBe(stdout);
  if (!error) {
    return expect(canonical(toValue(readExactly(portable)))).toBe(canonical(answer.get('output') ?? null));
  }
  // Salt reads only standard output, so a pillar tells of its failure there.
  if (/"(--pillar|-p)"/.test(recorded)) expect(Object.keys(run.json())).toEqual(['_errors']);
  else expect(run.stdout).toBe('');
  if (error.kind !== 'Usage') expect(run.codes).toContain(CODES[error.kind]);
  for (const name of error.names ?? error.message?.match(/\$\{.*\}/g) ?? [])
    expect(run.stderr).toContain(name);
}

function canonical(value: Value) {
  return toJson(withoutTimestamps(value), { indent: 1, sortKeys: true });
}

function withoutTimestamps(value: Value, key?: unknown): Value {
  if (!isDict(value)) return value;
  const kept = [...value].filter(([name]) => key !== '__reclass__' || name !== 'timestamp');
  return new Map(kept.map(([name, member]) => [name, withoutTimestamps(member, name)]));
}
