import { type Dict, isDict, type Value } from '../../document/index.ts';

/** Any request to Neutron can name the project that is to own the object, directly or through `value_specs`. */
export function namedProjects(properties: Dict): Value[] {
  return [properties, properties.get('value_specs') ?? null]
    .filter(isDict)
    .flatMap((fields) => [fields.get('tenant_id') ?? null, fields.get('project_id') ?? null])
    .filter(Boolean);
}
