import { fail } from '../document/index.ts';
import type { Service } from './cloud.ts';
import { type Credentials, readCredentials } from './credentials.ts';

/** The orchestration services of other regions, and of other people's logins. */
export interface Remotes {
  /** One that is not in the catalog. The URL may leave out the version and the project. */
  heatAt(url: string): Service;
  /** The login's own, for a question that can go unanswered: a request is sent once, and soon given up. */
  readonly heatIfAvailable: Service;
  /** The regions in which the catalog has one. */
  readonly regions: readonly string[];
  /**
   * @param region By default, the login's own.
   * @param secretId A Barbican secret that holds another login, in the form that Heat reads.
   */
  orchestration(region: string | undefined, secretId: string | undefined): Promise<Service>;
}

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
