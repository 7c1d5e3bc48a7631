import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createSecureContext } from 'node:tls';
import ipaddr from 'ipaddr.js';
import {
  child,
  Diagnostics,
  EMPTY_DICT,
  isDict,
  type Node,
  parseYaml,
  readSource,
  resemblesUrl,
  type Source,
  toValue,
  URL_HINT,
  urlProblem,
  withoutUrlPasswords,
} from '../document/index.ts';
import type { ConnectorSettings, Reference } from '../openstack/index.ts';
import { loadPlugin, normaliseFields, type Path, pathText, toProps } from '../resources/index.ts';
import type { StateLocation } from '../store/index.ts';
import type { Reloadable, ServiceConfig, ServiceUser } from './config.ts';
import { CONFIG_SCHEMA, type ConfigFile } from './config-schema.ts';
import type { LogLevel } from './log.ts';
import type { AccessPolicy } from './policy/access-policy.ts';
import { readPolicy } from './policy/policy-file.ts';
import { readGlobalEnvironment } from './sources/global-environment.ts';

const SECRET_SECTIONS = ['database', 'service_user', 'token_user', 'stack_domain'];

/** The settings of a configuration file. If it names no cloud, the usual `OS_*` variables do. */
export interface Configuration extends Omit<ServiceConfig, 'cloud'> {
  readonly cloud?: ConnectorSettings | undefined;
  readonly logLevel: LogLevel;
  readonly state?: Partial<StateLocation> | undefined;
}

/** Reads the file and all that it names. Throws one `Failure` with every mistake. */
export async function readConfiguration(path: string): Promise<Configuration> {
  const reader = new Reader(readSource(path), dirname(path));
  const file = reader.settings();
  const { cloud, stack_domain: domain, fetch, retention, limits } = file;
  // Plug-ins are loaded first, because the global environment may map names to their types.
  for (const [index, plugin] of file.plugins.entries()) reader.loadPlugin(plugin, ['plugins', index]);
  const environments = reader.path(file.environment_folder);
  const configuration: Configuration = {
    host: file.host,
    port: file.port,
    cfnPort: file.cfn_port,
    publicUrl: file.public_url && reader.endpoint(file.public_url, ['public_url']),
    cfnUrl: file.cfn_url && reader.endpoint(file.cfn_url, ['cfn_url']),
    tls: file.tls && reader.certificate(file.tls),
    trustedProxies: file.trusted_proxies.map((text, index) =>
      reader.addresses(text, ['trusted_proxies', index]),
    ),
    metrics: file.metrics,
    logLevel: file.log_level as LogLevel,
    state: {
      folder: reader.statePath(file.state_folder, 'state_folder'),
      url: file.database && reader.databaseUrl(file.database),
      keyFile: reader.statePath(file.key_file, 'key_file'),
    },
    worker: { stacksAtOnce: file.worker.stacks_at_once, drainSeconds: file.worker.drain_seconds },
    cloud: cloud && {
      authUrl: reader.url(cloud.auth_url, ['cloud', 'auth_url']),
      region: cloud.region,
      interfaces: [cloud.interface],
      endpoints: {},
      connection: {
        timeoutSeconds: cloud.timeout_seconds,
        caFile: reader.readable(cloud.ca_file, ['cloud', 'ca_file']),
      },
    },
    trustee: file.service_user && reader.user(file.service_user, 'service_user'),
    tokenUser: file.token_user && reader.user(file.token_user, 'token_user'),
    stackDomain: domain && {
      domain: reader.domain(domain),
      user: domain.admin_user,
      password: reader.password(domain, 'stack_domain'),
      role: domain.role,
    },
    policy: reader.policy(file),
    tokenCacheSeconds: file.token_cache_seconds,
    settleSeconds: file.settle_seconds,
    hiddenTags: file.hidden_tags,
    allowAbandon: file.allow_abandon,
    allowAdopt: file.allow_adopt,
    globalEnvironment: environments
      ? await readGlobalEnvironment(environments).catch(reader.absorb)
      : undefined,
    fetch: {
      allow: fetch.allow.map((text, index) => reader.origin(text, ['fetch', 'allow', index])),
      timeoutSeconds: fetch.timeout_seconds,
    },
    retention: { deletedStackDays: retention.deleted_stack_days, eventsPerStack: retention.events_per_stack },
    limits: {
      bodyBytes: limits.body_bytes,
      templateBytes: limits.template_bytes,
      stacksPerProject: limits.stacks_per_project,
      resourcesPerStack: limits.resources_per_stack,
      stackBytes: limits.stack_bytes,
      snapshotsPerStack: limits.snapshots_per_stack,
      checkSeconds: limits.check_seconds,
    },
  };
  reader.throwIfErrors();
  return configuration;
}

