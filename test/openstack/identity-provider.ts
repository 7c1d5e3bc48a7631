import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider, { errors } from 'oidc-provider';
import { listen } from './fake-cloud.ts';

export const CLIENT = { OS_CLIENT_ID: 'cli', OS_CLIENT_SECRET: 'a-secret_of.sorts' };
export const USER = { OS_USERNAME: 'zoë', OS_PASSWORD: 'open & sesame' };

const REDIRECT_URI = 'http://127.0.0.1/done';
const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';

/** A real OpenID Connect provider on loopback, with one user, whose browser the test plays. */
export async function identityProvider() {
  const server = createServer();
  const url = `http://127.0.0.1:${await listen(server)}`;
  const provider = new Provider(url, {
    clients: [
      {
        client_id: CLIENT.OS_CLIENT_ID,
        client_secret: CLIENT.OS_CLIENT_SECRET,
        grant_types: ['password', 'client_credentials', 'authorization_code', DEVICE_GRANT],
        redirect_uris: [REDIRECT_URI],
      },
      {
        client_id: 'public',
        token_endpoint_auth_method: 'none',
        grant_types: [DEVICE_GRANT],
        response_types: [],
      },
    ],
    claims: { openid: ['sub'], profile: ['name'] },
    features: {
      clientCredentials: { enabled: true },
      deviceFlow: { enabled: true },
      devInteractions: { enabled: false },
    },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: { AccessToken: 600, ClientCredentials: 600, DeviceCode: 600, Grant: 600, IdToken: 600 },
  });

  const consent = async (clientId) => {
    const [accountId, scope] = ['zoe', 'openid profile'];
    const grant = new provider.Grant({ accountId, clientId });
    grant.addOIDCScope(scope);
    return { accountId, clientId, scope, grantId: await grant.save() };
  };
  const accessToken = async () => new provider.AccessToken(await consent(CLIENT.OS_CLIENT_ID)).save();

  provider.registerGrantType(
    'password',
    async (context) => {
      const { username, password, otp = '123456' } = context.oidc.params;
      if (username !== USER.OS_USERNAME || password !== USER.OS_PASSWORD || otp !== '123456')
        throw new errors.InvalidGrant('wrong password');
      context.body = { access_token: await accessToken(), token_type: 'Bearer' };
    },
    ['username', 'password', 'otp', 'scope'],
  );
  // The stock client requires an interval, which the standard leaves optional. That of 2025.1 also fails
  // when it is told that the authorization is pending, so its poll is held until there is an answer.
  let deviceAnswered: Promise<unknown> | undefined;
  provider.use(async (context, next) => {
    if (context.get('user-agent').includes('keystoneauth')) await deviceAnswered;
    await next();
    if (!context.body?.device_code) return;
    context.body.interval = 1;
    deviceAnswered = once(provider, 'test.device_answered');
  });
  server.on('request', provider.callback());

  return {
    url,
    discovery: `${url}/.well-known/openid-configuration`,
    accessToken,
    async authorizationCode() {
      const details = { ...(await consent(CLIENT.OS_CLIENT_ID)), redirectUri: REDIRECT_URI };
      return { OS_CODE: await new provider.AuthorizationCode(details).save(), OS_REDIRECT_URI: REDIRECT_URI };
    },
    /** Confirms, or with `error` denies, the device whose code a message shows. */
    async answerDevice(message, error = undefined) {
      const [userCode] = /[A-Z]{4}-[A-Z]{4}/.exec(message);
      const code = await provider.DeviceCode.findByUserCode(userCode.replace('-', ''));
      await Object.assign(code, error ? { error } : await consent(code.clientId)).save();
      provider.emit('test.device_answered');
    },
    /** Whom an `Authorization` header stands for, as the web server in front of Keystone finds out. */
    async subjectOf(authorization = '') {
      const token = authorization.replace('Bearer ', '');
      const found =
        (await provider.AccessToken.find(token)) ?? (await provider.ClientCredentials.find(token));
      return found?.accountId ?? found?.clientId;
    },
  };
}
