import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { JobRunner } from './jobs/runner.ts';

const REQUEST_LABELS = ['api', 'method', 'route', 'status'] as const;

/** No label holds anything that a client chose, so the number of series is bounded. */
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

  constructor(worker: JobRunner) {
    collectDefaultMetrics({ register: this.#registry });
    new Gauge({
      name: 'hearth_stacks_in_progress',
      help: 'Root stacks that are being worked on.',
      registers: [this.#registry],
      collect() {
        this.set(worker.load);
      },
    });
  }

  /** The metrics in Prometheus's text format. */
  async report(): Promise<{ contentType: string; text: string }> {
    return { contentType: this.#registry.contentType, text: await this.#registry.metrics() };
  }

  requestEnded(labels: Record<(typeof REQUEST_LABELS)[number], string | number>, seconds: number): void {
    this.#requests.observe(labels, seconds);
  }

  jobEnded(kind: string, outcome: 'complete' | 'failed'): void {
    this.#jobs.inc({ kind, outcome });
  }
}
