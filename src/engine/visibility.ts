import { type Identity, isAdmin } from '../openstack/index.ts';
import { isAdminOnly } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { isExternal } from '../state/index.ts';
import { objectTypeOf } from '../tree/index.ts';

/**
 * Whether the cloud may answer this login with 404 for an object that exists. A member gets 404 for much that
 * an administrator makes, such as a private flavor or a network in another project.
 */
export function mayBeHidden(record: ResourceRecord, identity: Identity): boolean {
  if (isAdmin(identity) || isExternal(record)) return false;
  const projects = objectTypeOf(record)?.namedProjects?.(record.properties) ?? [];
  return isAdminOnly(record.type) || projects.some((project) => project !== identity.projectId);
}
