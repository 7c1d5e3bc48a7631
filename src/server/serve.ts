import { once } from 'node:events';
import { Failure, fail } from '../document/index.ts';
import { passwordSettings, readServiceSettings } from '../openstack/index.ts';
import { stateLocation } from '../operations/index.ts';
import { loadPluginsFrom } from '../resources/index.ts';
import type { Sandbox } from '../sandbox/index.ts';
import { openStorage, type StateLocation } from '../store/index.ts';
import { NO_TOKEN_USER, tokenUserOf } from './callers.ts';
import { DEFAULT_CONFIG, type ServiceConfig } from './config.ts';
import { type Configuration, readConfiguration, readReloadable } from './config-file.ts';
import { errorText } from './errors.ts';
import { jsonLog } from './log.ts';
import { type Role, type Server, type ServerOptions, startServer } from './server.ts';

/** The sandbox has no trusts, so its tokens must outlast any operation. */
const SANDBOX_TOKEN_MILLISECONDS = 365 * 24 * 3_600_000;

export interface ServeRequest {
  readonly env: NodeJS.ProcessEnv;
  /** The path of the configuration file. */
  readonly config?: string | undefined;
  readonly host?: string | undefined;
  readonly port?: number | undefined;
  readonly cfnPort?: number | undefined;
  readonly osCloud?: string | undefined;
  readonly sandbox?: boolean | undefined;
  readonly database?: string | undefined;
  readonly role: Role;
}

/** The configuration after flags and environment are applied. If it has no cloud, the sandbox is served. */
export interface Settled extends Configuration {
  readonly state: StateLocation;
  readonly role: Role;
  readonly configPath: string | undefined;
}

/** The addresses of a running service. This is printed as JSON, so its fields are a public interface. */
export interface Running {
  readonly url: string | undefined;
  readonly cfnUrl: string | undefined;
  readonly metricsUrl: string | undefined;
  /** How clients log in to the sandbox. */
  readonly login: Sandbox['login'] | undefined;
}

/** Flags win over the file, and the file over the environment. */
export async function settleConfiguration(request: ServeRequest): Promise<Settled> {
  const { env, config, osCloud, role } = request;
  loadPluginsFrom(env);
  const file: Configuration = config
    ? await readConfiguration(config)
    : { ...DEFAULT_CONFIG, logLevel: 'info' };
  const { host = file.host, port = file.port, cfnPort = file.cfnPort } = request;
  const state = stateLocation(request, file.state);
  if (role !== 'both' && !state.url) {
    fail('needs-database', 'Separate workers need a PostgreSQL database.', {
      hint: 'Name one with --database. With SQLite, "hearth serve" runs the jobs itself.',
    });
  }
  const settled = { ...file, host, port, cfnPort, state, role, configPath: config };
  if (request.sandbox) {
    // The sandbox listens only locally, because its password is public. It dies with this process, so no
    // request can land after a crash.
    const own = {
      host: DEFAULT_CONFIG.host,
      settleSeconds: 0,
    };
    const noUsers = { trustee: undefined, tokenUser: undefined, stackDomain: undefined };
    return { ...settled, ...own, ...noUsers, cloud: undefined };
  }
  if (file.cloud && !osCloud) return settled;
  const { credentials, ...cloud } = readServiceSettings({ cloud: osCloud, env });
  return {
    ...settled,
    cloud,
    trustee: file.trustee ?? (credentials.method === 'password' ? credentials : undefined),
  };
}

/** What the service will start without, though its clients may need it. */
export function warningsAbout(settings: Settled): string[] {
  const { cloud, trustee, role, host, publicUrl, cfnUrl, cfnPort } = settings;
  if (!cloud) return [];
  const warnings = [];
  if (!trustee) warnings.push("There is no service_user, so work stops when its caller's token runs out.");
  if (role === 'worker') return warnings;
  if (!tokenUserOf(settings)) warnings.push(NO_TOKEN_USER);
  if (['0.0.0.0', '::'].includes(host) && !(publicUrl && (cfnUrl || cfnPort === undefined)))
    warnings.push('Without public_url and cfn_url, guests may be told an address that they cannot reach.');
  return warnings;
}

/** Serves, with its log on standard error, until `stop` is aborted. */
export async function serveUntil(
  stop: AbortSignal,
  settings: Settled & Pick<ServerOptions, 'threadFile'>,
  onListening: (running: Running, reload: () => void) => void,
): Promise<void> {
  const { state, role, logLevel, threadFile } = settings;
  const log = jsonLog(logLevel, process.stderr);
  const storage = await openStorage(state);
  const sandbox = settings.cloud ? undefined : await openServedSandbox(state.folder);
  try {
    const config = {
      ...settings,
      ...(sandbox && { cloud: passwordSettings(sandbox.login) }),
    } as ServiceConfig;
    const transport = sandbox?.transport;
    const server = await startServer({
      config,
      storage,
      log,
      audit: (entry) => log.audit(entry, 'A change was asked for.'),
      role,
      threadFile,
      transport,
      neighbours: transport,
    });
    const { url, cfnUrl, metricsUrl, close } = server;
    log.info(
      { url, cfnUrl, metricsUrl, state: storage.label },
      url ? 'The service is listening.' : 'The worker is ready.',
    );
    for (const warning of warningsAbout(settings)) log.warn({}, warning);
    const running = {
      url,
      cfnUrl,
      metricsUrl,
      login: sandbox && url ? { ...sandbox.login, authUrl: `${url}/identity/v3` } : undefined,
    };
    onListening(running, () => reload(server, settings.configPath));

    if (!stop.aborted) await once(stop, 'abort');
    log.info(
      {},
      'The service is stopping. Another worker, or its next start, carries on with its operations.',
    );
    await close();
  } finally {
    sandbox?.close();
    await storage.close();
  }
}

/** A mistake in the files is logged, and the service goes on as it was. */
function reload(server: Server, configPath: string | undefined): void {
  const { log } = server.service;
  try {
    if (configPath) server.reload(readReloadable(configPath));
    log.info({}, 'The certificate and the policy were read again.');
  } catch (error) {
    const reason = error instanceof Failure ? errorText(error.diagnostics) : String(error);
    log.error({ reason }, 'The certificate and the policy stay as they were.');
  }
}

async function openServedSandbox(folder: string): Promise<Sandbox> {
  const { openSandbox } = await import('../sandbox/index.ts');
  return openSandbox(folder, { listsHeat: true, tokenLifetime: SANDBOX_TOKEN_MILLISECONDS });
}
