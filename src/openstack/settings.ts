import { didYouMean, fail } from '../document/index.ts';
import { ConfigFiles, type Environment, type Options } from './config-files.ts';
import { type Credentials, type Require, readCredentials } from './credentials.ts';

/** All that is needed to reach one project of one cloud. */
export interface CloudSettings {
  /** The cloud's name in clouds.yaml, if the settings came from there. */
  readonly name?: string | undefined;
  readonly authUrl: string;
  readonly credentials: Credentials;
  readonly region?: string | undefined;
  /** Regions to use in place of `region`, by service type. */
  readonly serviceRegions?: Readonly<Record<string, string>>;
  readonly interface: string;
  /** URLs to use in place of the catalog's, by service type. */
  readonly endpoints: Readonly<Record<string, string>>;
  readonly connection: ConnectionSettings;
  /**
   * Whether a remote stack may log in to another cloud's Keystone. `hearth serve` leaves this off, because
   * its users could otherwise make it call any address.
   */
  readonly reachesOtherClouds?: boolean;
}

/** The settings that locate a cloud, without any user's credentials. */
export type ConnectorSettings = Omit<CloudSettings, 'name' | 'credentials'>;

export interface ConnectionSettings {
  readonly timeoutSeconds: number;
  readonly insecure?: boolean;
  readonly caFile?: string | undefined;
  readonly certificateFile?: string | undefined;
  readonly keyFile?: string | undefined;
  readonly httpProxy?: string | undefined;
  readonly httpsProxy?: string | undefined;
  readonly noProxy?: string | undefined;
}

const DEFAULT_TIMEOUT_SECONDS = 120;

/** The settings that `OS_*` variables may add to a named cloud. More could mix two clouds' users and projects. */
const FILLED_FROM_ENVIRONMENT = ['password', 'application_credential_secret', 'cacert', 'cert', 'key'];

/** The settings of the cloud that `cloud` or `OS_CLOUD` names, or else those in the `OS_*` variables. */
export function readCloudSettings({
  cloud,
  env,
}: {
  readonly cloud?: string | undefined;
  readonly env: Environment;
}): CloudSettings {
  const variables = optionsIn(env);
  const wanted = cloud || variables.cloud;
  if (!wanted && variables.auth_url) return settingsFrom(variables, env, undefined);

  const files = new ConfigFiles(env);
  const name = chooseCloud(files, wanted);
  const filled = Object.entries(variables).filter(([option]) => FILLED_FROM_ENVIRONMENT.includes(option));
  return settingsFrom(
    { ...Object.fromEntries(filled), ...files.options(name, variables.region_name) },
    env,
    name,
  );
}

/** The settings for a password login whose user and project are in the default domain. */
export function passwordSettings(login: {
  readonly authUrl: string;
  readonly username: string;
  readonly password: string;
  readonly project: string;
}): CloudSettings {
  const { authUrl, username, password, project } = login;
  return settingsFrom({ auth_url: authUrl, username, password, project_name: project }, {}, undefined);
}

function optionsIn(env: Environment): Options {
  const options: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (name.startsWith('OS_') && value) options[name.slice('OS_'.length).toLowerCase()] = value;
  }
  return options;
}

function chooseCloud({ cloudNames, path }: ConfigFiles, wanted: string | undefined): string {
  const name = wanted ?? (cloudNames.length === 1 ? cloudNames[0] : undefined);
  if (name !== undefined && cloudNames.includes(name)) return name;

  const choice = cloudNames.length > 0 ? `Pass --os-cloud with one of: ${cloudNames.join(', ')}.` : undefined;
  if (name === undefined) {
    return fail('missing-cloud-settings', 'No cloud is chosen: neither OS_CLOUD nor OS_AUTH_URL is set.', {
      hint:
        choice ?? 'Source your openrc file, or set up clouds.yaml. To try without a cloud, pass --sandbox.',
    });
  }
  const where = path ? ` in ${path}` : ', because no clouds.yaml was found';
  return fail('unknown-cloud', `There is no cloud "${name}"${where}.`, {
    hint:
      didYouMean(name, cloudNames) ??
      choice ??
      'Describe it in ~/.config/openstack/clouds.yaml, or name that file in OS_CLIENT_CONFIG_FILE.',
  });
}

function settingsFrom(options: Options, env: Environment, name: string | undefined): CloudSettings {
  const required: Require = (option) => options[option] || reportMissing(option, name);
  return {
    name,
    authUrl: webAddress('auth_url', required('auth_url')),
    credentials: readCredentials(options, required),
    region: options.region_name,
    serviceRegions: byService(options, '_region_name', required),
    interface: (options.interface ?? options.endpoint_type ?? 'public').replace(/URL$/, ''),
    endpoints: byService(options, '_endpoint_override', (option) => webAddress(option, required(option))),
    connection: connectionFrom(options, env),
  };
}

/** Collects the settings named `<service type><suffix>`, keyed by service type. */
function byService(
  options: Options,
  suffix: string,
  read: (option: string) => string,
): Record<string, string> {
  const entries = Object.keys(options)
    .filter((option) => option.endsWith(suffix))
    .map((option) => [option.slice(0, -suffix.length).replaceAll('_', '-'), read(option)]);
  return Object.fromEntries(entries);
}

function reportMissing(option: string, cloud: string | undefined): never {
  if (cloud === undefined) {
    return fail('missing-cloud-settings', `OS_${option.toUpperCase()} is not set.`, {
      hint: 'Source your openrc file, or choose a cloud from clouds.yaml with --os-cloud.',
    });
  }
  return fail('missing-cloud-settings', `The cloud "${cloud}" has no "${option}".`, {
    hint: 'Add it under "auth" in clouds.yaml or secure.yaml.',
  });
}

function webAddress(option: string, text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    return fail('invalid-cloud-settings', `The setting "${option}" is not a URL.`, {
      hint: 'Write it in full, such as https://cloud.example.org:5000/v3.',
    });
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

function connectionFrom(options: Options, env: Environment): ConnectionSettings {
  const timeoutSeconds = Number(options.api_timeout ?? options.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(timeoutSeconds > 0 && Number.isFinite(timeoutSeconds))) {
    fail('invalid-cloud-settings', 'The setting "api_timeout" must be a number of seconds above zero.');
  }
  return {
    timeoutSeconds,
    insecure:
      /^(true|yes|on|1)$/i.test(options.insecure ?? '') || /^(false|no|off|0)$/i.test(options.verify ?? ''),
    caFile: options.cacert,
    certificateFile: options.cert,
    keyFile: options.key,
    httpProxy: env.http_proxy ?? env.HTTP_PROXY,
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY,
    noProxy: env.no_proxy ?? env.NO_PROXY,
  };
}
