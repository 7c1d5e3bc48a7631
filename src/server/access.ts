import { fail } from '../document/index.ts';
import { hasRole, type Role } from './callers.ts';
import type { Call, UserCall } from './route.ts';

/** Lets the call through if its token has `role` in the project that its path names. */
export async function authorise(call: Call, role: Role): Promise<UserCall> {
  const token = call.headers['x-auth-token'];
  if (typeof token !== 'string' || token === '') fail('unauthenticated', 'The request has no X-Auth-Token.');
  const caller = await call.service.callers.identify(token);
  Object.assign(call.logged ?? {}, { userId: caller.token.user.id, projectId: caller.token.project.id });
  const { project = caller.token.project.id } = call.params;
  if (project !== caller.token.project.id && !hasRole(caller, 'admin'))
    fail('forbidden', 'The token is for another project.');
  if (!hasRole(caller, role)) fail('forbidden', `This needs the role "${role}".`);
  return { ...call, caller, session: call.service.session(caller.cloud, call.claim) };
}
