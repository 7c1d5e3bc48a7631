import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Route } from './route.ts';
import type { Service } from './service.ts';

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
    help: 'Intake on stacks that have ended.',
    labelNames: ['kind', 'outcome'],
    registers: [this.#registry],
  });

  readonly route: Route = {
    method: 'GET',
    path: '/metrics',
    summary: 'Give the metrics, for Prometheus',
    access: 'public',
    handle: async () => ({
      headers: { 'content-type': this.#registry.contentType },
      text: await this.#registry.metrics(),
    }),
  };

  constructor({ worker }: Service) {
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

  requestEnded(labels: Record<(typeof REQUEST_LABELS)[number], string | number>, seconds: number): void {
    this.#requests.observe(labels, seconds);
  }

  jobEnded(kind: string, outcome: 'complete' | 'failed'): void {
    this.#jobs.inc({ kind, outcome });
  }
}
