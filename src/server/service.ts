import type { Blueprint } from '../template/index.ts';
import { Cache } from './cache.ts';
import { ServiceCore, type ServiceOptions } from './core.ts';
import type { TrustStep } from './delegation.ts';
import { Intake } from './intake.ts';
import { CrashWatch } from './jobs/crashes.ts';
import type { JobRunner } from './jobs/runner.ts';
import { Worker } from './jobs/worker.ts';
import type { Metrics } from './metrics.ts';
import { Readiness } from './readiness.ts';
import { Trusts } from './trusts.ts';

const CACHED_HEADINGS = 500;

/** @param isWorker With PostgreSQL, a process may leave the jobs to others. */
export async function makeService(options: ServiceOptions, isWorker: boolean): Promise<Service> {
  const { url } = options.storage;
  if (!url) return new Service(options, (service) => new Worker(service));
  const { QueueRunner } = await import('./jobs/queue-runner.ts');
  return new Service(options, (service) => new QueueRunner(service, url, isWorker));
}

/** The parts of a bound template that are shown with a stack's status. */
export type Heading = Pick<Blueprint, 'description' | 'shownParameters'>;

/** Everything that requests and background work share. */
export class Service extends ServiceCore {
  /** Keyed by a root stack's id and revision. */
  readonly headings = new Cache<Heading>(CACHED_HEADINGS);
  readonly trusts: Trusts = new Trusts(this);
  readonly crashes: CrashWatch = new CrashWatch(this);
  readonly intake: Intake = new Intake(this);
  readonly readiness: Readiness = new Readiness(this);
  readonly worker: JobRunner;
  /** Absent unless the operator asks for metrics. */
  metrics: Metrics | undefined;

  constructor(options: ServiceOptions, runnerFor: (service: Service) => JobRunner) {
    super(options);
    this.worker = runnerFor(this);
  }

  override trustFailed(step: TrustStep): void {
    this.metrics?.trustFailed(step);
  }
}
