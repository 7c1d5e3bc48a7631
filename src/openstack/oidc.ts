import * as oidc from 'openid-client';
import { Failure, printable } from '../document/index.ts';
import { CloudError } from './error.ts';
import { noResponse, unreadable } from './faults.ts';
import type { Prompter } from './prompter.ts';
import type { OidcClient, OidcGrant, Secret } from './sign-on-settings.ts';
import type { Transport } from './transport.ts';

const TITLE = 'the identity provider';

export interface GrantTools {
  readonly transport: Transport;
  readonly prompter: Prompter;
  password(secret: Secret, who: string): Promise<string>;
  passcode(secret: Secret, who: string): Promise<string>;
}

/** Gets the token that Keystone is to be shown from an OpenID Connect provider. */
export async function requestToken(grant: OidcGrant, tools: GrantTools): Promise<string> {
  try {
    const configuration = await configure(grant.client, tools.transport);
    return (await perform(grant, configuration, tools)).access_token;
  } catch (error) {
    throw await explain(error);
  }
}

async function perform(
  grant: OidcGrant,
  configuration: oidc.Configuration,
  tools: GrantTools,
): Promise<oidc.TokenEndpointResponse> {
  const { scope } = grant.client;
  switch (grant.type) {
    case 'client_credentials':
      return oidc.clientCredentialsGrant(configuration, { scope });
    case 'password': {
      const { username, password, otp } = grant;
      const who = `${username} at ${new URL(configuration.serverMetadata().issuer).host}`;
      return oidc.genericGrantRequest(configuration, 'password', {
        scope,
        username,
        password: await tools.password(password, who),
        ...(otp && { [otp.field]: await tools.passcode(otp.code, who) }),
      });
    }
    case 'authorization_code':
      return oidc.genericGrantRequest(configuration, 'authorization_code', {
        code: grant.code,
        ...(grant.redirectUri && { redirect_uri: grant.redirectUri }),
      });
    case 'device_code':
      return waitForBrowser(configuration, scope, grant.challengeMethod, tools.prompter);
  }
}

async function waitForBrowser(
  configuration: oidc.Configuration,
  scope: string,
  challengeMethod: string | undefined,
  prompter: Prompter,
): Promise<oidc.TokenEndpointResponse> {
  const verifier = oidc.randomPKCECodeVerifier();
  const challenge = challengeMethod && {
    code_challenge_method: challengeMethod,
    code_challenge: challengeMethod === 'S256' ? await oidc.calculatePKCECodeChallenge(verifier) : verifier,
  };
  const device = await oidc.initiateDeviceAuthorization(configuration, { scope, ...challenge });
  const page = device.verification_uri_complete ?? device.verification_uri;
  prompter.say(printable(`To sign on, open ${page} and confirm the code ${device.user_code}. Waiting.`));

  const expiry = AbortSignal.timeout(device.expires_in * 1000);
  const signal = AbortSignal.any([expiry, prompter.signal ?? expiry]);
  const parameters: Record<string, string> = challenge ? { code_verifier: verifier } : {};
  return oidc.pollDeviceAuthorizationGrant(configuration, device, parameters, { signal }).catch((error) => {
    if (!signal.aborted) throw error;
    throw new CloudError('login-failed', 'The sign-on was not confirmed in a browser.', {
      hint: 'Run the command again for a new code.',
    });
  });
}

async function configure(client: OidcClient, transport: Transport): Promise<oidc.Configuration> {
  const fetch = fetchThrough(transport, client.tokenField);
  const discovered = client.discoveryEndpoint ? await discover(client.discoveryEndpoint, transport) : {};
  const tokenEndpoint = client.tokenEndpoint ?? discovered.token_endpoint;
  if (!tokenEndpoint || !URL.canParse(tokenEndpoint)) {
    throw new CloudError('login-failed', `${client.discoveryEndpoint} names no token endpoint.`, {
      hint: '"discovery_endpoint" usually ends in /.well-known/openid-configuration.',
    });
  }
  const server = {
    issuer: new URL(tokenEndpoint).origin,
    token_endpoint: tokenEndpoint,
    device_authorization_endpoint: client.deviceEndpoint ?? discovered.device_authorization_endpoint,
  } as oidc.ServerMetadata;

  const configuration = new oidc.Configuration(server, client.id, undefined, authenticationOf(client));
  configuration[oidc.customFetch] = fetch;
  // As with auth_url, the scheme is the user's choice.
  oidc.allowInsecureRequests(configuration);
  return configuration;
}

