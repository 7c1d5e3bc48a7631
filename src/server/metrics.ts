import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { ServiceCore } from './core.ts';
import { TRUST_STEPS, type TrustStep } from './delegation.ts';
import type { JobRunner } from './jobs/runner.ts';

const REQUEST_LABELS = ['api', 'method', 'route', 'status'] as const;

/**
 * The service's Prometheus metrics. No label holds anything that a client chose, so the number of series is
 * bounded.
 */
export class Metrics {
  readonly #registry = new Registry();
  readonly #requests = new Histogram({
    name: 'hearth_request_duration_seconds',
    help: 'How long requests took to answer.',
    labelNames: REQUEST_LABELS,
    registers: [this.#registry],
  });
  readonly #jobs = new Counter({
    name: 'hearth_jobs_total',
    help: 'Operations on stacks that have ended.',
    labelNames: ['kind', 'outcome'],
    registers: [this.#registry],
  });
  readonly #trustFailures = new Counter({
    name: 'hearth_trust_failures_total',
    help: 'Trusts that could not be made, used or deleted.',
    labelNames: ['step'],
    registers: [this.#registry],
  });
  readonly #inProgress = this.#gauge('hearth_stacks_in_progress', 'Root stacks that are being worked on.');
  readonly #workers = this.#gauge('hearth_workers', 'Processes that run jobs.');
  readonly #waiting = this.#gauge('hearth_jobs_waiting', 'Accepted jobs that nothing is running.');
  readonly #longestWait = this.#gauge(
    'hearth_oldest_waiting_job_seconds',
    'How long ago the oldest of them was accepted.',
  );

  constructor(private readonly service: ServiceCore & { readonly worker: JobRunner }) {
    collectDefaultMetrics({ register: this.#registry });
    for (const step of TRUST_STEPS) this.#trustFailures.inc({ step }, 0);
  }

  /** The metrics in Prometheus's text format. */
  async report(): Promise<{ contentType: string; text: string }> {
    // The other metrics are wanted most while the database is away.
    await this.#measure().catch(() => {
      for (const gauge of [this.#workers, this.#waiting, this.#longestWait]) gauge.set(Number.NaN);
    });
    return { contentType: this.#registry.contentType, text: await this.#registry.metrics() };
  }

  requestEnded(labels: Record<(typeof REQUEST_LABELS)[number], string | number>, seconds: number): void {
    this.#requests.observe(labels, seconds);
  }

  jobEnded(kind: string, outcome: 'complete' | 'failed'): void {
    this.#jobs.inc({ kind, outcome });
  }

  trustFailed(step: TrustStep): void {
    this.#trustFailures.inc({ step });
  }

  async #measure(): Promise<void> {
    const { worker, jobs, clock } = this.service;
    this.#inProgress.set(worker.load);
    this.#workers.set((await worker.engines()).length);
    const backlog = await jobs.unfinished();
    const times: number[] = [];
    for (const { stackId, isHeld } of backlog) {
      const stored = (await this.service.stateReader.stack(stackId))?.jobs ?? [];
      times.push(...stored.slice(isHeld ? 1 : 0).map(({ acceptedAt }) => acceptedAt));
    }
    const now = clock.now();
    this.#waiting.set(times.length);
    this.#longestWait.set(times.reduce((longest, time) => Math.max(longest, now - time), 0) / 1000);
  }

  #gauge(name: string, help: string): Gauge {
    return new Gauge({ name, help, registers: [this.#registry] });
  }
}
