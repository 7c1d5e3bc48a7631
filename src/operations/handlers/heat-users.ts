import { type StackDomain, unlessMissing } from '../../openstack/index.ts';

interface DomainUser {
  readonly id: string;
  readonly default_project_id?: string;
}

/** Deletes a project that Heat made for a stack's guests, with its users. Keystone deletes their key pairs. */
export async function deleteHeatUserProject(
  { id: domain_id, keystone }: StackDomain,
  projectId: string,
): Promise<void> {
  // Only the stack domain is searched, since a Heat that has none puts its users in the tenant's own project.
  const inDomain = <T>(kind: string): Promise<T[]> =>
    keystone.list<T>([kind], kind, { query: { domain_id } });
  if (!(await inDomain<{ id: string }>('projects')).some(({ id }) => id === projectId)) return;
  for (const { id, default_project_id } of await inDomain<DomainUser>('users')) {
    if (default_project_id === projectId) await unlessMissing(keystone.delete(['users', id]));
  }
  await unlessMissing(keystone.delete(['projects', projectId]));
}
