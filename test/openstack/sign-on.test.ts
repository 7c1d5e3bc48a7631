import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { TokenCache } from '../../src/openstack/index.ts';
import { failureOf, fakeCloud } from './fake-cloud.ts';
import { CLIENT, identityProvider, USER } from './identity-provider.ts';

const LOGIN = 'POST /identity/v3/auth/tokens';
const MINUTE = 60_000;

function newCache() {
  const HOME = mkdtempSync(join(tmpdir(), 'hearth-tokens-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  return new TokenCache({ HOME });
}

/** Someone at the terminal, who gives these answers in turn. */
function person(...answers) {
  const asked = [];
  return { asked, askForSecret: async (label) => asked.push(label) && answers.shift(), say() {} };
}

const proofsSent = (fake) =>
  fake.sent(LOGIN).flatMap(({ body }) => (body.auth.identity.token ? [] : body.auth.identity));

describe('a missing password', () => {
  it('is asked for once, and the kept token then serves any project until it is old', async () => {
    const [fake, tokenCache, prompter] = [await fakeCloud(), newCache(), person('typed', 'again')];
    const command = (env = {}) => fake.connect({ OS_PASSWORD: '', ...env }, { prompter, tokenCache });
    await command();
    await command({ OS_PROJECT_NAME: 'other' });
    expect(prompter.asked).toEqual([`Password for ann at ${new URL(fake.url).host}`]);
    expect(fake.sent(LOGIN).at(-1).body.auth.scope.project.name).toBe('other');

    const [file] = readdirSync(tokenCache.folder).map((name) => join(tokenCache.folder, name));
    expect([statSync(tokenCache.folder).mode & 0o777, statSync(file).mode & 0o777]).toEqual([0o700, 0o600]);
    expect(readFileSync(file, 'utf8')).not.toContain('typed');

    fake.time += 50 * MINUTE;
    await command();
    expect(proofsSent(fake).map(({ password }) => password.user.password)).toEqual(['typed', 'again']);
  });

  it.each([
    ['is for another user', () => ({ OS_USERNAME: 'bob' })],
    ['was revoked', (fake) => fake.on('GET /identity/v3/auth/tokens', [404, {}])],
    ['is damaged', (_, { folder }) => writeFileSync(join(folder, readdirSync(folder)[0]), '{')],
  ])('is asked for again if the kept token %s', async (_, change) => {
    const [fake, tokenCache, prompter] = [await fakeCloud(), newCache(), person('a', 'b')];
    await fake.connect({ OS_PASSWORD: '' }, { prompter, tokenCache });
    await fake.connect({ OS_PASSWORD: '', ...change(fake, tokenCache) }, { prompter, tokenCache });
    expect(prompter.asked).toHaveLength(2);
  });

  it('is an error where there is nobody to ask', async () => {
    const fake = await fakeCloud();
    expect((await failureOf(fake.connect({ OS_PASSWORD: '' }))).message).toBe('OS_PASSWORD is not set.');
    expect(fake.logins).toBe(0);
  });
});

it('keeps no token where the settings hold all that a login needs', async () => {
  const [fake, tokenCache] = [await fakeCloud(), newCache()];
  await fake.connect({}, { tokenCache });
  expect(statSync(tokenCache.folder, { throwIfNoEntry: false })).toBeUndefined();
});

it('asks only for a new passcode when a run outlasts its token', async () => {
  const [fake, prompter] = [await fakeCloud(), person('typed', '222 222')];
  fake.on('GET /compute/v2.1/limits', [200, {}]);
  const env = { OS_AUTH_TYPE: 'v3multifactor', OS_AUTH_METHODS: 'v3password, v3totp', OS_PASSWORD: '' };
  const { compute } = await fake.connect({ ...env, OS_PASSCODE: '011111' }, { prompter });
  fake.time += 59 * MINUTE;
  await compute.get(['limits']);
  expect(proofsSent(fake).map(({ password, totp }) => [password.user.password, totp.user.passcode])).toEqual([
    ['typed', '011111'],
    ['typed', '222222'],
  ]);

  fake.time += 59 * MINUTE;
  expect((await failureOf(compute.get(['limits']))).message).toContain('needs a new passcode');
});

describe('OpenID Connect', () => {
  async function federation() {
    const [fake, provider] = [await fakeCloud(), await identityProvider()];
    const subjects = [];
    const token = { issued_at: '2030-01-01T00:00:00Z', expires_at: '2030-01-01T01:00:00Z' };
    fake.on(
      'POST /identity/v3/OS-FEDERATION/identity_providers/sso/protocols/openid/auth',
      async ({ headers }) => {
        const subject = await provider.subjectOf(headers.authorization);
        subjects.push(subject);
        return subject ? [201, { token }, { 'x-subject-token': 'unscoped' }] : [401, {}];
      },
    );
    const settings = {
      OS_IDENTITY_PROVIDER: 'sso',
      OS_PROTOCOL: 'openid',
      OS_DISCOVERY_ENDPOINT: provider.discovery,
    };
    const connect = (type, env = {}, options = {}) =>
      fake.connect({ ...settings, ...CLIENT, ...USER, OS_AUTH_TYPE: `v3oidc${type}`, ...env }, options);
    return { fake, provider, subjects, connect };
  }

  it('signs on by each grant that needs no browser, and logs no secret', async () => {
    const { fake, provider, subjects, connect } = await federation();
    const lines = [];
    const options = { debug: (line) => lines.push(line) };
    const tokenOnly = { OS_DISCOVERY_ENDPOINT: '', OS_ACCESS_TOKEN_ENDPOINT: `${provider.url}/token` };
    await connect('password', {}, options);
    await connect('password', { OS_IDP_OTP_KEY: 'otp' }, { prompter: person('123456') });
    await connect('clientcredentials', {}, options);
    const accessToken = await provider.accessToken();
    await connect('accesstoken', { OS_ACCESS_TOKEN: accessToken }, options);
    await connect('authcode', { ...tokenOnly, ...(await provider.authorizationCode()) }, options);

    expect(subjects).toEqual(['zoe', 'zoe', 'cli', 'zoe', 'zoe']);
    expect(fake.sent(LOGIN).at(-1).body.auth).toMatchObject({
      identity: { token: { id: 'unscoped' } },
      scope: { project: { name: 'web' } },
    });
    expect(lines.join('\n')).not.toMatch(new RegExp(`sesame|sorts|${accessToken}|token":"\\w`));
  });

  it('shows Keystone the ID token if the settings say so', async () => {
    const { fake, provider, connect } = await federation();
    await failureOf(
      connect('authcode', { ...(await provider.authorizationCode()), OS_ACCESS_TOKEN_TYPE: 'id_token' }),
    );
    const [, claims] = fake.requests.at(-1).headers.authorization.split('.');
    expect(JSON.parse(Buffer.from(claims, 'base64url'))).toMatchObject({ sub: 'zoe', aud: 'cli' });
  });

  it('sends a person to the browser once', async () => {
    const { provider, subjects, connect } = await federation();
    const options = { tokenCache: newCache(), prompter: { say: (line) => provider.answerDevice(line) } };
    const env = { OS_CLIENT_ID: 'public', OS_CLIENT_SECRET: '', OS_CODE_CHALLENGE_METHOD: 'S256' };
    await Promise.all([connect('deviceauthz', env, options), connect('deviceauthz', env, options)]);
    expect(subjects).toEqual(['zoe']);
  });

  it('says who refused what', async () => {
    const { provider, connect } = await federation();
    const messageOf = async (...given) => (await failureOf(connect(...given))).message;
    const denial = { prompter: { say: (line) => provider.answerDevice(line, 'access_denied') } };
    const stopped = { prompter: { say() {}, signal: AbortSignal.abort() } };

    expect(await messageOf('password', { OS_PASSWORD: 'x' })).toContain('did not sign you on: invalid_grant');
    expect(await messageOf('password', { OS_CLIENT_SECRET: 'x' })).toContain('invalid_client');
    expect(await messageOf('password', { OS_DISCOVERY_ENDPOINT: provider.url })).toContain('is not one that');
    expect(await messageOf('password', { OS_ACCESS_TOKEN_TYPE: 'id_token' })).toContain('has no "id_token"');
    expect(await messageOf('accesstoken', { OS_ACCESS_TOKEN: 'x' })).toContain('Keystone did not accept');
    expect(await messageOf('deviceauthz', {}, denial)).toContain('access_denied');
    expect(await messageOf('deviceauthz', {}, stopped)).toContain('not confirmed');
  });
});
