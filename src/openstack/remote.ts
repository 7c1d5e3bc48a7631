import { fail } from '../document/index.ts';
import type { Service } from './cloud.ts';
import { type Credentials, readCredentials } from './credentials.ts';

export interface RemoteLogin {
  readonly authUrl: string;
  readonly credentials: Credentials;
}

/** The secret is `{"auth_type": …, "auth": {…}}`, with the options of `clouds.yaml`. No message may quote it. */
export async function readRemoteLogin(barbican: Service, secretId: string): Promise<RemoteLogin> {
  const payload = await barbican.get<{ auth_type?: string; auth?: object } | null>(
    ['secrets', secretId, 'payload'],
    { accept: '*/*' },
  );
  const given = Object.entries({ ...payload?.auth, auth_type: payload?.auth_type });
  const options = Object.fromEntries(given.filter(([, value]) => typeof value === 'string')) as Record<
    string,
    string
  >;
  const required = (option: string): string =>
    options[option] ||
    fail('invalid-cloud-settings', `The login in the secret ${secretId} has no "${option}" under "auth".`);
  const authUrl = required('auth_url').replace(/\/+$/, '');
  if (!URL.canParse(authUrl))
    fail('invalid-cloud-settings', `The "auth_url" in the secret ${secretId} is not a URL.`);
  return { authUrl, credentials: readCredentials(options, required) };
}
