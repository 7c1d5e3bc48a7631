import type { Functions, Overload } from '../runtime/scope.ts';
import { aggregates } from './aggregates.ts';
import { branching } from './branching.ts';
import { contexts } from './contexts.ts';
import { dates } from './dates.ts';
import { formatting } from './formatting.ts';
import { generators } from './generators.ts';
import { grouping } from './grouping.ts';
import { lists } from './lists.ts';
import { maps } from './maps.ts';
import { math } from './math.ts';
import { queries } from './queries.ts';
import { regexes } from './regexes.ts';
import { sets } from './sets.ts';
import { strings } from './strings.ts';
import { types } from './types.ts';

const TOPICS = [
  aggregates,
  branching,
  contexts,
  dates,
  formatting,
  generators,
  grouping,
  lists,
  maps,
  math,
  queries,
  regexes,
  sets,
  strings,
  types,
];

function byName(overloads: readonly Overload[]): Functions {
  const functions = new Map<string, Overload[]>();
  for (const overload of overloads) {
    functions.set(overload.name, [...(functions.get(overload.name) ?? []), overload]);
  }
  return functions;
}

/** YAQL's standard library: all that an expression can call, besides what it defines itself. */
export const LIBRARY: Functions = byName(TOPICS.flat());
