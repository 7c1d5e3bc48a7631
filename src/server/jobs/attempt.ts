import { once } from 'node:events';
import { type DiagnosticCode, Failure } from '../../document/index.ts';
import { CloudError } from '../../openstack/index.ts';
import { failJob, runJob, type Session } from '../../operations/index.ts';
import type { Job, Payload } from '../../state/index.ts';
import { type RootStack, Store } from '../../store/index.ts';
import type { MemoryClaim } from '../memory.ts';
import { jobLabel, stateOnAccepting } from '../status.ts';
import type { JobHost } from './host.ts';

/** The errors that are not the job's fault. After one of them, the job stays stored and is tried again. */
const PASSING: readonly DiagnosticCode[] = [
  'stack-busy',
  'lease-lost',
  'state-unreachable',
  'unwritable-state',
  'read-only-state',
  'damaged-state',
  'state-moved',
  'wrong-key',
];

const KILLS_ITS_WORKER =
  'The process that worked on this stack died several times, so the service has stopped trying.';

export interface Controls {
  /** Aborting it ends the attempt, and leaves the job stored. */
  readonly signal: AbortSignal;
  /** Aborting it starts no further resource, and lets those that are under way finish. */
  readonly windDown: AbortSignal;
  readonly claim: MemoryClaim;
}

/** Runs a stored job, and removes it once it has succeeded or failed. Throws if it should be tried again. */
export async function attemptJob(
  service: JobHost,
  root: RootStack,
  job: Job,
  controls: Controls,
): Promise<void> {
  const { jobs, stateReader, trusts, crashes } = service;
  const { signal } = controls;
  const { id } = root.record;
  const payload = await jobs.payload(id, job);
  if (!payload) return;
  if (crashes.keepsCrashing(job)) await giveUp(service, root, job, KILLS_ITS_WORKER);
  else if (root.record.deletedAt === undefined) {
    // The trust is made beside the work, because Keystone is slow and the caller's token is enough to begin
    // with.
    const trusting = job.request.kind !== 'destroy' && stateOnAccepting(job) && trusts.renew(root);
    await crashes.watch(id, job, signal, () => run(service, root, job, payload, controls));
    if (!signal.aborted) await Promise.race([trusting, once(signal, 'abort')]);
  }
  if (signal.aborted) return;
  if (job.request.kind === 'destroy' && (await stateReader.stack(id))?.record.deletedAt !== undefined)
    await trusts.revoke(root);
  await jobs.finish(id, job);
}

async function run(
  service: JobHost,
  root: RootStack,
  job: Job,
  payload: Payload,
  controls: Controls,
): Promise<void> {
  const { log } = service;
  const facts = { stackId: root.record.id, jobId: job.id, kind: jobLabel(job) };
  let session: Session | undefined;
  try {
    const guests = { ...service.guests, urls: service.guests.urls ?? job.guestUrls };
    session = { ...(await logIn(service, root, payload, controls.claim)), guests };
    await runJob(session, root.record, job, payload, controls);
    log.info(facts, 'A job succeeded.');
    service.metrics?.jobEnded(jobLabel(job), 'complete');
  } catch (error) {
    const code = error instanceof Failure ? error.diagnostics[0]?.code : undefined;
    if ((code && PASSING.includes(code)) || (!session && error instanceof CloudError)) throw error;
    if (controls.signal.aborted) return;
    if (code === undefined) log.error({ ...facts, err: error }, 'A job met a fault in Hearth itself.');
    const message = code === undefined ? 'Hearth itself failed.' : (error as Error).message;
    await giveUp(service, root, job, session?.secrets.redact(message) ?? message);
  }
}

async function giveUp(service: JobHost, root: RootStack, job: Job, reason: string): Promise<void> {
  const { log, storage, clock } = service;
  log.info({ stackId: root.record.id, jobId: job.id, kind: jobLabel(job), reason }, 'A job failed.');
  service.metrics?.jobEnded(jobLabel(job), 'failed');
  const action = stateOnAccepting(job)?.action;
  if (action)
    await failJob(new Store(storage, root.project), root.record, job, { action, reason }, clock.now());
}

async function logIn(
  service: JobHost,
  root: RootStack,
  { spareToken }: Payload,
  claim: MemoryClaim,
): Promise<Session> {
  return service.sessionOf(root, claim).catch(async (error) => {
    if (!spareToken || error instanceof CloudError) throw error;
    return service.session(await service.callers.identify(spareToken), claim, root.project);
  });
}
