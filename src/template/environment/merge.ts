import { type Dict, fail, isDict, isList, isTruthy, type Scalar, type Value } from '../../document/index.ts';
import type { ParameterType } from '../model.ts';
import { convert } from '../parameter-types.ts';

export const STRATEGIES = ['overwrite', 'merge', 'deep_merge'] as const;

export type Strategy = (typeof STRATEGIES)[number];

/** Merges a parameter's earlier and later values by `strategy`. The caller adds a position to any failure. */
export function mergeValues(earlier: Value, later: Value, type: ParameterType, strategy: Strategy): Value {
  if (strategy === 'overwrite') return later;
  switch (type) {
    case 'string':
      return typeof later === 'string' ? append(earlier, later) : refuse('its values must be strings');
    case 'comma_delimited_list':
      if (typeof later === 'string' && typeof earlier === 'string' && earlier !== '')
        return `${earlier},${later}`;
      return append(earlier, later);
    case 'json': {
      const map = convert(later, 'json');
      return isDict(map)
        ? mergeMaps(earlier, map, strategy === 'deep_merge')
        : refuse('its values must be maps');
    }
    default:
      return refuse(`it is a ${type}`);
  }
}

function append(earlier: Value, later: Value): Value {
  if (!isTruthy(earlier)) return later;
  if (typeof earlier === 'string' && typeof later === 'string') return earlier + later;
  return isList(earlier) && isList(later) ? [...earlier, ...later] : refuse('its values differ in type');
}

function mergeMaps(earlier: Value, later: Dict, deep: boolean): Value {
  if (!isTruthy(earlier)) return later;
  const additions = [...later].filter(([, item]) => item !== null);
  if (additions.length === 0) return earlier;
  if (!isDict(earlier)) return refuse('its values differ in type');

  const merged = new Map<Scalar, Value>(earlier);
  for (const [key, item] of additions)
    merged.set(key, deep ? mergeDeeply(earlier.get(key) ?? null, item) : item);
  return merged;
}

function mergeDeeply(earlier: Value, later: Value): Value {
  if (isDict(later)) return mergeMaps(earlier, later, true);
  return isList(later) || typeof later === 'string' ? append(earlier, later) : later;
}

function refuse(reason: string): never {
  return fail('unmergeable-parameter', `This parameter cannot be merged with its earlier value: ${reason}.`);
}
