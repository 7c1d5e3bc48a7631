import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { stringify } from 'yaml';
import { readSource } from '../../document/index.ts';
import { HeatOptions } from './options.ts';

/** Why an option has no counterpart, where there is more to say than that. The first match counts. */
const REMARKS: readonly (readonly [RegExp, string])[] = [
  [/^database\./, 'the state is in SQLite, or in the PostgreSQL that "database" names'],
  [/^oslo_messaging_notifications\./, 'nothing is sent to a message bus; read the audit lines'],
  [/^(DEFAULT\.(transport_url|rpc_.*)|oslo_messaging_.*)$/, 'there is no message broker'],
  [/^DEFAULT\.auth_encryption_key$/, 'the state has a key of its own, in "key_file"'],
  [/workers$/, 'to run more processes, use "hearth worker"'],
  [/^DEFAULT\.(debug|log_.*|use_(syslog|journal|stderr))$/, 'the log goes to standard error'],
  [/^DEFAULT\.plugin_dirs$/, 'plug-ins in Python do not run; see "plugins"'],
  [/^oslo_middleware\.enable_proxy_headers_parsing$/, 'list your proxies in "trusted_proxies"'],
  [/^DEFAULT\.max_(stacks_per_tenant|resources_per_stack|events_per_stack)$/, 'give a number above zero'],
  [/^\w+\.(user|project)_domain_id$/, "give the domain's name"],
  [/^keystone_authtoken\./, 'tokens are checked at "cloud.auth_url", and cached in memory'],
];

const NO_PROJECT =
  "# Name the user's project. Without it, Keystone checks no signature and no trust's token.\n";

type User = Record<string, string | undefined>;

/** The service's configuration that is equivalent to a `heat.conf`. Comments name the options that have no counterpart. */
export function translateHeatConf(path: string): string {
  const options = new HeatOptions(readSource(path));
  const folder = dirname(resolve(path));
  const settings = {
    ...listening(options),
    cloud: cloud(options),
    ...users(options),
    stack_domain: stackDomain(options),
    ...files(options, folder),
    ...allowances(options),
  };
  const unread = options.unread().map((name) => {
    const [, remark] = REMARKS.find(([pattern]) => pattern.test(name)) ?? [];
    return `#   ${name.replace(/^(.*)\./, '[$1] ')}${remark ? `: ${remark}` : ''}\n`;
  });
  return [
    '# This holds the passwords of heat.conf. Let only the service read it.\n',
    ...((settings.token_user ?? settings.service_user)?.project ? [] : [NO_PROJECT]),
    stringify(settings, { version: '1.1', lineWidth: 0 }),
    ...(unread.length > 0 ? ['\n# These options have no counterpart:\n', ...unread] : []),
  ].join('');
}

function listening(options: HeatOptions): object {
  const endpoint = (url: string | undefined): string | undefined => url?.replace(/\/v1(\/.*)?$|\/$/, '');
  const cfnOptions = ['DEFAULT.heat_metadata_server_url', 'DEFAULT.heat_waitcondition_server_url'];
  const cfnUrl = endpoint(options.text(...cfnOptions));
  for (const name of cfnOptions) if (endpoint(options.peek(name)) === cfnUrl) options.text(name);
  return {
    host: options.text('heat_api.bind_host', 'heat_api_cfn.bind_host') ?? '0.0.0.0',
    port: options.count('heat_api.bind_port'),
    cfn_port: options.count('heat_api_cfn.bind_port') ?? 8000,
    public_url: endpoint(options.text('clients_heat.url')),
    cfn_url: cfnUrl,
    tls: unlessEmpty({
      certificate_file: options.text('heat_api.cert_file', 'heat_api_cfn.cert_file'),
      key_file: options.text('heat_api.key_file', 'heat_api_cfn.key_file'),
    }),
  };
}

