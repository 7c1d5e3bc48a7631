import { isDict, isList, isUnknown, type Span, UNKNOWN, Unknown, type Value } from '../../document/index.ts';
import { parseInteger } from '../number.ts';
import type { Evaluated } from '../secrecy.ts';
import { derive } from '../secrecy.ts';

/**
 * An unknown value that is known to be a list or a map, such as a server's `networks` before the server
 * exists. It lets validation warn when a path or an `Fn::Select` yields a collection where a string is
 * needed.
 */
export class UnknownCollection extends Unknown {
  constructor(
    readonly kind: 'list' | 'map',
    readonly item: Value = UNKNOWN,
    /** The position of the `Fn::Select` that produced this value, if one did. */
    readonly selectedAt?: Span,
  ) {
    super();
  }
}

/** An item of an unknown value: the `item` of an `UnknownCollection`, or else a plain unknown. */
export function partOf(whole: Unknown): Value {
  return whole instanceof UnknownCollection ? whole.item : UNKNOWN;
}

/** What `get_attr` gives for a path into an attribute: null where the path leads nowhere. */
export function followPath(value: Value, path: readonly Value[]): Value {
  return follow(value, path, indexIn) ?? null;
}

/** As `followPath`, with the secrecy of the part that the path leads to. */
export function partAt(whole: Evaluated, path: readonly Value[]): Evaluated {
  return path.length === 0 ? whole : derive(whole, (value) => followPath(value, path));
}

/**
 * What `get_param` gives for a path. Unlike `get_attr`, it reads "1" as an index, and gives "" for a missing
 * key.
 */
export function followParameterPath(value: Value, path: readonly Value[]): Value {
  const found = follow(value, path, (step) =>
    typeof step === 'string' ? parseInteger(step) : indexIn(step),
  );
  return found === undefined ? '' : found;
}

function indexIn(step: Value): bigint | undefined {
  return typeof step === 'bigint' || typeof step === 'boolean' ? BigInt(step) : undefined;
}

function follow(
  start: Value,
  path: readonly Value[],
  toIndex: (step: Value) => bigint | undefined,
): Value | undefined {
  let value: Value | undefined = start;
  for (const step of path) {
    if (value === undefined) break;
    if (isUnknown(value)) value = partOf(value);
    else if (isUnknown(step)) value = UNKNOWN;
    else if (isDict(value))
      value = typeof step === 'string' || typeof step === 'bigint' ? value.get(step) : undefined;
    else value = itemAt(value, toIndex(step));
  }
  return value;
}

function itemAt(sequence: Value, index: bigint | undefined): Value | undefined {
  if (index === undefined) return undefined;
  if (typeof sequence === 'string') {
    const characters = /[\ud800-\udfff]/.test(sequence) ? [...sequence] : sequence;
    return characters.at(Number(index));
  }
  return isList(sequence) ? sequence.at(Number(index)) : undefined;
}
