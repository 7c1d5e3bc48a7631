import { fail } from '../../document/index.ts';
import type { Token } from '../../openstack/index.ts';
import { isAdminOnly } from '../../resources/index.ts';
import type { AccessPolicy } from './access-policy.ts';
import type { PolicyCredentials, Target } from './check.ts';
import { type RuleName, TYPE_RULE } from './defaults.ts';

/** What the policy allows the holder of one token to do. */
export class Rights {
  /** An administrator reaches the stacks of every project. */
  readonly isAdmin: boolean;
  readonly #credentials: PolicyCredentials;
  #seesSecrets: boolean | undefined;

  /** @param projectId The project that a system-scoped token asks about. Any other token is judged in its own. */
  constructor(
    private readonly policy: AccessPolicy,
    private readonly token: Token,
    private readonly projectId = token.project.id,
  ) {
    this.#credentials = credentialsOf(token);
    this.isAdmin = this.#passes('context_is_admin', {});
    this.#credentials = { ...this.#credentials, is_admin: this.isAdmin };
  }

  get seesSecrets(): boolean {
    this.#seesSecrets ??= this.allows('hearth:show_secrets');
    return this.#seesSecrets;
  }

  allows(rule: RuleName): boolean {
    return this.#passes(rule, {
      project_id: this.token.isSystemScoped ? this.projectId : this.token.project.id,
    });
  }

  require(rule: RuleName): void {
    if (!this.allows(rule)) fail('forbidden', `You are not authorized to use ${rule}.`);
  }

  /** Both the type's own rule and its family's must pass, where there are such. */
  mayUse(type: string): boolean {
    const family = type.replace(/(^|::)[^:]*$/, '$1*');
    return [type, family].every((name) => {
      if (this.policy.has(TYPE_RULE + name)) return this.#passes(TYPE_RULE + name, {});
      // Keystone's types are restricted as a family, so one rule can open them all.
      const isRestricted = name === (isAdminOnly(family) ? family : type) && isAdminOnly(type);
      return !isRestricted || this.#passes('project_admin', {});
    });
  }

  requireType(type: string): void {
    if (!this.mayUse(type)) fail('forbidden', `You are not authorized to use ${type}.`);
  }

  /** A rule such as `role:member` was written for projects, and must not open every project to a system token. */
  #passes(rule: string, target: Target): boolean {
    if (this.token.isSystemScoped && !this.#namesSystemScope(rule)) return false;
    return this.policy.allows(rule, this.#credentials, target);
  }

  #namesSystemScope(rule: string): boolean {
    return this.policy
      .checksBehind(rule)
      .some((check) => check.kind === 'credential' && /^system(_scope)?$/.test(check.path.join('.')));
  }
}

function credentialsOf({ user, project, roles, isSystemScoped, body }: Token): PolicyCredentials {
  const projectId = isSystemScoped ? null : project.id;
  return {
    roles,
    user_id: user.id,
    user: user.id,
    user_domain_id: user.domain?.id ?? null,
    project_id: projectId,
    tenant: projectId,
    project_domain_id: project.domain?.id ?? null,
    domain_id: null,
    system_scope: isSystemScoped ? 'all' : null,
    ...(isSystemScoped && { system: 'all' }),
    // Keystone leaves this out unless it has an admin project, and every project then counts as that.
    is_admin_project: body.is_admin_project ?? true,
    is_admin: null,
    auth_token_info: { token: body },
  };
}
