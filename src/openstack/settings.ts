import { didYouMean, fail } from '../document/index.ts';
import {
  ConfigFiles,
  type Environment,
  listIn,
  type Options,
  optionName,
  webAddress,
} from './config-files.ts';
import { type ConnectionSettings, readConnectionSettings } from './connection-settings.ts';
import { authTypeOf, type Credentials, type Require, readCredentials } from './credentials.ts';
import { PROJECT_OPTIONS } from './scope.ts';
import { isScopeOption, type ScopeCheck } from './scope-checks.ts';
import { readSignOn, type SignOn } from './sign-on-settings.ts';

type ByService<T> = Readonly<Record<string, T>>;

/** The settings that locate a cloud, without any user's credentials. */
export interface ConnectorSettings {
  readonly authUrl: string;
  readonly region?: string | undefined;
  /** Regions to use in place of `region`, by service type. */
  readonly serviceRegions?: ByService<string>;
  /** The catalog's interfaces to use, in order of preference. */
  readonly interfaces: readonly string[];
  /** Interfaces to use in place of `interfaces`, by service type. */
  readonly serviceInterfaces?: ByService<readonly string[]>;
  /** What this cloud's catalog calls a service, by its usual type. */
  readonly serviceTypes?: ByService<string>;
  /** Which of several entries with one type to use, by that type. */
  readonly serviceNames?: ByService<string>;
  /** URLs to use in place of the catalog's, by service type. */
  readonly endpoints: ByService<string>;
  readonly connection: ConnectionSettings;
  /**
   * Whether a remote stack may log in to another cloud's Keystone. `hearth serve` leaves this off, because
   * its users could otherwise make it call any address.
   */
  readonly reachesOtherClouds?: boolean;
}

/** All that is needed to reach one project of one cloud. */
export interface CloudSettings<Login = Credentials | SignOn> extends ConnectorSettings {
  /** The cloud's name in clouds.yaml, if the settings came from there. */
  readonly name?: string | undefined;
  readonly credentials: Login;
  readonly scopeChecks?: readonly ScopeCheck[];
}

export interface SettingsSource {
  /** A name in clouds.yaml. */
  readonly cloud?: string | undefined;
  readonly env: Environment;
}

/** The settings of one cloud, from the files and the variables together. */
interface Chosen {
  readonly name: string | undefined;
  readonly options: Options;
  /** The variables that the named cloud's own settings win over. */
  readonly overruled: Options;
}

/** What `OS_*` may add to any named cloud. */
const SECRETS_AND_CERTIFICATES = [
  ...['password', 'passcode', 'application_credential_secret', 'client_secret', 'access_token', 'code'],
  ...['cacert', 'cert', 'key'],
].map((option) => [option]);

/** What `OS_*` may also add, unless the variables are a login of their own. Each group says one thing. */
const USER_AND_SCOPE = [
  ['username', 'user_id'],
  ['user_domain_name', 'user_domain_id', 'domain_name', 'domain_id'],
  ['project_domain_name', 'project_domain_id', 'domain_name', 'domain_id'],
  [...PROJECT_OPTIONS, 'trust_id', 'system_scope'],
  ['token', 'username', 'user_id'],
  ['interface'],
];

/** The settings of the cloud that `cloud` or `OS_CLOUD` names, or else those in the `OS_*` variables. */
export function readCloudSettings(source: SettingsSource): CloudSettings {
  const readLogin = (options: Options, required: Require): Credentials | SignOn =>
    readSignOn(options, required) ?? readCredentials(options, required);
  return settingsFrom(choose(source), source.env, readLogin);
}

/** As `readCloudSettings`, for a service, which has nobody to ask and so cannot sign on. */
export function readServiceSettings(source: SettingsSource): CloudSettings<Credentials> {
  return settingsFrom(choose(source), source.env, readCredentials);
}

/** The settings for a password login whose user and project are in the default domain. */
export function passwordSettings(login: {
  readonly authUrl: string;
  readonly username: string;
  readonly password: string;
  readonly project: string;
}): CloudSettings<Credentials> {
  const { authUrl, username, password, project } = login;
  const options = { auth_url: authUrl, username, password, project_name: project };
  return settingsFrom({ name: undefined, options, overruled: {} }, {}, readCredentials);
}

