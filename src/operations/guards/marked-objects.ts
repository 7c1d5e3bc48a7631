import { tokenPrefix } from '../../engine/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import type { NamedObject, ResourceType } from '../../resources/index.ts';

/** How many objects a message lists. */
const EXAMPLES = 5;

/** The objects of these types that carry the stack's token. */
export async function markedObjects(
  cloud: Cloud,
  stackName: string,
  types: readonly ResourceType[],
): Promise<NamedObject[]> {
  const searches = types.map(
    (type) => (type.kind === 'object' && type.marked?.(cloud, tokenPrefix(stackName))) || [],
  );
  return (await Promise.all(searches)).flat();
}

export function listed(objects: readonly NamedObject[]): string {
  const labels = objects.slice(0, EXAMPLES).map(({ label }) => label);
  return labels.join(', ') + (objects.length > EXAMPLES ? ` and ${objects.length - EXAMPLES} more` : '');
}
