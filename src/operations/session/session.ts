import { hostname } from 'node:os';
import { type Diagnostic, Failure, fail } from '../../document/index.ts';
import type { Runtime } from '../../engine/index.ts';
import {
  type Cloud,
  type CloudSettings,
  type ConnectOptions,
  connect,
  type Prompter,
  passwordSettings,
  readCloudSettings,
  systemClock,
  TokenCache,
} from '../../openstack/index.ts';
import type { StackEvent } from '../../state/index.ts';
import { openStorage, StateReader, type Storage, Store } from '../../store/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { Secrets } from '../../tree/index.ts';
import type { Preview } from '../shown-plan.ts';
import type { LockWait } from './lock-wait.ts';
import { RecentLogins } from './recent-logins.ts';
import { type LocationOptions, stateLocation } from './state-location.ts';
import type { Timings } from './timings.ts';

/** One user's connection to one project: the login to its cloud, and its state. */
export interface Session extends Runtime {
  /** The cloud's name in `clouds.yaml`, or `sandbox`. */
  readonly cloudName?: string | undefined;
  /** How to wait for a locked stack. Without it, a locked stack is refused at once. */
  readonly lockWait?: LockWait | undefined;
  /** The limit on a stack's resources, those of its nested stacks included. */
  readonly mostResources?: number | undefined;
  /** The types that the service's policy keeps from this login. */
  forbiddenTypes?(): readonly string[];
  /** Called with each plan that a guard refuses, before the error is thrown. */
  readonly onRefusal?: ((preview: Preview) => void) | undefined;
  /** Absent if the user has named no place for backups. */
  readonly backups?: BackupSettings | undefined;
  /** Replaces `checkInputs` in the service, which has checked the inputs already. */
  findingsOf?(inputs: StackInputs): readonly Diagnostic[];
}

export interface BackupSettings {
  /** A folder, or `swift:CONTAINER`. */
  readonly place: string;
  onFailure(warning: Diagnostic): void;
}

export interface SessionOptions
  extends LocationOptions,
    Pick<Session, 'lockWait' | 'onRefusal' | 'backups' | 'inTurn'> {
  /** A name in `clouds.yaml`. */
  readonly cloud?: string | undefined;
  /** The id of the only project that the login may be to. */
  readonly pinnedProject?: string | undefined;
  readonly debug?: ((line: string) => void) | undefined;
  readonly prompter?: Prompter | undefined;
  readonly onEvent?: (event: StackEvent) => void;
  readonly timings?: Timings | undefined;
  readonly pacers?: ConnectOptions['pacers'];
}

/** How long the object of a create that crashed may take to appear in the cloud. */
const SETTLE_SECONDS = 20;
/** The sandbox dies with its process, so nothing can land after a crash. */
const SANDBOX_SETTLE_SECONDS = 0;

/** Logs in and opens the state for the length of `work`. No secret that `work` meets gets out in an error. */
export function withSession<T>(options: SessionOptions, work: (session: Session) => Promise<T>): Promise<T> {
  return openSession(options, undefined, work);
}

/**
 * As `withSession`, for several at once. They share the first one's connection to the state: SQLite would make a
 * second connection of this process wait for the first, and so hold both up.
 */
export function withSessions<T>(
  all: readonly SessionOptions[],
  work: (sessions: readonly Session[]) => Promise<T>,
): Promise<T> {
  const pacers: SessionOptions['pacers'] = new Map();
  const openRest = (opened: readonly Session[], shared?: Storage): Promise<T> => {
    const options = all[opened.length];
    if (!options) return work(opened);
    return openSession({ ...options, pacers }, shared, (session, storage) =>
      openRest([...opened, session], storage),
    );
  };
  return openRest([]);
}

async function openSession<T>(
  options: SessionOptions,
  shared: Storage | undefined,
  work: (session: Session, storage: Storage) => Promise<T>,
): Promise<T> {
  const { env, onEvent, lockWait, sandbox } = options;
  const secrets = new Secrets();
  const debug = options.debug && ((line: string) => options.debug?.(secrets.redact(line)));
  const place = stateLocation(options);
  return withCloud({ ...options, debug }, async (cloud, cloudName, settings) => {
    const storage = shared ?? (await openStorage(place));
    if (!sandbox) await new RecentLogins(place.folder).note(settings, projectKey(cloud));
    const session: Session = {
      cloud,
      cloudName,
      store: new Store(storage, await projectKeyIn(new StateReader(storage), cloud)),
      clock: systemClock,
      secrets,
      settleSeconds: sandbox ? SANDBOX_SETTLE_SECONDS : Number(env.HEARTH_SETTLE_SECONDS) || SETTLE_SECONDS,
      holder: { host: hostname(), pid: process.pid, user: cloud.identity.userName },
      onEvent,
      lockWait,
      onRefusal: options.onRefusal,
      backups: options.backups,
      inTurn: options.inTurn,
    };
    return redactingErrors(session, () => work(session, storage)).finally(() => shared || storage.close());
  });
}

/** Logs in to the cloud, or opens the sandbox, for the length of `work`. */
export async function withCloud<T>(
  options: SessionOptions,
  work: (cloud: Cloud, cloudName: string | undefined, settings: CloudSettings) => Promise<T>,
): Promise<T> {
  const { env, debug, timings, prompter } = options;
  const sandbox = options.sandbox
    ? (await import('../../sandbox/index.ts')).openSandbox(stateLocation(options).folder)
    : undefined;
  try {
    const settings = sandbox
      ? passwordSettings(sandbox.login)
      : readCloudSettings({ cloud: options.cloud, env });
    const cloud = await connect(settings, {
      transport: sandbox?.transport,
      debug,
      watch: timings?.watch.bind(timings),
      prompter,
      pacers: options.pacers,
      tokenCache: new TokenCache(env),
    });
    refuseOtherProject(cloud, options.pinnedProject);
    return await work(cloud, sandbox ? 'sandbox' : settings.name, settings);
  } finally {
    sandbox?.close();
  }
}

function refuseOtherProject(
  { identity: { projectId, projectName } }: Cloud,
  pinned: string | undefined,
): void {
  if (pinned === undefined || pinned === projectId) return;
  fail(
    'wrong-cloud',
    `This login is to the project "${projectName}" (${projectId}), but hearth.yaml pins ${pinned}.`,
    {
      hint: 'Check --target, and the OS_* variables or clouds.yaml.',
    },
  );
}

export async function redactingErrors<T>(
  session: Session,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  try {
    return await work(session);
  } catch (error) {
    const { secrets } = session;
    if (error instanceof Failure)
      throw new Failure(error.diagnostics.map((one) => secrets.redactDiagnostic(one)));
    // A library's or a plug-in's own error may quote a value too.
    if (error instanceof Error) {
      error.stack &&= secrets.redact(error.stack);
      Object.defineProperty(error, 'message', { value: secrets.redact(error.message) });
    }
    throw error;
  }
}

/** The key of the login's project in a state, whichever of Keystone's host names its stacks were made through. */
export async function projectKeyIn(stateReader: StateReader, cloud: Cloud): Promise<string> {
  return (await stateReader.storedProjectKey(projectKey(cloud))) ?? projectKey(cloud);
}

/** Keeps regions and projects apart in one state. It is the key of a project that has nothing stored yet. */
export function projectKey({ identity: { authUrl, region, projectId } }: Cloud): string {
  return [new URL(authUrl).hostname, region ?? '', projectId].join('/');
}