function choose({ cloud, env }: SettingsSource): Chosen {
  const variables = optionsIn(env);
  const wanted = cloud || variables.cloud;
  if (!wanted && variables.auth_url) return { name: undefined, options: variables, overruled: {} };

  const files = new ConfigFiles(env);
  const name = chooseCloud(files, wanted);
  const own = files.options(name, variables.region_name);
  const groups = [...SECRETS_AND_CERTIFICATES, ...(variables.auth_url ? [] : USER_AND_SCOPE)];
  const open = groups.filter((group) => !group.some((option) => own[option])).flat();
  const given = Object.entries(variables);
  // A password from another login's openrc must not turn a login by token into one by password.
  const type: Options = own.token ? { auth_type: own.auth_type ?? authTypeOf(own) } : {};
  return {
    name,
    options: { ...Object.fromEntries(given.filter(([option]) => open.includes(option))), ...own, ...type },
    overruled: Object.fromEntries(given.filter(([option]) => !open.includes(option))),
  };
}

function optionsIn(env: Environment): Options {
  const options: Record<string, string> = {};
  // Sorted, so that OS_INTERFACE wins over OS_ENDPOINT_TYPE whatever their order.
  for (const name of Object.keys(env).sort()) {
    const value = env[name];
    if (name.startsWith('OS_') && value) options[optionName(name.slice('OS_'.length).toLowerCase())] = value;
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

function settingsFrom<Login>(
  chosen: Chosen,
  env: Environment,
  readLogin: (options: Options, required: Require) => Login,
): CloudSettings<Login> {
  const { name, options } = chosen;
  const required: Require = (option) => options[option] || reportMissing(option, chosen);
  const address = (option: string, text = required(option)): string => {
    const { origin, pathname } = webAddress(option, text);
    return origin + pathname.replace(/\/+$/, '');
  };
  /** Collects the settings named `<service type><suffix>`, keyed by service type. */
  const byService = <T>(suffix: string, read: (option: string) => T): ByService<T> =>
    Object.fromEntries(
      Object.keys(options)
        .filter((option) => option.endsWith(suffix))
        .map((option) => [option.slice(0, -suffix.length).replaceAll('_', '-'), read(option)]),
    );
  const authUrl = required('auth_url').replace(/\{(\w+)\}/g, (_, option) => required(option));
  return {
    name,
    authUrl: address('auth_url', authUrl),
    credentials: readLogin(options, required),
    scopeChecks: scopeChecksOf(chosen),
    region: options.region_name,
    serviceRegions: byService('_region_name', required),
    interfaces: interfacesIn(options.interface ?? 'public'),
    serviceInterfaces: byService('_interface', (option) => interfacesIn(required(option))),
    serviceTypes: byService('_service_type', required),
    serviceNames: byService('_service_name', required),
    endpoints: { ...byService('_endpoint', address), ...byService('_endpoint_override', address) },
    connection: readConnectionSettings(options, env),
  };
}

function interfacesIn(text: string): string[] {
  return listIn(text).map((name) => name.replace(/URL$/, ''));
}

/** Keystone is told of the project once, or not at all for an application credential. The rest must agree. */
function scopeChecksOf({ name, options, overruled }: Chosen): ScopeCheck[] {
  const sent = PROJECT_OPTIONS.find((option) => options[option]);
  const isSent = (option: string): boolean =>
    option === sent && authTypeOf(options) !== 'applicationcredential';
  const unsent = PROJECT_OPTIONS.filter((option) => !isSent(option));
  return [
    ...unsent.map(
      (option) => [option, options[option], name ? `"${option}"` : variableName(option)] as const,
    ),
    ...Object.entries(overruled).map(([option, value]) => [option, value, variableName(option)] as const),
  ].flatMap(([option, value, source]) => (value && isScopeOption(option) ? { option, value, source } : []));
}

function variableName(option: string): string {
  return `OS_${option.toUpperCase()}`;
}

function reportMissing(option: string, { name, options }: Chosen): never {
  const isAskable = ['password', 'passcode'].includes(option);
  const askable = isAskable ? ' At a terminal, it is asked for.' : '';
  if (name === undefined) {
    return fail('missing-cloud-settings', `${variableName(option)} is not set.`, {
      hint: `Source your openrc file, or choose a cloud from clouds.yaml with --os-cloud.${askable}`,
    });
  }
  const variable = isAskable ? `, or set ${variableName(option)}` : '';
  const place = ['region_name', 'auth_methods'].includes(option) ? 'beside' : 'under';
  return fail('missing-cloud-settings', `The cloud "${name}" has no "${option}".`, {
    hint:
      option === 'auth_url' && options.profile
        ? `No profile "${options.profile}" with one is in clouds-public.yaml or in an installed openstacksdk.`
        : `Add it ${place} "auth" in clouds.yaml or secure.yaml${variable}.${askable}`,
  });
}