/** Reads only the settings that can change while the service runs. */
export function readReloadable(path: string): Reloadable {
  const reader = new Reader(readSource(path), dirname(path));
  const file = reader.settings();
  const settings = { tls: file.tls && reader.certificate(file.tls), policy: reader.policy(file) };
  reader.throwIfErrors();
  return settings;
}

/**
 * Reads settings from the file. Each method records any mistake and still returns a value, so that one run
 * finds all mistakes.
 */
class Reader {
  readonly #found = new Diagnostics();
  readonly #root: Node | undefined;

  /** @param folder The folder that relative paths start from. */
  constructor(
    source: Source,
    private readonly folder: string,
  ) {
    this.#root = this.#found.attempt(() => parseYaml(source));
  }

  readonly absorb = (error: unknown): undefined => void this.#found.absorb(error);

  throwIfErrors(): void {
    this.#found.throwIfErrors();
  }

  settings(): ConfigFile {
    const given = (this.#root && toValue(this.#root)) ?? EMPTY_DICT;
    if (!isDict(given)) this.#report([], 'The configuration must be a map.');
    const { values, problems } = normaliseFields(
      CONFIG_SCHEMA,
      isDict(given) ? given : EMPTY_DICT,
      'setting',
    );
    for (const { path, message, hint } of problems) this.#report(path, message, hint);
    this.throwIfErrors();
    return toProps(CONFIG_SCHEMA, values);
  }

  path(given: string | undefined): string | undefined {
    return given && resolve(this.folder, given);
  }

  readable(given: string | undefined, at: Path): string | undefined {
    if (given !== undefined) this.#text(given, at);
    return this.path(given);
  }

  loadPlugin(given: string, at: Path): void {
    this.#found.attempt(() => loadPlugin(resolve(this.folder, given), this.#nodeAt(at)?.span));
  }

  url(given: string, at: Path): string {
    if (!/^https?:\/\//.test(given) || !URL.canParse(given))
      this.#refuse(at, 'must be a URL that begins with http:// or https://');
    return given.replace(/\/+$/, '');
  }

  databaseUrl(given: string): string {
    const problem = urlProblem(given);
    if (problem) this.#report(['database'], `The URL in the setting "database" ${problem}.`, URL_HINT);
    return given;
  }

  /**
   * Reads the path of the state. It refuses a URL, which would become a folder with the password in its name.
   */
  statePath(given: string | undefined, setting: string): string | undefined {
    if (given !== undefined && resemblesUrl(given))
      this.#refuse([setting], `must be a path. A database's URL goes under "database"`);
    return this.path(given);
  }

  origin(given: string, at: Path): string {
    const url = URL.canParse(given) && /^https?:/.test(given) ? new URL(given) : undefined;
    if (!url || url.href !== `${url.origin}/`)
      this.#refuse(at, 'must be a URL with no path, such as https://example.org:8004');
    return url?.origin ?? given;
  }

  endpoint(given: string, at: Path): string {
    const url = URL.canParse(given) && /^https?:/.test(given) ? new URL(given) : undefined;
    if (!url || url.href !== url.origin + url.pathname || /\/v1(\/|$)/.test(url.pathname))
      this.#refuse(at, 'must be a URL that ends before /v1, such as https://example.org/heat-api');
    return (url?.href ?? given).replace(/\/+$/, '');
  }

  domain({ id, name }: NonNullable<ConfigFile['stack_domain']>): Reference {
    if ((id === undefined) === (name === undefined))
      this.#refuse(['stack_domain'], 'needs either "name" or "id"');
    return id === undefined ? { name: name ?? '' } : { id };
  }

  addresses(given: string, at: Path): string {
    if (!ipaddr.isValid(given) && !ipaddr.isValidCIDR(given))
      this.#refuse(at, 'must be an IP address or a range such as 10.0.0.0/24');
    return given;
  }

  user(given: NonNullable<ConfigFile['service_user']>, section: string): ServiceUser {
    const { name, domain, project, project_domain } = given;
    return {
      user: { name, domain: { name: domain } },
      password: this.password(given, section),
      project: project === undefined ? undefined : { name: project, domain: { name: project_domain } },
    };
  }

  password(
    { password, password_file }: Record<'password' | 'password_file', string | undefined>,
    section: string,
  ): string {
    if ((password === undefined) === (password_file === undefined))
      this.#refuse([section], 'needs either "password" or "password_file"');
    if (password_file !== undefined)
      return this.#text(password_file, [section, 'password_file']).replace(/\r?\n$/, '');
    // Use the password as it is written, because YAML reads 0123 as 83, and `no` as false.
    const node = this.#nodeAt([section, 'password']);
    return (node?.kind === 'scalar' && node.spelling) || (password ?? '');
  }

  certificate({ certificate_file, key_file }: NonNullable<ConfigFile['tls']>): ServiceConfig['tls'] {
    const pair = {
      cert: this.#text(certificate_file, ['tls', 'certificate_file']),
      key: this.#text(key_file, ['tls', 'key_file']),
    };
    try {
      createSecureContext(pair);
    } catch (error) {
      this.#refuse(['tls'], `needs a certificate and its key, in PEM (${(error as Error).message})`);
    }
    return pair;
  }

  policy({ policy_file: file, policy_folders: folders }: ConfigFile): AccessPolicy | undefined {
    const sources = [
      ...(file === undefined ? [] : [this.#source(file, ['policy_file'])]),
      ...folders.flatMap((folder, index) => this.#sourcesIn(folder, ['policy_folders', index])),
    ];
    if (sources.length === 0) return undefined;
    return this.#found.attempt(() => readPolicy(sources.filter((source) => source !== undefined)));
  }

  /**
   * Reads a folder's files in order of name. As in oslo.policy, hidden files and inner folders are left out.
   */
  #sourcesIn(folder: string, at: Path): (Source | undefined)[] {
    try {
      return readdirSync(resolve(this.folder, folder), { withFileTypes: true })
        .filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.'))
        .map(({ name }) => join(folder, name))
        .sort()
        .map((path) => this.#source(path, at));
    } catch (error) {
      this.#refuse(at, `must be a folder that can be read (${(error as NodeJS.ErrnoException).code})`);
      return [];
    }
  }

  #text(given: string, at: Path): string {
    return this.#source(given, at)?.text ?? '';
  }

  #source(given: string, at: Path): Source | undefined {
    const path = resolve(this.folder, given);
    return this.#found.attempt(() => readSource(path, path, this.#nodeAt(at)?.span));
  }

  #refuse(at: Path, demand: string): void {
    this.#report(at, `The setting "${pathText(at)}" ${demand}.`);
  }

  #report(at: Path, message: string, hint?: string): void {
    const { span } = this.#nodeAt(at) ?? {};
    const line = span?.source.lineText(span.source.position(span.start).line) ?? '';
    const concealed =
      SECRET_SECTIONS.includes(String(at[0])) || /pass/i.test(line) || withoutUrlPasswords(line) !== line;
    this.#found.error('bad-config', message, { span, hint, concealed });
  }

  /** The node at `path` or, if there is none, its nearest ancestor. */
  #nodeAt(path: Path): Node | undefined {
    return path.reduce<Node | undefined>(
      (node, step) => (node?.kind === 'list' ? node.items[Number(step)] : child(node, step)) ?? node,
      this.#root,
    );
  }
}
