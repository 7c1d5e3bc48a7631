import { isDict } from '../document/index.ts';
import { type Identity, isAdmin } from '../openstack/index.ts';
import { isAdminOnly } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { isExternal } from '../state/index.ts';

/**
 * Whether the cloud may answer this login with 404 for an object that is there. A member is told so of
 * much that an administrator makes, such as a private flavor or a network in another project.
 */
export function mayBeHidden(record: ResourceRecord, identity: Identity): boolean {
  if (isAdmin(identity) || isExternal(record)) return false;
  return isAdminOnly(record.type) || namedProjects(record).some((project) => project !== identity.projectId);
}

function namedProjects({ type, properties }: ResourceRecord): unknown[] {
  if (!type.startsWith('OS::Neutron::')) return [];
  return [properties, properties.get('value_specs') ?? null]
    .filter(isDict)
    .flatMap((fields) => [fields.get('tenant_id'), fields.get('project_id')])
    .filter(Boolean);
}
