import { fail } from '../document/index.ts';
import type { Options } from './config-files.ts';

/** Something that Keystone knows by its id, or by its name within a domain. */
export type Reference = { readonly id: string } | { readonly name: string; readonly domain?: Reference };

/** What a token is asked for. With neither field, Keystone gives the user's default project. */
export interface Scope {
  readonly project: Reference | undefined;
  /** Log in on behalf of the user who made this trust. The trust then decides the project. */
  readonly trustId?: string | undefined;
}

/** The settings that name the project. The first that is set is the one that Keystone is told. */
export const PROJECT_OPTIONS = ['project_id', 'tenant_id', 'project_name', 'tenant_name'];

export function readScope(options: Options): Scope {
  const project = projectOf(options);
  if (project && options.trust_id) {
    fail(
      'invalid-cloud-settings',
      'The settings name both a project and a trust, which has a project of its own.',
      {
        hint: 'Take out "trust_id" (OS_TRUST_ID), or "project_name" and "project_id" (OS_PROJECT_NAME and OS_PROJECT_ID).',
      },
    );
  }
  const domain = ['domain_id', 'domain_name'].find((option) => options[option]);
  const wider = options.system_scope ? 'system_scope' : !project && !options.trust_id && domain;
  if (wider) {
    fail(
      'invalid-cloud-settings',
      `"${wider}" asks for a login outside any project, and a stack needs one.`,
      {
        hint: options.system_scope
          ? 'Take out "system_scope" (OS_SYSTEM_SCOPE), and name a project.'
          : 'Add "project_name" (OS_PROJECT_NAME). The domain of the user alone is "user_domain_name".',
      },
    );
  }
  return { project, trustId: options.trust_id };
}

function projectOf(options: Options): Reference | undefined {
  const id = options.project_id ?? options.tenant_id;
  const name = options.project_name ?? options.tenant_name;
  if (id) return { id };
  return name ? { name, domain: domainOf(options, 'project') } : undefined;
}

export function domainOf(options: Options, owner: 'user' | 'project'): Reference {
  for (const prefix of [`${owner}_domain`, 'domain', 'default_domain']) {
    const id = options[`${prefix}_id`];
    const name = options[`${prefix}_name`];
    if (id) return { id };
    if (name) return { name };
  }
  return { id: options.default_domain ?? 'default' };
}