function cloud(options: HeatOptions): object | undefined {
  return unlessEmpty({
    auth_url: options.text('trustee.auth_url', 'keystone_authtoken.auth_url', 'clients_keystone.auth_uri'),
    region: options.text('DEFAULT.region_name_for_services'),
    interface: options.text('clients.endpoint_type')?.replace(/URL$/, ''),
    ca_file: options.text('clients.ca_file', 'trustee.cafile', 'keystone_authtoken.cafile'),
  });
}

/** Trusts that Heat holds name its trustee, so that is the service's user, whoever checks tokens. */
function users(options: HeatOptions): Record<'service_user' | 'token_user', User | undefined> {
  const [trustee, checker] = ['trustee', 'keystone_authtoken'].map((section) =>
    options.peek(`${section}.username`),
  );
  if (!trustee || !checker || trustee === checker)
    return { service_user: userIn(options, 'trustee', 'keystone_authtoken'), token_user: undefined };
  return { service_user: userIn(options, 'trustee'), token_user: userIn(options, 'keystone_authtoken') };
}

/** @param sections The first that has an option gives it. */
function userIn(options: HeatOptions, ...sections: string[]): User | undefined {
  const option = (key: string): string[] => sections.map((section) => `${section}.${key}`);
  const domainOf = (owner: string): string | undefined => {
    // The domain with the id "default" is the one that a configuration need not name.
    for (const id of option(`${owner}_domain_id`)) if (options.peek(id) === 'default') options.text(id);
    return options.text(...option(`${owner}_domain_name`));
  };
  options.text(...option('auth_type').filter((type) => /password$/.test(options.peek(type) ?? '')));
  return unlessEmpty({
    name: options.text(...option('username')),
    domain: domainOf('user'),
    password: options.text(...option('password')),
    project: options.text(...option('project_name')),
    project_domain: domainOf('project'),
  });
}

function stackDomain(options: HeatOptions): object | undefined {
  const user = options.text('DEFAULT.stack_domain_admin');
  if (!user) return undefined;
  const id = options.text('DEFAULT.stack_user_domain_id', 'DEFAULT.stack_user_domain');
  return {
    id,
    name: id ? undefined : options.text('DEFAULT.stack_user_domain_name'),
    admin_user: user,
    password: options.text('DEFAULT.stack_domain_admin_password'),
    role: options.text('DEFAULT.heat_stack_user_role'),
  };
}

/** Heat reads a policy and an environment beside its configuration without being told to. */
function files(options: HeatOptions, folder: string): object {
  const ifThere = (name: string): string | undefined =>
    existsSync(resolve(folder, name)) ? resolve(folder, name) : undefined;
  const named = (option: string): string | undefined => {
    const given = options.text(option);
    return given && resolve(folder, given);
  };
  const policyFolder = named('oslo_policy.policy_dirs') ?? ifThere('policy.d');
  return {
    policy_file: named('oslo_policy.policy_file') ?? ifThere('policy.yaml') ?? ifThere('policy.json'),
    policy_folders: policyFolder && [policyFolder],
    environment_folder: named('DEFAULT.environment_dir') ?? ifThere('environment.d'),
  };
}

function allowances(options: HeatOptions): object {
  return {
    token_cache_seconds: options.count('keystone_authtoken.token_cache_time'),
    hidden_tags: options.list('DEFAULT.hidden_stack_tags'),
    allow_abandon: options.flag('DEFAULT.enable_stack_abandon'),
    allow_adopt: options.flag('DEFAULT.enable_stack_adopt'),
    retention: unlessEmpty({ events_per_stack: options.count('DEFAULT.max_events_per_stack') }),
    limits: unlessEmpty({
      body_bytes: options.count('DEFAULT.max_json_body_size'),
      template_bytes: options.count('DEFAULT.max_template_size'),
      stacks_per_project: options.count('DEFAULT.max_stacks_per_tenant'),
      resources_per_stack: options.count('DEFAULT.max_resources_per_stack'),
      snapshots_per_stack: options.count('DEFAULT.max_snapshots_per_stack'),
    }),
  };
}

function unlessEmpty<Section extends object>(section: Section): Section | undefined {
  return Object.values(section).some((value) => value !== undefined) ? section : undefined;
}
