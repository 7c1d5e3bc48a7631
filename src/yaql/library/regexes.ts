import type { Capture, Match } from '../../regex/index.ts';
import { refuse } from '../runtime/errors.ts';
import { describe, type Item, Mapping, mutable, Stream } from '../runtime/item.ts';
import { Regex } from '../runtime/regex.ts';
import type { Argument, Overload, Scope } from '../runtime/scope.ts';
import {
  count,
  deferred,
  flag,
  func,
  instance,
  maybe,
  method,
  optional,
  text as string,
} from '../runtime/signature.ts';

const regexp = instance('regex', Regex);
const selector = optional(deferred);
const limit = optional(count, 0);

/** Most of these can be called on the regular expression or on the string. */
const EITHER_FIRST = [
  { regexp, string },
  { string, regexp },
];

export const regexes: readonly Overload[] = [
  func(
    'regex',
    { pattern: string, ignoreCase: maybe(flag), multiLine: maybe(flag), dotAll: maybe(flag) },
    ({ pattern, ignoreCase, multiLine, dotAll }) =>
      new Regex(pattern, `${ignoreCase ? 'i' : ''}${multiLine ? 'm' : ''}${dotAll ? 's' : ''}`),
  ),
  func('escapeRegex', { string }, ({ string }) => string.replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, '\\$&')),
  method('matches', { regexp, string }, ({ regexp, string }) => regexp.isFoundIn(string)),
  method('matches', { string, regexp: string }, ({ string, regexp }) => new Regex(regexp).isFoundIn(string)),
  method('search', { regexp, string, selector }, ({ regexp, string, selector }, scope) => {
    const [first = null] = selected(regexp, regexp.pattern.searchAll(string, 1), selector, scope);
    return first;
  }),
  method('searchAll', { regexp, string, selector }, ({ regexp, string, selector }, scope) =>
    Stream.of(selected(regexp, regexp.pattern.searchAll(string), selector, scope)),
  ),

  ...EITHER_FIRST.flatMap((subjects) => [
    method('split', { ...subjects, maxSplit: limit }, ({ regexp, string, maxSplit }) =>
      mutable(regexp.pattern.split(string, maxSplit || undefined)),
    ),
    method('replace', { ...subjects, repl: string, count: limit }, ({ regexp, string, repl, count }) =>
      regexp.pattern.replace(string, repl, count || undefined),
    ),
    method(
      'replaceBy',
      { ...subjects, repl: deferred, count: limit },
      ({ regexp, string, repl, count }, scope) => {
        const write = (match: Match): string => {
          const text = repl.valueIn(withGroups(scope, regexp, match)) ?? '';
          return typeof text === 'string'
            ? text
            : refuse(`YAQL's replaceBy() needs a string, not ${describe(text)}.`);
        };
        return regexp.pattern.replace(string, write, count || undefined);
      },
    ),
  ]),
];

function* selected(
  regex: Regex,
  matches: readonly Match[],
  select: Argument | undefined,
  scope: Scope,
): Iterable<Item> {
  for (const match of matches) yield select ? select.valueIn(withGroups(scope, regex, match)) : match.text;
}

/** `$1` is the whole match, `$2` the first group, and `$name` a named group. */
function withGroups(scope: Scope, regex: Regex, match: Match): Scope {
  const records = [match, ...match.groups].map(toRecord);
  const named = Array.from(regex.pattern.groupNames, ([name, index]): [string, Item] => [
    name,
    records[index] ?? null,
  ]);
  return scope.with(records, named);
}

function toRecord(capture: Capture | undefined): Item {
  return new Mapping([
    ['value', capture?.text ?? null],
    ['start', BigInt(capture?.start ?? -1)],
    ['end', BigInt(capture?.end ?? -1)],
  ]);
}
