import { fail } from '../document/index.ts';
import type { Options } from './config-files.ts';
import { domainOf, type Reference, readScope, type Scope } from './scope.ts';

/** What Keystone takes in one request, as often as it is sent. */
export type Credentials =
  | (Scope & {
      readonly method: 'password';
      readonly user: Reference;
      readonly password: string;
      /** Scope the token to this domain, which is then reported in place of the token's project. */
      readonly domain?: Reference | undefined;
    })
  | {
      readonly method: 'application_credential';
      readonly credential: { readonly id: string } | { readonly name: string; readonly user: Reference };
      readonly secret: string;
    }
  | (Scope & {
      readonly method: 'token';
      readonly token: string;
      /** A second token that authorises the validation of `token`, if `token` may not validate itself. */
      readonly checkedWith?: string;
      /** A token of the whole system is accepted too. Its project's id is then empty. */
      readonly takesSystemScope?: boolean;
      /** Keystone has just issued or confirmed it, so a refusal is about the scope. */
      readonly isJustChecked?: boolean;
    });

/** Gives a setting's value, or fails with a message that says where to put it. */
export type Require = (option: string) => string;

export function readCredentials(options: Options, required: Require): Credentials {
  switch (authTypeOf(options)) {
    case 'password':
      return {
        method: 'password',
        user: readUser(options, required),
        password: required('password'),
        ...readScope(options),
      };
    case 'token':
      return { method: 'token', token: required('token'), ...readScope(options) };
    case 'applicationcredential': {
      const scope = ['trust_id', 'system_scope'].find((option) => options[option]);
      if (scope) {
        fail(
          'invalid-cloud-settings',
          `An application credential has its own project, and cannot use "${scope}".`,
          {
            hint: `Log in with a password or a token, or take "${scope}" out.`,
          },
        );
      }
      const name = options.application_credential_id ? undefined : options.application_credential_name;
      return {
        method: 'application_credential',
        credential: name
          ? { name, user: readUser(options, required) }
          : { id: required('application_credential_id') },
        secret: required('application_credential_secret'),
      };
    }
    default:
      return fail('invalid-cloud-settings', `Logging in by "${options.auth_type}" is not supported here.`, {
        hint: 'Use a password, an application credential, or a token from "openstack token issue".',
      });
  }
}

/** The `auth_type`, less any `v3`. If there is none, the one that the other settings imply. */
export function authTypeOf(options: Options): string {
  if (options.auth_type) return options.auth_type.replace(/^v3/, '');
  if (options.application_credential_id || options.application_credential_name)
    return 'applicationcredential';
  return options.token && !options.password ? 'token' : 'password';
}

export function readUser(options: Options, required: Require): Reference {
  return options.user_id
    ? { id: options.user_id }
    : { name: required('username'), domain: domainOf(options, 'user') };
}
