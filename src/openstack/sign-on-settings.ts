import { fail } from '../document/index.ts';
import { listIn, type Options, webAddress } from './config-files.ts';
import { authTypeOf, type Credentials, type Require, readUser } from './credentials.ts';
import { type Reference, readScope, type Scope } from './scope.ts';

/** A secret that the settings may leave for the user to type. */
export interface Secret {
  readonly value: string | undefined;
  /** Fails with a message that says where to set it, for when there is nobody to ask. */
  refuse(): never;
}

/** What Keystone itself checks: a password, a one-time passcode, or both. */
export interface Factors {
  readonly method: 'factors';
  readonly user: Reference;
  readonly password?: Secret | undefined;
  readonly passcode?: Secret | undefined;
}

/** The client of an OpenID Connect provider. An endpoint given here wins over the discovery document's. */
export interface OidcClient {
  readonly id: string;
  readonly secret: string | undefined;
  readonly discoveryEndpoint: string | undefined;
  readonly tokenEndpoint: string | undefined;
  readonly deviceEndpoint: string | undefined;
  readonly scope: string;
  /** The field of the provider's answer that Keystone is to be shown. */
  readonly tokenField: string;
}

export type OidcGrant = { readonly client: OidcClient } & (
  | { readonly type: 'client_credentials' }
  | {
      readonly type: 'password';
      readonly username: string;
      readonly password: Secret;
      /** A one-time code, and the form field in which the provider takes it. */
      readonly otp: { readonly field: string; readonly code: Secret } | undefined;
    }
  | { readonly type: 'authorization_code'; readonly code: string; readonly redirectUri: string | undefined }
  | { readonly type: 'device_code'; readonly challengeMethod: string | undefined }
);

/** An identity provider vouches for the user. */
export interface Federation {
  readonly method: 'oidc';
  readonly identityProvider: string;
  readonly protocol: string;
  readonly grant: OidcGrant | { readonly type: 'access_token'; readonly token: string };
}

/** A login that involves a person or an identity provider. It gives a token, which is then traded for the scope. */
export type SignOn = (Factors | Federation) & { readonly scope: Scope };

export function isSignOn(login: Credentials | SignOn): login is SignOn {
  return login.method === 'factors' || login.method === 'oidc';
}

/** `undefined` if the settings describe plain `Credentials`. */
export function readSignOn(options: Options, required: Require): SignOn | undefined {
  const proof = readFactors(options, required) ?? readFederation(options, required);
  return proof && { ...proof, scope: readScope(options) };
}

function readFactors(options: Options, required: Require): Factors | undefined {
  const type = authTypeOf(options);
  const needsPerson = ['multifactor', 'totp'].includes(type) || (type === 'password' && !options.password);
  if (!needsPerson) return undefined;

  const methods = type === 'multifactor' ? listIn(required('auth_methods')) : [`v3${type}`];
  const unknown = methods.find((method) => method !== 'v3password' && method !== 'v3totp');
  if (unknown) {
    fail('invalid-cloud-settings', `"${unknown}" is not supported in "auth_methods".`, {
      hint: 'Use v3password and v3totp.',
    });
  }
  return {
    method: 'factors',
    user: readUser(options, required),
    password: methods.includes('v3password') ? secretIn(options, 'password', required) : undefined,
    passcode: methods.includes('v3totp') ? secretIn(options, 'passcode', required) : undefined,
  };
}

function readFederation(options: Options, required: Require): Federation | undefined {
  const grant = readGrant(options, required);
  return (
    grant && {
      method: 'oidc',
      identityProvider: required('identity_provider'),
      protocol: required('protocol'),
      grant,
    }
  );
}

function readGrant(options: Options, required: Require): Federation['grant'] | undefined {
  switch (authTypeOf(options)) {
    case 'oidcaccesstoken':
      return { type: 'access_token', token: required('access_token') };
    case 'oidcclientcredentials':
      return { type: 'client_credentials', client: readClient(options, required) };
    case 'oidcpassword': {
      const field = options.idp_otp_key;
      return {
        type: 'password',
        client: readClient(options, required),
        username: required('username'),
        password: secretIn(options, 'password', required),
        otp: field ? { field, code: secretIn(options, 'passcode', required) } : undefined,
      };
    }
    case 'oidcauthcode':
      return {
        type: 'authorization_code',
        client: readClient(options, required),
        code: required('code'),
        redirectUri: options.redirect_uri,
      };
    case 'oidcdeviceauthz': {
      const challengeMethod = options.code_challenge_method;
      if (challengeMethod && !['S256', 'plain'].includes(challengeMethod))
        fail('invalid-cloud-settings', 'The setting "code_challenge_method" must be S256 or plain.');
      if (!options.device_authorization_endpoint) required('discovery_endpoint');
      return { type: 'device_code', client: readClient(options, required), challengeMethod };
    }
    default:
      return undefined;
  }
}

function readClient(options: Options, required: Require): OidcClient {
  const endpoint = (option: string): string | undefined =>
    options[option] && webAddress(option, options[option]).href;
  if (!options.access_token_endpoint) required('discovery_endpoint');
  return {
    id: required('client_id'),
    secret: options.client_secret,
    discoveryEndpoint: endpoint('discovery_endpoint'),
    tokenEndpoint: endpoint('access_token_endpoint'),
    deviceEndpoint: endpoint('device_authorization_endpoint'),
    scope: options.openid_scope ?? options.scope ?? 'openid profile',
    tokenField: options.access_token_type ?? 'access_token',
  };
}

function secretIn(options: Options, option: string, required: Require): Secret {
  return { value: options[option], refuse: () => required(option) as never };
}
