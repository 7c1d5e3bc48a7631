import { fail, type Scalar, type Value } from '../../document/index.ts';
import { MAX_NESTING, MAX_NODE_SIZE, VALUE_WEIGHT } from '../limits.ts';
import { type Collection, Mapping, type Origin } from '../tree/items.ts';
import { plainValue, type Rendered, Rendering } from '../tree/rendering.ts';

/** A collection whose members have been rendered, unless it is past the limits. */
export function assemble(collection: Collection, members: readonly Rendered[]): Rendering {
  let weight = VALUE_WEIGHT * members.length;
  let height = 1;
  for (const member of members) {
    if (typeof member === 'string') weight += member.length;
    else if (member instanceof Rendering) {
      weight += member.weight;
      height = Math.max(height, member.height + 1);
    }
  }

  let entries: Map<Scalar, Value> | undefined;
  if (collection instanceof Mapping) {
    entries = new Map();
    for (const key of collection.entries.keys()) {
      entries.set(key, plainValue(members[entries.size] as Rendered));
      if (typeof key === 'string') weight += key.length;
    }
  }
  if (weight > MAX_NODE_SIZE) refuseSize(collection);
  if (height > MAX_NESTING) {
    const message = `References nest "${collection.path}" more than ${MAX_NESTING} levels deep.`;
    fail('too-deep', message, { span: collection.span });
  }
  return new Rendering(members, entries ?? members.map(plainValue), weight, height);
}

export function refuseSize({ span, path }: Origin): never {
  const what = path === '' ? 'the node' : `"${path}"`;
  return fail('too-large', `References expand ${what} past the limit on a node's size.`, { span });
}