/** The setting is the document's own address, where the library would expect the issuer's. */
async function discover(url: string, transport: Transport): Promise<Partial<oidc.ServerMetadata>> {
  const call = {
    title: TITLE,
    method: 'GET',
    url,
    headers: { accept: 'application/json' },
    repeatable: true,
  };
  const { status, body } = await transport({
    service: TITLE,
    method: 'GET',
    url,
    headers: call.headers,
  }).catch((cause) => Promise.reject(noResponse(call, cause)));
  const document = status === 200 ? jsonIn(body) : undefined;
  if (!document) throw unreadable(call);
  return document;
}

/** The `openstack` client sends the secret without the form encoding of RFC 6749, and providers are set up for that. */
function authenticationOf({ id, secret }: OidcClient): oidc.ClientAuth {
  if (!secret) return oidc.None();
  return (_server, _client, _body, headers) =>
    headers.set('authorization', `Basic ${Buffer.from(`${id}:${secret}`).toString('base64')}`);
}

/** The provider is reached with the cloud's proxy, CAs and time limit. */
function fetchThrough(transport: Transport, tokenField: string): oidc.CustomFetch {
  return async (url, { method, headers, body }) => {
    const request = { service: TITLE, method, url, headers, body: body?.toString() };
    const response = await transport(request).catch((cause) =>
      Promise.reject(noResponse({ ...request, title: TITLE, repeatable: true }, cause)),
    );
    const text = withTokenForKeystone(response.body, tokenField);
    return new Response(text || null, { status: response.status, headers: response.headers });
  };
}

/**
 * Leaves an answer with one token, the one that Keystone is to be shown. Keystone judges it. The library would
 * check an ID token against the issuer, which the settings need not name.
 */
function withTokenForKeystone(body: string, tokenField: string): string {
  const answer = jsonIn(body);
  if (!answer?.access_token) return body;
  if (typeof answer[tokenField] !== 'string') {
    throw new CloudError('login-failed', `The identity provider's answer has no "${tokenField}".`, {
      hint: 'Check "access_token_type" and "openid_scope".',
    });
  }
  return JSON.stringify({ token_type: 'bearer', access_token: answer[tokenField] });
}

function jsonIn(body: string): Record<string, never> | undefined {
  try {
    return JSON.parse(body) ?? undefined;
  } catch {
    return undefined;
  }
}

async function explain(error: unknown): Promise<unknown> {
  const { cause } = error as Error;
  if (error instanceof Failure) return error;
  if (cause instanceof Failure) return cause;
  const reason = await reasonOf(error);
  return new CloudError('login-failed', `The identity provider did not sign you on: ${printable(reason)}.`, {
    hint: 'Check the user and password, "client_id" and "client_secret", and that the client may use this auth_type.',
  });
}

async function reasonOf(error: unknown): Promise<string> {
  const { cause, message } = error as Error;
  const response = error instanceof oidc.WWWAuthenticateChallengeError ? error.response : cause;
  const answer: { error?: string; error_description?: string } | undefined =
    error instanceof oidc.ResponseBodyError
      ? error
      : response instanceof Response && !response.bodyUsed
        ? jsonIn(await response.text())
        : undefined;
  if (answer?.error) return [answer.error, answer.error_description].filter(Boolean).join(', ');
  return response instanceof Response ? `it answered with HTTP ${response.status}` : message;
}
