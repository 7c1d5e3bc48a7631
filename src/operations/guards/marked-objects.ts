import { isMarkOf } from '../../engine/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import type { ListedObject, NamedObject, ResourceType } from '../../resources/index.ts';

/** How many objects a message lists. */
const EXAMPLES = 5;

/** The project's objects of these types, with one listing for each kind of object. */
export async function listObjects(cloud: Cloud, types: readonly ResourceType[]): Promise<ListedObject[]> {
  const listings = new Set(types.flatMap((type) => (type.kind === 'object' && type.list) || []));
  return (await Promise.all([...listings].map((list) => list(cloud)))).flat();
}

/** The objects of these types that bear the mark of a stack with this name. */
export async function markedObjects(
  cloud: Cloud,
  stackName: string,
  types: readonly ResourceType[],
): Promise<ListedObject[]> {
  const markable = types.filter((type) => type.kind === 'object' && type.writeMark);
  return (await listObjects(cloud, markable)).filter(({ mark }) => mark && isMarkOf(mark, stackName));
}

export function listed(objects: readonly NamedObject[]): string {
  const labels = objects.slice(0, EXAMPLES).map(({ label }) => label);
  return labels.join(', ') + (objects.length > EXAMPLES ? ` and ${objects.length - EXAMPLES} more` : '');
}
