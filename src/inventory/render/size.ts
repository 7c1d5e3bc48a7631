import { fail, isDict, isList, type Value } from '../../document/index.ts';
import { MAX_NESTING, MAX_NODE_SIZE, VALUE_WEIGHT } from '../limits.ts';
import { type Collection, Mapping, type Origin } from '../tree/items.ts';

/** Of a rendered list or map, were it written out. References share values, so memory says nothing of it. */
interface Size {
  readonly weight: number;
  readonly height: number;
}

const sizes = new WeakMap<object, Size>();

/** The value of a collection whose members have been rendered, unless that is past the limits. */
export function assemble(collection: Collection, members: readonly Value[]): Value {
  let weight = VALUE_WEIGHT * members.length;
  let height = 1;
  for (const member of members) {
    if (typeof member === 'string') weight += member.length;
    else if (isDict(member) || isList(member)) {
      const size = sizes.get(member) as Size;
      weight += size.weight;
      height = Math.max(height, size.height + 1);
    }
  }

  let value: Value = members;
  if (collection instanceof Mapping) {
    const entries = new Map();
    for (const key of collection.entries.keys()) {
      entries.set(key, members[entries.size]);
      if (typeof key === 'string') weight += key.length;
    }
    value = entries;
  }
  if (weight > MAX_NODE_SIZE) refuseSize(collection);
  if (height > MAX_NESTING) {
    const message = `References nest "${collection.path}" more than ${MAX_NESTING} levels deep.`;
    fail('too-deep', message, { span: collection.span });
  }
  sizes.set(value, { weight, height });
  return value;
}

export function refuseSize({ span, path }: Origin): never {
  const what = path === '' ? 'the node' : `"${path}"`;
  return fail('too-large', `References expand ${what} past the limit on a node's size.`, { span });
}
