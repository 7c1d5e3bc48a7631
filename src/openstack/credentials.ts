import { fail } from '../document/index.ts';
import type { Options } from './config-files.ts';

/** Something that Keystone knows by its id, or by its name within a domain. */
export type Reference = { readonly id: string } | { readonly name: string; readonly domain?: Reference };

export type Credentials =
  | {
      readonly method: 'password';
      readonly user: Reference;
      readonly password: string;
      readonly project: Reference | undefined;
      /** Log in on behalf of the user who made this trust. The trust then decides the project. */
      readonly trustId?: string | undefined;
      /** Scope the token to this domain, which is then reported in place of the token's project. */
      readonly domain?: Reference | undefined;
    }
  | {
      readonly method: 'application_credential';
      readonly credential: { readonly id: string } | { readonly name: string; readonly user: Reference };
      readonly secret: string;
    }
  | {
      readonly method: 'token';
      readonly token: string;
      readonly project: Reference | undefined;
      readonly trustId?: string | undefined;
      /** A second token that authorises the validation of `token`, if `token` may not validate itself. */
      readonly checkedWith?: string;
    };

/** Gives a setting's value, or fails with a message that says where to put it. */
export type Require = (option: string) => string;

export function readCredentials(options: Options, required: Require): Credentials {
  const user = (): Reference =>
    options.user_id
      ? { id: options.user_id }
      : { name: required('username'), domain: domainOf(options, 'user') };
  const type = options.auth_type ?? impliedType(options);

  switch (type.replace(/^v3/, '')) {
    case 'password':
      return {
        method: 'password',
        user: user(),
        password: required('password'),
        ...scopeOf(options),
      };
    case 'token':
      return { method: 'token', token: required('token'), ...scopeOf(options) };
    case 'applicationcredential': {
      if (options.trust_id) {
        fail('invalid-cloud-settings', 'An application credential cannot use the trust in "trust_id".', {
          hint: 'Log in as the trustee with a password or a token, or take "trust_id" out.',
        });
      }
      const name = options.application_credential_id ? undefined : options.application_credential_name;
      return {
        method: 'application_credential',
        credential: name ? { name, user: user() } : { id: required('application_credential_id') },
        secret: required('application_credential_secret'),
      };
    }
    default:
      return fail('invalid-cloud-settings', `Logging in by "${type}" is not supported.`, {
        hint: 'Use a password, an application credential, or a token from "openstack token issue".',
      });
  }
}

function impliedType(options: Options): string {
  if (options.application_credential_id || options.application_credential_name)
    return 'applicationcredential';
  return options.token && !options.password ? 'token' : 'password';
}

function scopeOf(options: Options): { project: Reference | undefined; trustId: string | undefined } {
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
  return { project, trustId: options.trust_id };
}

function projectOf(options: Options): Reference | undefined {
  const id = options.project_id ?? options.tenant_id;
  const name = options.project_name ?? options.tenant_name;
  if (id) return { id };
  return name ? { name, domain: domainOf(options, 'project') } : undefined;
}

function domainOf(options: Options, owner: 'user' | 'project'): Reference {
  for (const prefix of [`${owner}_domain`, 'domain', 'default_domain']) {
    const id = options[`${prefix}_id`];
    const name = options[`${prefix}_name`];
    if (id) return { id };
    if (name) return { name };
  }
  return { id: options.default_domain ?? 'default' };
}
