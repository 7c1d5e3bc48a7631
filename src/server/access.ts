import { fail } from '../document/index.ts';
import type { Cloud } from '../openstack/index.ts';
import type { RuleName } from './policy/defaults.ts';
import { Rights } from './policy/rights.ts';
import type { Call, UserCall } from './route.ts';

/**
 * Lets the call through if its token reaches the project that its path names, and passes the policy's rule.
 * @param rule A function, if the rule depends on the request. It is called only for a valid token.
 */
export async function authorise(call: Call, rule: RuleName | (() => RuleName)): Promise<UserCall> {
  const { service, headers, params, logged = {} } = call;
  const tokenId = headers['x-auth-token'];
  if (typeof tokenId !== 'string' || tokenId === '')
    fail('unauthenticated', 'The request has no X-Auth-Token.');
  const caller = await service.callers.identify(tokenId);
  const { token } = caller;
  const { user, trustId } = token;
  Object.assign(logged, { userId: user.id, userName: user.name, projectId: token.project.id, trustId });
  const action = typeof rule === 'string' ? rule : rule();
  logged.action = action;

  const { project = token.project.id } = params;
  const rights = new Rights(service.policy, token, project);
  if (project !== token.project.id && !rights.isAdmin && !token.isSystemScoped)
    fail('forbidden', 'The token is for another project.');
  rights.require(action);

  const cloud = token.isSystemScoped ? inProject(caller.cloud, project) : caller.cloud;
  const session = service.session({ token, cloud }, call.claim, await service.projectKeyOf(cloud));
  return { ...call, caller, rights, session };
}

/**
 * The same login, with another project as the one that it acts on. An administrator reads that project's
 * objects with their own token.
 */
export function inProject(cloud: Cloud, projectId: string): Cloud {
  return { ...cloud, identity: { ...cloud.identity, projectId } };
}
